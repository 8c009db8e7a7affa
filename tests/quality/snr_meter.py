"""Checks the SNR meter against the true ratio."""

import itertools
import math
from collections import defaultdict

import numpy as np
from context import Context
from scipy.ndimage import binary_closing
from signals import RATE, STEPS_A_SECOND, Signal, long_speech, noise_under, step_powers

MEMORY = 2 * STEPS_A_SECOND


def true_snr_db(clean: Signal, noise: Signal) -> Signal:
    """Speech over noise power in the last 2 s. Pauses over 300 ms stop the speech's clock."""
    speech = step_powers(clean)
    talking = binary_closing(speech > speech.mean() / 100, np.ones(30))

    def recent(powers: Signal) -> Signal:
        counts = np.minimum(np.arange(len(powers)) + 1, MEMORY)
        return np.asarray(np.convolve(powers, np.ones(MEMORY))[: len(powers)] / counts)

    held = recent(speech[talking])[np.maximum(np.cumsum(talking) - 1, 0)]
    return np.asarray(10 * np.log10(held / (recent(step_powers(noise)) + 1e-30)))


def rms(errors: list[Signal]) -> float:
    return float(np.sqrt(np.mean(np.square(errors)))) if errors else math.nan


def snr_meter(context: Context) -> None:
    """the meter's error from -5 to 30 dB, and its drift in a 5 s pause"""
    errors: dict[str, list[Signal]] = defaultdict(list)
    steady = context.steady_noises()
    drifts = []
    cases = itertools.product(context.noises().items(), range(-5, 31, 5))
    for turn, ((name, recording), snr_db) in context.some(enumerate(cases)):
        speech = long_speech(context.files("speech"), 10, turn)
        clean = np.pad(speech, (0, 5 * RATE))
        noise = noise_under(clean, recording, snr_db) * speech.std() / clean.std()
        meter = context.engine.start().run(clean + noise, "snr").meters["snr"]
        spoken = slice(3 * STEPS_A_SECOND, 10 * STEPS_A_SECOND)
        error = meter - true_snr_db(clean, noise)
        errors[name].append(error[spoken])
        if name in steady:
            drifts.append(abs(error[-1] - error[spoken.stop + STEPS_A_SECOND // 2]))
    by_kind: dict[str, list[Signal]] = defaultdict(list)
    for name, found in errors.items():
        kind = "steady" if name in steady else "changing"
        by_kind[kind] += found
        print(f"  {name:16} {kind:8}  RMS {rms(found):5.2f}  bias {np.mean(found):+5.2f}")
    for kind, most_db in (("steady", 2.5), ("changing", 3)):
        context.report(f"RMS error on {kind} noise (dB)", rms(by_kind[kind]), high=most_db)
    context.report("mean drift in a pause (dB)", float(np.mean(drifts)), high=1)
