"""Checks on what is hard to remove: sudden sounds, babble and a room's echo."""

import numpy as np
from context import Context
from scipy.signal import fftconvolve
from scores import pesq, wide_band
from signals import (
    RATE,
    SPEECH_LEVEL,
    at_active_level,
    at_speech_level,
    looped,
    power_db,
    read,
    room_tone,
    sentence,
)

EARLY_FRAMES = RATE // 20
TALKERS_A_ROOM = 3


def events(context: Context) -> None:
    """the drop of barks, knocks and the like, as loud as the sentence that they follow"""
    drops = []
    for turn, path in context.some(enumerate(context.files("events"))):
        event = at_active_level(read(path)[: 4 * RATE])
        whole = np.concatenate(
            [sentence(context.files("speech"), turn), np.zeros(RATE // 2), event]
        )
        output = context.engine.clean(whole + room_tone(len(whole)))
        drops.append(power_db(event) - power_db(output[-len(event) :]))
        print(f"  {path.stem:40} {drops[-1]:5.1f} dB")
    context.report("median drop (dB)", np.median(drops), context.goal(voice=6, deep=15, fine=18))


def babble(context: Context) -> None:
    """the drop of the noise named by --babble, with nobody speaking over it"""
    noise = 0.3 * at_speech_level(looped(context.noise(context.args.babble), 20 * RATE))
    goal = context.goal(deep=18, fine=18)
    for label, before in (
        ("from the start", noise[:0]),
        ("after a sentence", sentence(context.files("speech"), 0)),
    ):
        output = context.engine.clean(noise + np.pad(before, (0, len(noise) - len(before))))
        alone = slice(len(before) + RATE, None)
        context.report(f"{label} (dB)", power_db(noise[alone]) - power_db(output[alone]), goal)


def rooms(context: Context) -> None:
    """PESQ gained at `dereverb` 30, against speech with only the room's first 50 ms"""
    gains = []
    for turn, path in context.some(enumerate(context.files("rooms"))):
        response = read(path)
        direct = int(np.argmax(np.abs(response) > np.abs(response).max() / 2))
        scores = []
        for talker in range(TALKERS_A_ROOM):
            dry = np.pad(
                sentence(context.files("speech"), TALKERS_A_ROOM * turn + talker, 6), RATE // 2
            )
            wet, early = (
                fftconvolve(dry, part)[: len(dry)]
                for part in (response, response[: direct + EARLY_FRAMES])
            )
            wet, early = (x * SPEECH_LEVEL / wet.std() for x in (wet, early))
            output = context.engine.clean(wet, dereverb=30)
            scores.append([pesq(*wide_band(early, x)) for x in (wet, output)])
        before, after = np.mean(scores, axis=0)
        gains.append(after - before)
        print(f"  {path.stem:50} {before:5.2f} to {after:5.2f}")
    context.report("PESQ gained", np.mean(gains), context.goal(deep=0.5, fine=0.7))
