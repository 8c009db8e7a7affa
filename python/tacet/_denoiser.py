"""The two ways in: a whole recording, and a stream."""

import threading
from collections.abc import Mapping
from contextlib import nullcontext

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._audio import Audio, as_audio, channels_of, check_channels, check_rate
from ._settings import (
    CONTROLS,
    INDEX,
    Path,
    Value,
    describe_controls,
    load_preset,
    parse_controls,
    reading,
)

_STREAM_MODEL = CONTROLS["model"].default


class _Bank:
    """One engine for mono or a stereo pair, and one for each channel of anything wider."""

    def __init__(
        self,
        rate: float,
        channels: int,
        numbers: dict[str, float],
        weights: Path | None,
        offline: bool,
    ) -> None:
        self.channels = channels
        self.numbers: dict[str, float] = {}
        width = channels if channels <= _native.MAX_CHANNELS else 1
        with nullcontext() if weights is None else reading(weights) as model:
            self.engines = [
                _native.new_engine(rate, first, width, offline, int(numbers["model"]), model)
                for first in range(0, channels, width)
            ]
        self.set(numbers)

    def set(self, numbers: Mapping[str, float]) -> None:
        self.numbers.update(numbers)
        for engine in self.engines:
            for name, number in numbers.items():
                _native.set(engine, INDEX[name], number)

    def load_noise(self, profile: Path | None, noise: ArrayLike | None) -> None:
        if profile is not None and noise is not None:
            raise ValueError("give profile or noise, not both")
        if profile is not None:
            with reading(profile) as text:
                for engine in self.engines:
                    _native.set_profiles(engine, text)
        if noise is not None:
            audio = as_audio(noise, "noise", self.channels)
            if sum(_native.learn(engine, audio) for engine in self.engines) == 0:
                raise ValueError("noise needs half a second that is not silent")

    def process_recording(self, audio: Audio, fade_frames: int) -> Audio:
        out = np.empty(audio.shape, audio.dtype)
        for engine in self.engines:
            _native.process(engine, audio, out, True, bool(self.numbers["listen"]), fade_frames)
        return out


def _parse(controls: Mapping[str, Value], has_weights: bool) -> dict[str, float]:
    if has_weights and "model" in controls:
        raise ValueError("give model or weights, not both")
    return parse_controls(controls)


def denoise(
    samples: ArrayLike,
    rate: float,
    *,
    preset: Path | None = None,
    noise: ArrayLike | None = None,
    profile: Path | None = None,
    weights: Path | None = None,
    **controls: Value,
) -> Audio:
    """Return a cleaned copy of a recording, aligned with it: the samples that `tacet file` gives.

    Args:
        samples: float32 or float64, full scale 1.0, of shape (frames,) or (frames, channels).
        rate: The sample rate, from 8000 to 192000 Hz.
        preset: One of `tacet.PRESETS`, or a preset file, to start the controls from.
        noise: Half a second or more of the steady noise alone, to learn a profile from.
        profile: A file saved by `tacet learn`.
        weights: A model file saved by `tacet train`.
        **controls: Any of `tacet.CONTROLS`, such as `reduction=30` or `model="voice"`. The model
            is `fine` unless this or the preset names another.

    Raises:
        TypeError: For samples of another type, or an unknown control.
        ValueError: For a bad shape, rate or value, or a damaged file.
    """
    audio = as_audio(samples, "samples")
    default_model = "fine" if weights is None else _STREAM_MODEL
    numbers = load_preset(preset, default_model) | _parse(controls, weights is not None)
    rate = check_rate(rate)
    bank = _Bank(rate, channels_of(audio), numbers, weights, offline=True)
    bank.load_noise(profile, noise)
    # `tacet file` cuts a long recording into minutes, which fade over fifty steps of 20 ms.
    is_cut = len(audio) > 120 * rate and noise is None and numbers["fault_rate"] == 0
    return bank.process_recording(audio, 50 * int(rate // 50) if is_cut else 0)


class Denoiser:
    """Cleans a stream block by block, `latency` frames late, as the plugin does.

    It takes the keyword arguments of `denoise`. Any thread may call it, and calls take turns.
    """

    def __init__(
        self,
        rate: float,
        channels: int = 1,
        *,
        preset: Path | None = None,
        noise: ArrayLike | None = None,
        profile: Path | None = None,
        weights: Path | None = None,
        **controls: Value,
    ) -> None:
        self._has_weights = weights is not None
        numbers = load_preset(preset, _STREAM_MODEL) | _parse(controls, self._has_weights)
        channels = check_channels(channels)
        self._bank = _Bank(check_rate(rate), channels, numbers, weights, offline=False)
        self._bank.load_noise(profile, noise)
        self._lock = threading.Lock()
        self._empty: Audio = np.empty((0, channels) if channels > 1 else 0, np.float32)

    def process(self, samples: ArrayLike) -> Audio:
        """Take a block of any length, and return as many cleaned frames, of the same type."""
        audio = np.asarray(samples)
        # A block like the last one skips the checks, which are slow beside 10 ms of audio.
        if not (
            audio.dtype is self._empty.dtype
            and audio.ndim == self._empty.ndim
            and (audio.ndim == 1 or audio.shape[1] == self._bank.channels)
            and audio.flags.carray
        ):
            audio = as_audio(audio, "samples", self._bank.channels)
            self._empty = audio[:0].copy()
        out = np.empty(audio.shape, audio.dtype)
        with self._lock:
            for engine in self._bank.engines:
                _native.process(engine, audio, out)
        return out

    def flush(self) -> Audio:
        """Return the last `latency` frames of the stream, shaped and typed as the last block."""
        return self.process(np.zeros((self.latency, *self._empty.shape[1:]), self._empty.dtype))

    def set(self, **controls: Value) -> None:
        """Change controls. The sound glides to them. If any is refused, none changes."""
        numbers = _parse(controls, self._has_weights)
        with self._lock:
            self._bank.set(numbers)

    def reset(self) -> None:
        """Forget the audio so far, to start another stream. Controls and the profile stay."""
        with self._lock:
            for engine in self._bank.engines:
                _native.reset(engine)

    @property
    def channels(self) -> int:
        """How many channels each block has."""
        return self._bank.channels

    @property
    def latency(self) -> int:
        """How many frames the output lags the input. Only `model` changes it."""
        with self._lock:
            return _native.latency(self._bank.engines[0])

    @property
    def controls(self) -> dict[str, Value]:
        """A copy of every control's value."""
        with self._lock:
            return describe_controls(self._bank.numbers)

    @property
    def meters(self) -> dict[str, float]:
        """Every meter's reading, such as `snr` and `voice`, averaged over the channels."""
        engines = self._bank.engines
        with self._lock:
            return {
                name: sum(_native.meter(engine, index) for engine in engines) / len(engines)
                for index, name in enumerate(_native.meter_names())
            }
