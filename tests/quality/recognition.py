"""Checks that cleaning does not hurt a speech recogniser: Debian's PocketSphinx, for English."""

import math
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from context import Context
from signals import (
    RATE,
    Signal,
    at_speech_level,
    noise_under,
    read,
    resample,
    room_tone,
    sentence,
)

RECOGNISER = "pocketsphinx_batch"
RECOGNISER_RATE = 16000
MODEL = Path("/usr/share/pocketsphinx/model/en-us")


def transcribe(recordings: list[Signal]) -> list[list[str]]:
    if not shutil.which(RECOGNISER) or not MODEL.exists():
        raise SystemExit("this check needs Debian's pocketsphinx and pocketsphinx-en-us")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for index, recording in enumerate(recordings):
            samples = np.clip(resample(recording, RATE, RECOGNISER_RATE), -1, 1)
            np.rint(32767 * samples).astype("<i2").tofile(folder / f"{index}.raw")
        (folder / "list").write_text("".join(f"{index}\n" for index in range(len(recordings))))
        options = {
            "-hmm": MODEL / "en-us",
            "-lm": MODEL / "en-us.lm.bin",
            "-dict": MODEL / "cmudict-en-us.dict",
            "-adcin": "yes",
            "-cepdir": folder,
            "-cepext": ".raw",
            "-ctl": folder / "list",
            "-hyp": folder / "words",
            "-logfn": folder / "log",
        }
        subprocess.run(
            [RECOGNISER, *(str(x) for pair in options.items() for x in pair)], check=True
        )
        lines = (folder / "words").read_text().splitlines()
    return [line.rpartition("(")[0].split() for line in lines]


def edit_distance(reference: list[str], heard: list[str]) -> int:
    row = list(range(len(heard) + 1))
    for count, word in enumerate(reference, 1):
        above, row = row, [count]
        for place, other in enumerate(heard):
            row.append(min(above[place] + (word != other), above[place + 1] + 1, row[place] + 1))
    return row[-1]


def written_words(path: Path) -> list[str]:
    return re.findall(r"[\w']+", path.read_text(encoding="utf-8").lower())


def word_errors(context: Context) -> None:
    """word errors before and after, against each NAME.txt or else the clean speech's reading"""
    speech = context.files("speech")
    noises = list(context.noises().values())
    turns = context.some(range(max(len(speech), len(noises))))
    if any(path.with_suffix(".txt").exists() for path in speech):
        paths = [speech[turn % len(speech)] for turn in turns]
        voices = [at_speech_level(read(path)) for path in paths]
        references = [written_words(path.with_suffix(".txt")) for path in paths]
        conditions = {"clean": voices}
    else:
        voices = [sentence(speech, turn, 10) for turn in turns]
        references = transcribe(voices)
        # Any change then counts as an error. Faint hiss shows how far the reading moves by chance.
        conditions = {"clean, with hiss 50 dB down": [v + room_tone(len(v)) for v in voices]}
    words = sum(map(len, references))

    def error_rate(recordings: list[Signal]) -> float:
        pairs = zip(references, transcribe(recordings), strict=True)
        return 100 * sum(edit_distance(*pair) for pair in pairs) / words if words else math.nan

    for snr_db in (20, 10):
        conditions[f"at {snr_db} dB SNR"] = [
            voice + noise_under(voice, noises[turn % len(noises)], snr_db)
            for turn, voice in zip(turns, voices, strict=True)
        ]
    for label, inputs in conditions.items():
        before = error_rate(inputs)
        after = error_rate([context.engine.clean(noisy) for noisy in inputs])
        context.report(f"{label}: errors in {words} words, input (%)", before)
        context.report(f"{label}: cleaned (%)", after, high=before)
