"""Noisy speech, made from the phrases that alsa-utils installs."""

from pathlib import Path

import numpy as np
import soundfile

RATE = 48000


def noise(frames, channels=None, seed=0):
    shape = frames if channels is None else (frames, channels)
    return (0.01 * np.random.default_rng(seed).standard_normal(shape)).astype(np.float32)


def speech(frames):
    paths = sorted(Path("/usr/share/sounds/alsa").glob("*_*.wav"))
    phrases = [soundfile.read(path, dtype="float32")[0] for path in paths]
    return np.resize(np.concatenate(phrases), frames)


def noisy(frames=RATE, channels=None):
    voice = speech(frames)
    return noise(frames, channels) + (voice if channels is None else voice[:, None])
