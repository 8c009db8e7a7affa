"""Reads recordings, makes noises, and mixes the two."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy.signal import resample_poly

Signal = NDArray[np.float64]
Files = tuple[Path, ...]

RATE = 48000
STEP = RATE // 100  # Frames between two readings of a level or a meter.
STEPS_A_SECOND = RATE // STEP
SPEECH_LEVEL = 0.05
SOUND_SUFFIXES = {".aiff", ".flac", ".mp3", ".oga", ".ogg", ".opus", ".wav"}


@dataclass
class Mixture:
    tag: str
    clean: Signal
    noisy: Signal
    noise_alone: Signal | None = None  # The two seconds before, to learn a profile from.


def resample(samples: Signal, from_hz: int, to_hz: int) -> Signal:
    return np.asarray(resample_poly(samples, to_hz, from_hz))


@cache
def read(path: Path) -> Signal:
    samples, rate = soundfile.read(path, always_2d=True)
    return resample(samples[:, 0], rate, RATE)


def files_in(*paths: Path) -> Files:
    """The files named, and the recordings anywhere under the folders named."""
    found: list[Path] = []
    for path in paths:
        below = sorted(file for file in path.rglob("*") if file.suffix.lower() in SOUND_SUFFIXES)
        if not below and not path.is_file():
            raise SystemExit(f"{path}: no recordings there")
        found += below or [path]
    return tuple(found)


def power_db(samples: Signal) -> float:
    return float(10 * np.log10(np.mean(samples**2) + 1e-30))


def step_powers(samples: Signal, step: int = STEP) -> Signal:
    return np.asarray(
        np.mean(samples[: len(samples) // step * step].reshape(-1, step) ** 2, axis=1)
    )


def at_speech_level(samples: Signal) -> Signal:
    return samples * (SPEECH_LEVEL / float(samples.std()))


def faded(samples: Signal) -> Signal:
    ramp = np.minimum(1, np.arange(len(samples)) / STEP)
    return np.asarray(samples * ramp * ramp[::-1])


def room_tone(frames: int) -> Signal:
    """Hiss 50 dB under the speech, since no microphone gives digital silence."""
    return np.random.default_rng(0).normal(0, SPEECH_LEVEL * 10 ** (-50 / 20), frames)


def at_active_level(samples: Signal) -> Signal:
    """Brings the parts within 20 dB of the loudest to the level of speech, whatever the pauses."""
    powers = step_powers(samples)
    return samples * SPEECH_LEVEL / float(np.sqrt(powers[powers > powers.max() / 100].mean()))


def looped(recording: Signal, frames: int, start: int = 0) -> Signal:
    return recording[(start + np.arange(frames)) % len(recording)]


def noise_under(clean: Signal, recording: Signal, snr_db: float) -> Signal:
    noise = looped(recording, len(clean))
    return np.asarray(noise * clean.std() / noise.std() * 10 ** (-snr_db / 20))


def made_up_noises(rng: np.random.Generator) -> dict[str, Signal]:
    time = np.arange(10 * RATE) / RATE
    hiss = rng.standard_normal(len(time))
    hum = sum(np.sin(2 * np.pi * 50 * k * time + rng.uniform(0, 7)) / k for k in range(1, 40))
    return {"hiss": hiss, "hum": hum + 0.02 * hiss}


@cache
def noises_in(files: Files) -> dict[str, Signal]:
    """The recordings by name, then hiss and mains hum."""
    recorded = {path.stem: read(path) for path in files}
    return recorded | made_up_noises(np.random.default_rng(0))


def long_speech(files: Files, seconds: int, first: int = 0) -> Signal:
    """Ten seconds of one talker after another, at one level."""
    talkers = (read(files[(first + turn) % len(files)]) for turn in range(seconds // 10))
    return np.concatenate([at_speech_level(looped(talker, 10 * RATE)) for talker in talkers])


def sentence(files: Files, turn: int, seconds: int = 3) -> Signal:
    """A talker's opening, cut where it is quietest in the last of these seconds."""
    voice = looped(read(files[turn % len(files)]), seconds * RATE)
    end = len(voice) - RATE + STEP * int(np.argmin(step_powers(voice[-RATE:])))
    return at_speech_level(faded(voice[:end]))


def short_mixtures(speech: Files, noise: Files) -> Iterator[Mixture]:
    """Every noise at 0, 5, 10 and 15 dB SNR under three talkers, the same on every run."""
    rng = np.random.default_rng(0)
    voices = itertools.cycle(speech)
    noises = {path.stem: read(path) for path in noise} | made_up_noises(rng)
    for (tag, recording), snr_db, _ in itertools.product(noises.items(), (0, 5, 10, 15), range(3)):
        voice = read(next(voices))
        start = rng.integers(max(1, len(voice) - 5 * RATE))
        voice = voice[start : start + 5 * RATE]
        voice = voice * np.minimum(1, np.arange(len(voice)) / STEP)
        clean = np.pad(voice / voice.std(), (RATE // 2, 0))
        offset = int(rng.integers(len(recording)))
        added = looped(recording, len(clean), offset)
        scale = 10 ** (-snr_db / 20) / added.std()
        noisy = clean + added * scale
        gain = 10 ** (rng.uniform(-18, -3) / 20) / np.abs(noisy).max()
        before = looped(recording, 2 * RATE, offset - 2 * RATE) * scale
        yield Mixture(tag, clean * gain, noisy * gain, before * gain)


def paired_mixtures(clean: Path, noisy: Path) -> Iterator[Mixture]:
    originals = {path.stem: path for path in files_in(clean)}
    for path in files_in(noisy):
        yield Mixture(path.stem.split("_")[0], read(originals[path.stem]), read(path))
