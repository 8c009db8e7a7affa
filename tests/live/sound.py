"""A loop of real speech in noise, and a measure of how well a recording of it was cleaned."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

Samples = NDArray[np.float64]

RATE = 48000
LOOP_SECONDS = 4
NOISE_DB = -32
WINDOW = RATE // 10
# Known settings, so that what is expected does not move with the defaults.
REDUCTION_DB = 15
FLAGS = ("--reduction", str(REDUCTION_DB), "--economy", "0", "--model", "voice")
TONE_HZ = 15000


@cache
def speech() -> Samples:
    """Two phrases from alsa-utils, and then a pause."""
    folder = Path("/usr/share/sounds/alsa")
    phrases = [soundfile.read(folder / f"{name}.wav")[0] for name in ("Front_Center", "Rear_Left")]
    spoken = np.concatenate(phrases)
    return np.pad(spoken, (0, LOOP_SECONDS * RATE - len(spoken)))


@cache
def noisy() -> Samples:
    noise = np.random.default_rng(7).standard_normal(len(speech()))
    return np.asarray(speech() + noise * 10 ** (NOISE_DB / 20))


@cache
def tone() -> Samples:
    """What the desktop plays, which can be told from the loop even in a few milliseconds."""
    return np.asarray(0.5 * np.sin(2 * np.pi * TONE_HZ * np.arange(RATE) / RATE))


def tone_db(recording: Samples) -> float:
    """The tone's level, against its full one, in the millisecond that holds most of it."""
    size = RATE // 1000
    blocks = recording[: len(recording) // size * size].reshape(-1, size)
    carrier = np.exp(2j * np.pi * TONE_HZ * np.arange(size) / RATE)
    return float(20 * np.log10(4 * np.max(np.abs(blocks @ carrier), initial=0) / size + 1e-15))


def assert_no_tone(recording: Samples) -> None:
    # The loop's own noise reaches -22 dB.
    assert tone_db(recording) < -15


def write_loop(path: Path, repeats: int = 1) -> Path:
    soundfile.write(path, np.tile(noisy(), repeats), RATE, "FLOAT")
    return path


def level_db(samples: Samples) -> float:
    return float(10 * np.log10(np.mean(np.square(samples)) + 1e-30))


def lag(earlier: Samples, later: Samples) -> int:
    """The frames by which `later` follows `earlier`, which is taken to repeat."""
    size = len(earlier)
    product = np.conj(np.fft.rfft(earlier)) * np.fft.rfft(later, size)
    return int(np.argmax(np.fft.irfft(product / (np.abs(product) + 1e-20), size)))


@dataclass
class Cleaning:
    pause_drop_db: float
    speech_gain_db: float  # How much the SNR rose while someone spoke.
    speech_change_db: float  # How much the speech's own level changed.


def windows(recording: Samples, *loops: Samples) -> Iterator[list[Samples]]:
    """Yields each tenth of a second that no dropout touches, and the same stretch of each loop."""
    starts = range(0, len(recording) - WINDOW, WINDOW)
    pieces = [recording[start : start + WINDOW] for start in starts]
    shifts = [lag(noisy(), piece) for piece in pieces]
    for index in range(1, len(pieces) - 1):
        steps = np.diff(shifts[index - 1 : index + 2]) % len(noisy())
        if np.all(steps == len(noisy()) - WINDOW) and np.count_nonzero(pieces[index]) > WINDOW - 32:
            yield [pieces[index], *(np.roll(loop, shifts[index])[:WINDOW] for loop in loops)]


def distance_db(recording: Samples, loop: Samples) -> float:
    return float(np.median([level_db(heard - other) for heard, other in windows(recording, loop)]))


def measure(recording: Samples) -> Cleaning:
    drops, gains, changes = [], [], []
    for heard, sent, clean in windows(recording, noisy(), speech()):
        if not clean.any():
            drops.append(level_db(sent) - level_db(heard))
        elif level_db(clean) > NOISE_DB:
            gains.append(level_db(sent - clean) - level_db(heard - clean))
            changes.append(20 * np.log10(abs(heard @ clean) / (clean @ clean)))
    assert len(drops) >= 3 and len(gains) >= 3, "the recording holds too little of the loop"
    return Cleaning(*(float(np.median(values)) for values in (drops, gains, changes)))


def assert_cleaned(recording: Samples, reduction_db: float = REDUCTION_DB) -> None:
    cleaning = measure(recording)
    assert abs(cleaning.pause_drop_db - reduction_db) < 3, cleaning
    assert cleaning.speech_gain_db > 3, cleaning
    assert abs(cleaning.speech_change_db) < 2, cleaning


def assert_untouched(recording: Samples) -> None:
    cleaning = measure(recording)
    assert abs(cleaning.pause_drop_db) < 0.1 and abs(cleaning.speech_change_db) < 0.5, cleaning
