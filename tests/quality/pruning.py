"""Checks the SNR meter, and the controller that turns it into a number of connections."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from context import Context
from scipy.ndimage import binary_closing
from scores import pesq, si_sdr, wide_band
from signals import (
    RATE,
    STEPS_A_SECOND,
    Mixture,
    Signal,
    long_speech,
    noise_under,
    power_db,
    step_powers,
)

MEMORY = 2 * STEPS_A_SECOND
BUDGETS = np.arange(1, 17) / 16
KNEE_DB = 0.1  # The knee is the fewest connections within this of the whole network's error.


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
    return float(np.sqrt(np.mean(np.square(errors))))


def snr_meter(context: Context) -> None:
    """the meter's error from -5 to 30 dB, and its drift in a 5 s pause"""
    errors: dict[bool, list[Signal]] = defaultdict(list)
    drifts = []
    for turn, (name, recording) in enumerate(context.noises().items()):
        is_steady = name in context.steady_noises()
        found = []
        for first, snr_db in context.some(enumerate(range(-5, 31, 5), 8 * turn)):
            speech = long_speech(context.folder("speech"), 10, first)
            clean = np.pad(speech, (0, 5 * RATE))
            noise = noise_under(clean, recording, snr_db) * speech.std() / clean.std()
            meter = context.engine.start().run(clean + noise, "snr").meters["snr"]
            spoken = slice(3 * STEPS_A_SECOND, 10 * STEPS_A_SECOND)
            found.append((meter - true_snr_db(clean, noise))[spoken])
            if is_steady:
                drifts.append(abs(meter[-1] - meter[spoken.stop + STEPS_A_SECOND // 2]))
        errors[is_steady] += found
        kind = "steady" if is_steady else ""
        print(f"  {name:16} {kind:6}  RMS {rms(found):5.2f}  bias {np.mean(found):+5.2f}")
    context.report("RMS error on steady noise (dB)", rms(errors[True]), high=2.5)
    if errors[False]:
        context.report("RMS error on other noise (dB)", rms(errors[False]))
    context.report("mean drift in a pause (dB)", float(np.mean(drifts)), high=1)


def minute_mixtures(context: Context) -> Iterator[Mixture]:
    for turn, recording in context.some(enumerate(context.noises().values())):
        clean = long_speech(context.folder("speech"), 60, 6 * turn)
        for snr_db in (0, 10, 20, 30):
            yield Mixture(f"{snr_db} dB", clean, clean + noise_under(clean, recording, snr_db))
        yield Mixture("clean", clean, clean)
        is_on = np.arange(len(clean)) // (7 * RATE) % 2
        noise = noise_under(clean, recording, 5) * np.where(is_on, 1, 10 ** (-25 / 20))
        yield Mixture("5 and 30 dB", clean, clean + noise)


def economy(context: Context) -> None:
    """what the economy costs on minute-long mixtures, beside a fixed budget of the same mean"""

    def measure(mixture: Mixture, budget: float = -1, **controls: float) -> list[float]:
        run = context.engine.start(budget, **controls).run(mixture.noisy, "connections")
        pair = wide_band(mixture.clean, run.output)
        moves = np.sign(np.diff(run.meters["connections"]))
        turns = np.count_nonzero(np.diff(moves[moves != 0]))
        return [pesq(*pair), si_sdr(*pair), run.meters["connections"].mean(), turns]

    rows = [(m.tag, measure(m, economy=0), measure(m)) for m in minute_mixtures(context)]
    share = float(np.mean([adaptive[2] for _, _, adaptive in rows])) / 100
    groups = defaultdict(list)
    for (tag, whole, adaptive), mixture in zip(rows, minute_mixtures(context), strict=True):
        groups[tag].append([whole, adaptive, measure(mixture, share)])
    means = {tag: np.mean(group, axis=0) for tag, group in groups.items()}
    means["all"] = np.mean(list(means.values()), axis=0)
    print(f"  {'':12} whole network   economy: loses   uses turns/min   fixed: loses   uses")
    for tag, (whole, adaptive, fixed) in means.items():
        print(
            "  {:12} {:5.3f} {:5.2f} dB".format(tag, *whole[:2]),
            "{:+7.3f} {:+5.2f} dB {:4.0f}% {:6.1f}  ".format(
                *(whole - adaptive)[:2], *adaptive[2:]
            ),
            "{:+7.3f} {:+5.2f} dB {:4.0f}%".format(*(whole - fixed)[:2], fixed[2]),
        )
    worst = np.max([whole - adaptive for whole, adaptive, _ in means.values()], axis=0)
    context.report("most PESQ lost", worst[0], high=0.02)
    context.report("most SI-SDR lost (dB)", worst[1], high=0.15)
    context.report("connections at 20 dB (%)", means["20 dB"][1][2], high=50)


def regrowth(context: Context) -> None:
    """how soon the connections reach their new level when noise rises by 15 dB"""
    rise = 20 * STEPS_A_SECOND
    delays = []
    for turn, (name, recording) in enumerate(context.steady_noises().items()):
        for first, snr_db in context.some(enumerate((0, 10, 20), 3 * turn)):
            clean = long_speech(context.folder("speech"), 30, 3 * first)
            loud = noise_under(clean, recording, snr_db)
            stepped = loud * np.where(np.arange(len(clean)) < 20 * RATE, 10 ** (-15 / 20), 1)
            used, usual = (
                context.engine.start().run(clean + noise, "connections").meters["connections"]
                for noise in (stepped, loud)
            )
            needed = usual[rise - MEMORY : rise + MEMORY].min()
            delay = 1000 * (np.argmax(np.append(used[rise:] >= needed, True)) + 1) / STEPS_A_SECOND
            if used[rise - 1] < needed:
                delays.append(delay)
                change = f"{used[rise - 1]:3.0f}% to {needed:3.0f}%"
                print(f"  {name:16} to {snr_db:2} dB SNR: {change} in {delay:4.0f} ms")
    if delays:
        context.report(f"slowest of {len(delays)} that had to regrow (ms)", max(delays), high=200)
    else:
        print("  nothing to measure: the louder noise never called for more connections")


def paper_rule(context: Context) -> None:
    """connections saved from 0 to 4 dB SNR with no rise in error"""
    noises = context.some(enumerate(context.noises().values()))
    pairs = [(long_speech(context.folder("speech"), 20, 2 * turn), noise) for turn, noise in noises]

    def measure(snr_db: float, budget: float = -1, **controls: float) -> Signal:
        errors, used = [], []
        for clean, recording in pairs:
            noisy = clean + noise_under(clean, recording, snr_db)
            run = context.engine.start(budget, **controls).run(noisy, "connections")
            errors.append(power_db(run.output - clean) - power_db(clean))
            used.append(run.meters["connections"][10 * STEPS_A_SECOND :].mean())
        return np.array([np.mean(used), np.mean(errors)])

    def fewest_within(curve: list[Signal], limit_db: float) -> Signal:
        too_few = [step for step, (_, error) in enumerate(curve[:-1]) if error > limit_db]
        return curve[max(too_few, default=-1) + 1]

    worst, better = ([measure(snr_db, budget) for budget in BUDGETS] for snr_db in (0, 4))
    print("  connections   MSE at 0 dB   at 4 dB")
    for (used, error), (_, other) in zip(worst, better, strict=True):
        print(f"  {used:10.1f}% {error:10.2f} dB {other:6.2f} dB")
    knee = fewest_within(worst, worst[-1][1] + KNEE_DB)
    kept = fewest_within(better, knee[1])
    context.report("the knee at 0 dB (% of all)", knee[0])
    context.report("switched off at 4 dB (% of all)", 100 - kept[0])
    context.report("switched off at 4 dB (% of the knee's)", 100 * (1 - kept[0] / knee[0]), 56)
    for setting in (50, 75, 100):
        live = ("{:3.0f}% and {:6.2f} dB".format(*measure(snr, economy=setting)) for snr in (0, 4))
        print("  live at economy {:3}: {} at 0 dB, {} at 4".format(setting, *live))
