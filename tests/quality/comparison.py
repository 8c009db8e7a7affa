"""Scores on noisy speech: alone, beside the peers, at other rates and with a profile."""

from collections import defaultdict

import numpy as np
from context import Context
from peers import Cleaner, peers
from scores import pesq, si_sdr, stoi, treble_error_db, wide_band
from signals import RATE, Mixture, Signal, resample, short_mixtures


def all_scores(clean: Signal, output: Signal) -> list[float]:
    pair = wide_band(clean, output)
    return [pesq(*pair), stoi(*pair), si_sdr(*pair), treble_error_db(clean, output)]


def print_table(context: Context, cleaners: dict[str, Cleaner]) -> None:
    mixtures = context.mixtures()
    print(f"  {'':26} files   PESQ    STOI  SI-SDR  error at 8-20 kHz (dB)")
    for name, cleaner in cleaners.items():
        groups = defaultdict(list)
        for mixture in mixtures:
            row = all_scores(mixture.clean, cleaner(mixture.noisy))
            groups[name].append(row)
            if context.args.by_tag:
                groups[f"  {mixture.tag}"].append(row)
        for label, rows in groups.items():
            means = np.mean(rows, axis=0)
            print("  {:26} {:5d} {:6.3f} {:7.4f} {:7.2f} {:7.1f}".format(label, len(rows), *means))


def score(context: Context) -> None:
    """PESQ, STOI, SI-SDR and the error above 8 kHz"""
    print_table(context, {"Tacet": context.engine.clean})


def peer_scores(context: Context) -> None:
    """the same for the noisy input, SpeexDSP, WebRTC and afftdn"""
    print_table(context, {"Unprocessed": lambda noisy: noisy} | peers(context.args.build))


def rates(context: Context) -> None:
    """PESQ at 16, 44.1 and 96 kHz against that at 48"""

    def pesq_at(rate: int, mixture: Mixture) -> float:
        clean, noisy = (resample(x, RATE, rate) for x in (mixture.clean, mixture.noisy))
        return pesq(*wide_band(clean, context.engine.start(-1, rate).run(noisy).output, rate))

    mixtures = context.mixtures()
    reference = np.mean([pesq_at(RATE, mixture) for mixture in mixtures])
    for rate in (16000, 44100, 96000):
        change = np.mean([pesq_at(rate, mixture) for mixture in mixtures]) - reference
        context.report(f"PESQ at {rate} Hz less {reference:.3f}", float(change), -0.05, 0.05)


def profile(context: Context) -> None:
    """what a profile, learned from two other seconds of a steady noise, gains"""
    speech, noise = context.files("speech"), context.files("noise")
    steady = context.steady_noises()
    gains = defaultdict(list)
    for mixture in context.some(m for m in short_mixtures(speech, noise) if m.tag in steady):
        assert mixture.noise_alone is not None
        learned = context.engine.start().learn(mixture.noise_alone).run(mixture.noisy).output
        pairs = [
            wide_band(mixture.clean, x) for x in (learned, context.engine.clean(mixture.noisy))
        ]
        gains[mixture.tag].append([f(*pairs[0]) - f(*pairs[1]) for f in (pesq, si_sdr)])
    for tag, rows in gains.items():
        print("  {:16} PESQ {:+.3f}  SI-SDR {:+.2f} dB".format(tag, *np.mean(rows, axis=0)))
    mean = np.mean([row for rows in gains.values() for row in rows], axis=0)
    context.report("PESQ gained", mean[0], 0)
    context.report("SI-SDR gained (dB)", mean[1], 0)
