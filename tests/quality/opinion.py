"""Scores speech in noisy rooms with DNSMOS P.835 (Reddy, Gopal and Cutler, 2022), a network that
predicts listeners' ratings and needs no clean original."""

import numpy as np
from context import Context
from peers import Cleaner, peers
from scipy.signal import fftconvolve
from signals import RATE, Signal, at_speech_level, looped, noise_under, read, resample

MODEL_RATE = 16000
MODEL_FRAMES = 144160
# The published fits from the model's three outputs to mean opinion scores, lowest power first.
FITS = np.array(
    [
        [0.0052439, 1.22083953, -0.08397278],
        [-0.39604546, 1.60915514, -0.13166888],
        [0.04602535, 1.11546468, -0.06766283],
    ]
)


def noisy_rooms(context: Context) -> list[Signal]:
    """Each recorded noise at 5, 10 and 15 dB SNR, under another talker in another room."""
    speech, rooms, noises = (context.files(name) for name in ("speech", "rooms", "noise"))
    frames = MODEL_FRAMES * RATE // MODEL_RATE
    mixtures = []
    for turn in context.some(range(3 * len(noises))):
        voice = looped(read(speech[turn % len(speech)]), frames)
        wet = at_speech_level(fftconvolve(voice, read(rooms[turn % len(rooms)]))[:frames])
        mixtures.append(wet + noise_under(wet, read(noises[turn // 3]), 5 + 5 * (turn % 3)))
    return mixtures


def dnsmos(context: Context) -> None:
    """ratings of speech, background and the whole in noisy rooms, by the model in --dnsmos"""
    import onnxruntime  # Only this check needs it.

    if context.args.dnsmos is None:
        raise SystemExit("this check needs --dnsmos")
    model = onnxruntime.InferenceSession(context.args.dnsmos)
    cleaners: dict[str, Cleaner] = {"Tacet": context.engine.clean}
    if context.args.with_peers:
        cleaners |= {"Unprocessed": lambda noisy: noisy} | peers(context.args.build)
    mixtures = noisy_rooms(context)
    for name, cleaner in cleaners.items():
        clips = [resample(cleaner(x), RATE, MODEL_RATE).astype(np.float32) for x in mixtures]
        raw = np.concatenate([model.run(None, {"input_1": clip[None]})[0] for clip in clips])
        scores = np.sum(FITS * raw[..., None] ** np.arange(3), axis=2).mean(axis=0)
        print("  {:26} speech {:.2f}  background {:.2f}  overall {:.2f}".format(name, *scores))
