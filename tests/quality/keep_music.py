"""Checks that `keep_music` leaves music whole, and costs speech nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
from context import Context
from scores import pesq, si_sdr, wide_band
from signals import (
    RATE,
    SPEECH_LEVEL,
    Signal,
    at_speech_level,
    faded,
    looped,
    made_up_noises,
    noise_under,
    power_db,
    read,
    room_tone,
    sentence,
    short_mixtures,
    step_powers,
)

HALF_SECOND = RATE // 2
PAUSE_FRAMES = 2 * RATE


def pieces(context: Context) -> Iterator[tuple[int, str, Signal]]:
    for turn, path in context.some(enumerate(context.files("music"))):
        yield turn, path.stem, at_speech_level(read(path)[: 30 * RATE])


def worst_dip_db(music: Signal, output: Signal) -> float:
    """The most that a half-second loses. Those 30 dB under the piece are rests, and left out."""
    before, after = (step_powers(x, HALF_SECOND) for x in (music, output))
    playing = before > before.mean() / 1000
    return float(np.max(10 * np.log10(before[playing] / (after[playing] + 1e-30))))


def report_clean(context: Context, clean: Callable[[Signal], Signal], skipped: int) -> None:
    rows = []
    for _, name, piece in pieces(context):
        music, output = piece[skipped:], clean(piece)[skipped:]
        rows.append([power_db(music) - power_db(output - music), worst_dip_db(music, output)])
        print("  {:60} SNR {:5.1f}  dip {:5.1f}".format(name, *rows[-1]))
    snrs, dips = np.transpose(rows)
    context.report("median SNR (dB)", np.median(snrs), 35)
    context.report("pieces where no half-second dips by 1 dB (%)", 100 * np.mean(dips < 1), 95)


def in_a_file(context: Context) -> None:
    """clean music through `tacet file`, from its first sample"""
    report_clean(context, context.engine.clean_file, 0)


def in_a_stream(context: Context) -> None:
    """clean music as a stream, after its first second"""
    report_clean(context, context.engine.clean, RATE)


def jingle(context: Context) -> None:
    """5 s of music between two sentences, through `tacet file`"""
    dips = []
    for turn, name, piece in pieces(context):
        music = at_speech_level(faded(looped(piece, 5 * RATE)))
        before, after = (
            np.pad(sentence(context.files("speech"), turn, s), RATE // 4) for s in (5, 3)
        )
        whole = np.concatenate([before, music, after])
        output = context.engine.clean_file(whole + room_tone(len(whole)))
        dips.append(worst_dip_db(music, output[len(before) : -len(after)]))
        print(f"  {name:60} dip {dips[-1]:5.1f}")
    context.report("median of the worst dips (dB)", np.median(dips))
    context.report("worst dip of a half-second (dB)", max(dips), high=1)


def speech_with_pauses(context: Context, turn: int) -> tuple[Signal, Signal]:
    """Three sentences, each with a 2 s pause after it, and a mask that is 1 in the pauses."""
    spoken = sentence(context.files("speech"), turn, 4)
    pause = np.pad(np.ones(PAUSE_FRAMES), (len(spoken), 0))
    return np.tile(np.pad(spoken, (0, PAUSE_FRAMES)), 3), np.tile(pause, 3)


def under_speech(piece: Signal, frames: int, below_db: float) -> Signal:
    return at_speech_level(looped(piece, frames)) * 10 ** (-below_db / 20)


def bed(context: Context) -> None:
    """music 15 dB under speech: its level under the words against that in the pauses"""
    gaps = []
    for turn, name, piece in pieces(context):
        speech, pause = speech_with_pauses(context, turn)
        music = under_speech(piece, len(speech), 15)
        # With the speech inverted in a second run, the sum of the outputs holds the music alone.
        plus, minus = (context.engine.clean(music + sign * speech) for sign in (1, -1))
        before, after, voice, paused = (
            step_powers(x[RATE:]) for x in (music, (plus + minus) / 2, speech, pause)
        )
        words, pauses = (
            10 * np.log10(after[steps].sum() / before[steps].sum())
            for steps in (voice > SPEECH_LEVEL**2 / 10, paused > 0)
        )
        gaps.append(abs(words - pauses))
        print(f"  {name:60} under words {words:5.1f}  in pauses {pauses:5.1f}")
    context.report("median difference (dB)", np.median(gaps))
    context.report("pieces within 3 dB (%)", 100 * np.mean(np.less_equal(gaps, 3)))
    context.report("largest difference (dB)", max(gaps), high=3)


def hiss(context: Context) -> None:
    """SI-SDR gained on music with hiss at 15 dB SNR, in a file and in a stream after a second"""
    recording = made_up_noises(np.random.default_rng(0))["hiss"]
    gains = []
    for _, name, piece in pieces(context):
        noisy = piece + noise_under(piece, recording, 15)
        outputs = ((context.engine.clean_file(noisy), 0), (context.engine.clean(noisy), RATE))
        gains.append(
            [si_sdr(piece[at:], out[at:]) - si_sdr(piece[at:], noisy[at:]) for out, at in outputs]
        )
        print("  {:60} file {:+5.1f}  stream {:+5.1f}".format(name, *gains[-1]))
    for way, column in zip(("file", "stream"), np.transpose(gains), strict=True):
        context.report(f"median gain in a {way} (dB)", np.median(column))
        context.report(f"mean gain in a {way} (dB)", np.mean(column), 8)


def cost_to_speech(context: Context) -> None:
    """PESQ that `keep_music` costs speech in each noise, and in each of --events if given"""
    noises = context.files("noise") + (context.files("events") if context.args.events else ())
    costs = defaultdict(list)
    for mixture in context.some(short_mixtures(context.files("speech"), noises)):
        off, on = (context.engine.clean(mixture.noisy, keep_music=keep) for keep in (0, 1))
        clean = mixture.clean
        same = np.array_equal(off, on)  # PESQ is most of the cost of this check.
        cost = 0 if same else pesq(*wide_band(clean, off)) - pesq(*wide_band(clean, on))
        costs[mixture.tag].append(cost)
    for tag, found in costs.items():
        context.report(f"{tag}, mean of {len(found)}", np.mean(found), high=0.02)
    context.report("all", np.mean(np.concatenate(list(costs.values()))), high=0.02)


def switched_off(context: Context) -> None:
    """with `keep_music` off, the drop in the pauses of music 10 dB under speech"""
    drops = []
    for turn, name, piece in pieces(context):
        speech, pause = speech_with_pauses(context, turn)
        music = under_speech(piece, len(speech), 10)
        output = context.engine.clean(speech + music, keep_music=0)
        drops.append(power_db(music * pause) - power_db(output * pause))
        print(f"  {name:60} {drops[-1]:5.1f} dB")
    context.report("median drop (dB)", np.median(drops), context.goal(deep=12, fine=12))
