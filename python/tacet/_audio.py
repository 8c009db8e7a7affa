"""Checks on the audio that callers hand over."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Audio = NDArray[np.floating[Any]]

MAX_CHANNELS = 64
_TYPES = (np.dtype(np.float32), np.dtype(np.float64))


def check_rate(rate: object) -> float:
    if not isinstance(rate, Real):
        raise TypeError(f"rate takes a number of hertz, not {type(rate).__name__}")
    if rate < _native.MIN_RATE or not rate <= _native.MAX_RATE:
        raise ValueError(f"rate takes {_native.MIN_RATE} to {_native.MAX_RATE} Hz, not {rate}")
    return float(rate)


def check_channels(channels: object) -> int:
    if not isinstance(channels, Integral):
        raise TypeError(f"channels takes a whole number, not {type(channels).__name__}")
    if not 1 <= int(channels) <= MAX_CHANNELS:
        raise ValueError(f"channels takes 1 to {MAX_CHANNELS}, not {channels}")
    return int(channels)


def channels_of(audio: Audio) -> int:
    return int(audio.shape[1]) if audio.ndim == 2 else 1


def as_audio(samples: ArrayLike, name: str, channels: int | None = None) -> Audio:
    """Return the samples as the C library can read them, copied only if they must be."""
    audio = np.asarray(samples)
    if audio.dtype not in _TYPES:
        audio = _in_native_order(audio, name)
    if audio.ndim not in (1, 2):
        raise ValueError(f"{name} takes shape (frames,) or (frames, channels), not {audio.shape}")
    found = channels_of(audio)
    if found != channels and (channels is not None or not 1 <= found <= MAX_CHANNELS):
        wanted = channels or f"1 to {MAX_CHANNELS}"
        advice = f"; if its rows are channels, pass {name}.T" if 0 < len(audio) < found else ""
        raise ValueError(
            f"{name} has shape {audio.shape}, so {found} channel(s) and not {wanted}{advice}"
        )
    flags = audio.flags
    return audio if flags.c_contiguous and flags.aligned else audio.copy()


def _in_native_order(array: NDArray[Any], name: str) -> Audio:
    native = array.dtype.newbyteorder("=")
    if native in _TYPES:
        return array.astype(native)
    advice = f"; divide by {2 ** (8 * native.itemsize - 1)}" if native.kind == "i" else ""
    raise TypeError(f"{name} takes float32 or float64 with full scale 1.0, not {native}{advice}")
