"""Checks that breaths, soft consonants, laughs and other sounds of the voice are kept."""

import math

import numpy as np
from context import Context
from scipy.signal import butter, sosfiltfilt
from scores import kept_db
from signals import (
    RATE,
    STEP,
    Signal,
    at_active_level,
    at_speech_level,
    faded,
    read,
    room_tone,
    sentence,
    step_powers,
)


def frame_levels_db(samples: Signal) -> Signal:
    """The level above 200 Hz, every 20 ms."""
    highpass = butter(4, 200, "highpass", fs=RATE, output="sos")
    return np.asarray(10 * np.log10(step_powers(sosfiltfilt(highpass, samples), 2 * STEP) + 1e-20))


def soft_frames(context: Context) -> None:
    """clean frames 15 dB over the room tone and 20 dB under the speech that lose over 6 dB"""
    losses: list[float] = []
    for path in context.some(context.files("speech")):
        voice = at_speech_level(read(path))
        before, after = frame_levels_db(voice), frame_levels_db(context.engine.clean(voice))
        room_db, speech_db = np.percentile(before, [5, 90])
        losses.extend((before - after)[(before >= room_db + 15) & (before <= speech_db - 20)])
    share = 100 * np.mean(np.greater(losses, 6)) if losses else math.nan
    context.report(
        f"of {len(losses)} frames (%)", share, high=context.goal(voice=12, deep=6, fine=4)
    )


def expressive(context: Context) -> None:
    """what laughs, screams, whispers and singing lose, just after a sentence"""
    losses = []
    for turn, path in context.some(enumerate(context.files("expressive"))):
        sound = at_active_level(faded(read(path)[: 8 * RATE]))
        whole = np.concatenate(
            [sentence(context.files("speech"), turn), np.zeros(RATE // 2), sound]
        )
        output = context.engine.clean(whole + room_tone(len(whole)))
        losses.append(-kept_db(sound, output[-len(sound) :]))
        print(f"  {path.parent.name + '/' + path.stem:50} {losses[-1]:5.1f} dB")
    context.report("median loss (dB)", np.median(losses))
    context.report("worst loss (dB)", max(losses), high=3)
