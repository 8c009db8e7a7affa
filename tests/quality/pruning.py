"""Checks the controller, which turns the SNR into a number of connections."""

import math
from collections import defaultdict

import numpy as np
from context import Context
from scores import pesq, si_sdr, wide_band
from signals import (
    RATE,
    STEP,
    STEPS_A_SECOND,
    Mixture,
    Signal,
    at_active_level,
    long_speech,
    noise_under,
    power_db,
    read,
    room_tone,
    sentence,
    step_powers,
)

MEMORY = 2 * STEPS_A_SECOND
BUDGETS = np.arange(1, 17) / 16
KNEE_DB = 0.1  # The knee is the fewest connections within this of the whole network's error.
SNRS_DB = range(-5, 36, 5)
SETTLED = slice(2 * STEPS_A_SECOND, None)


def spread_mixtures(context: Context) -> list[Mixture]:
    """Ten seconds of speech for each noise, at every SNR from -5 to 35 dB."""
    mixtures = []
    for turn, recording in context.some(enumerate(context.noises().values())):
        clean = long_speech(context.files("speech"), 10, turn)
        for snr_db in SNRS_DB:
            noisy = clean + noise_under(clean, recording, snr_db)
            mixtures.append(Mixture(f"{snr_db} dB", clean, noisy))
    return mixtures


def connections_used(context: Context, noisy: Signal) -> Signal:
    return context.engine.start().run(noisy, "connections").meters["connections"]


def connections(context: Context) -> None:
    """connections in use against the SNR, on clean speech, and in a long pause"""
    used = defaultdict(list)
    mixtures = spread_mixtures(context)
    mixtures += [Mixture("clean", m.clean, m.clean) for m in mixtures[:: len(SNRS_DB)]]
    for mixture in mixtures:
        used[mixture.tag].append(connections_used(context, mixture.noisy)[SETTLED].mean())
    means = {tag: np.mean(shares) for tag, shares in used.items()}
    for tag, mean in means.items():
        most = {"20 dB": 50, "35 dB": 25, "clean": 25}.get(tag)
        context.report(f"{tag} (%)", mean, 75 if tag == "0 dB" else None, most)
    rises = np.diff([means[f"{snr_db} dB"] for snr_db in SNRS_DB])
    context.report("largest rise from one SNR to the next (%)", rises.max(), high=0)

    falls = []
    for turn, recording in enumerate(context.steady_noises().values()):
        speech = long_speech(context.files("speech"), 10, turn)
        clean = np.pad(speech, (0, 10 * RATE))
        shares = connections_used(context, clean + noise_under(clean, recording, 2))
        spoken, paused = np.split(shares, 2)
        falls.append(spoken[SETTLED].mean() - paused[5 * STEPS_A_SECOND :].mean())
    context.report("least fall, 5 s into a pause in steady noise (%)", min(falls), 1)


def economy(context: Context) -> None:
    """what pruning costs from -5 to 35 dB, beside a fixed budget of the same mean"""
    mixtures = spread_mixtures(context)

    def measure(scored: bool, budget: float = -1, **controls: float) -> Signal:
        """A row for each mixture: MSE over the speech's power, connections, and PESQ."""
        rows = []
        for mixture in mixtures:
            run = context.engine.start(budget, RATE, **controls).run(mixture.noisy, "connections")
            error = np.mean((run.output - mixture.clean) ** 2) / np.mean(mixture.clean**2)
            score = pesq(*wide_band(mixture.clean, run.output)) if scored else math.nan
            rows.append([error, run.meters["connections"].mean(), score])
        return np.asarray(np.reshape(rows, (-1, len(SNRS_DB), 3)).mean(axis=0).T)

    whole_error, _, whole_score = measure(True, economy=0)
    error, used, score = measure(True)
    # Budgets come in steps, so the error at the same mean cost lies between two of them.
    below = np.floor(used.mean() / 100 * len(BUDGETS))
    fixed = [measure(False, min(1, step / len(BUDGETS))) for step in (below, below + 1)]
    errors, costs = np.mean(fixed, axis=2).T[:2]
    fixed_added = np.interp(used.mean(), costs, errors) - whole_error.mean()
    added, lost = error - whole_error, whole_score - score
    print("     SNR  connections  added MSE (% of the speech's power)  PESQ lost")
    for row in zip(SNRS_DB, used, 100 * added, lost, strict=True):
        print("  {:3} dB {:11.0f}% {:36.4f} {:10.3f}".format(*row))
    context.report("mean connections (%)", used.mean())
    ratio = added.mean() / fixed_added if fixed_added > 0 else math.nan
    context.report("added MSE over the fixed budget's", ratio, high=0.5)
    context.report("PESQ lost, mean", lost.mean(), high=0.03)
    context.report("PESQ lost at the worst SNR", lost.max(), high=0.06)


def bursts(context: Context) -> None:
    """how soon a bark or a slam in a quiet room gets every connection"""
    delays = []
    for turn, path in context.some(enumerate(context.files("events"))):
        event = at_active_level(read(path)[: 4 * RATE])
        powers = step_powers(event)
        before = np.pad(sentence(context.files("speech"), turn), (0, 2 * RATE))
        onset = len(before) // STEP + int(np.argmax(powers > powers.max() / 100))
        sound = np.concatenate([before, event])
        used = connections_used(context, sound + room_tone(len(sound)))
        full = np.flatnonzero(used[onset:] > 99.9)
        delays.append(1000 * (full[0] + 1) / STEPS_A_SECOND if len(full) else math.inf)
        print(f"  {path.stem:40} from {used[onset - 1]:3.0f}% in {delays[-1]:4.0f} ms")
    context.report("median (ms)", np.median(delays), high=20)
    context.report("within 20 ms (%)", 100 * np.mean(np.less_equal(delays, 20)))


def budgets(context: Context) -> None:
    """that every fixed budget still improves noisy speech, and leaves clean speech whole"""
    mixtures = [m for m in spread_mixtures(context) if m.tag == "5 dB"]
    for budget in (0, *BUDGETS[[0, 1, 2, 3, 5, 7, 11, 15]]):
        gains, kept = [], []
        for mixture in mixtures:
            noisy, clean = (
                si_sdr(mixture.clean, context.engine.start(budget).run(sound).output)
                for sound in (mixture.noisy, mixture.clean)
            )
            gains.append(noisy - si_sdr(mixture.clean, mixture.noisy))
            kept.append(clean)
        context.report(f"at {budget:.3f}: SI-SDR gained at 5 dB SNR (dB)", np.mean(gains), 3)
        context.report(f"at {budget:.3f}: SI-SDR of clean speech (dB)", np.mean(kept), 20)


def regrowth(context: Context) -> None:
    """how soon the connections reach their new level when noise rises by 15 dB"""
    rise = 20 * STEPS_A_SECOND
    delays = []
    for turn, (name, recording) in enumerate(context.steady_noises().items()):
        for first, snr_db in context.some(enumerate((0, 10, 20), 3 * turn)):
            clean = long_speech(context.files("speech"), 30, 3 * first)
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
    context.report(
        f"slowest of {len(delays)} that had to regrow (ms)", max(delays, default=math.nan), high=200
    )


def paper_rule(context: Context) -> None:
    """connections saved from 0 to 4 dB SNR with no rise in error"""
    noises = context.some(enumerate(context.noises().values()))
    pairs = [(long_speech(context.files("speech"), 20, 2 * turn), noise) for turn, noise in noises]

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
