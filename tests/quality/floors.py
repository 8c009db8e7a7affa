"""The floor on sound quality that CI holds. No model is trained on its audio, which is Debian's."""

import csv
import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from context import Context
from scores import pesq, si_sdr, wide_band
from signals import (
    RATE,
    Mixture,
    Signal,
    at_speech_level,
    files_in,
    looped,
    made_up_noises,
    noise_under,
    read,
)

TABLE = Path(__file__).with_name("floors.csv")
SHARE = Path("/usr/share")
# How far under today's scores the floors are set. Instruction sets differ by much less.
MARGINS = {"noisy PESQ": 0.03, "noisy SI-SDR": 0.3, "clean PESQ": 0.03}


def joined(pattern: str) -> Signal:
    paths = sorted(SHARE.glob(pattern))
    if not paths:
        raise SystemExit(f"{SHARE / pattern} is missing: install tests/quality/packages.txt")
    return at_speech_level(np.concatenate([read(path) for path in files_in(*paths)]))


def talkers() -> list[Signal]:
    patterns = (
        "sounds/alsa/*_*.wav",
        "codec2/raw/speech_orig_16k.wav",
        "pocketsphinx/test/data/cards/*.wav",
        "pocketsphinx/test/data/librivox/*.wav",
    )
    return [joined(pattern) for pattern in patterns]


def mixtures(voices: list[Signal]) -> Iterator[Mixture]:
    crowd = joined("codec2/wav/all.wav")
    noises = made_up_noises(np.random.default_rng(0)) | {
        "rumble": joined("sounds/alsa/Noise.wav"),
        "knocks": joined("sounds/sound-icons/percussion-*.wav"),
        "babble": np.sum([looped(crowd, 5 * RATE, 7 * RATE * turn) for turn in range(8)], axis=0),
    }
    snrs_db = itertools.cycle((0, 7, 15))
    for (turn, (tag, noise)), voice in itertools.product(enumerate(noises.items()), voices):
        clean = np.pad(looped(voice, 4 * RATE, 2 * turn * RATE), (RATE // 2, 0))
        yield Mixture(tag, clean, clean + noise_under(clean, noise, next(snrs_db)))


def floors(context: Context) -> None:
    """every built-in model against floors.csv; --update-floors sets those from today's scores"""
    with TABLE.open() as file:
        table = {row["model"]: row for row in csv.DictReader(file)}
    voices = talkers()
    noisy = list(mixtures(voices))
    clean = [Mixture("clean", voice[: 8 * RATE], voice[: 8 * RATE]) for voice in voices]
    for index, model in enumerate(context.engine.model_names()):
        pairs, clean_pairs = (
            [wide_band(m.clean, context.engine.clean(m.noisy, model=index)) for m in group]
            for group in (noisy, clean)
        )
        scores = {
            "noisy PESQ": np.mean([pesq(*pair) for pair in pairs]),
            "noisy SI-SDR": np.mean([si_sdr(*pair) for pair in pairs]),
            "clean PESQ": np.mean([pesq(*pair) for pair in clean_pairs]),
        }
        if context.args.update_floors:
            table[model] = {"model": model}
            table[model] |= {name: f"{scores[name] - MARGINS[name]:.3f}" for name in scores}
        for name, score in scores.items():
            context.report(f"{model}: {name}", score, float(table.get(model, {}).get(name, "inf")))
    if context.args.update_floors:
        with TABLE.open("w") as file:
            writer = csv.DictWriter(file, ["model", *MARGINS], lineterminator="\n")
            writer.writeheader()
            writer.writerows(table.values())
