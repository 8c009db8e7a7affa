"""The C library. Calls on one engine must not overlap. Arrays are contiguous and aligned."""

from typing import Any

from numpy.typing import NDArray

VERSION: str
MIN_RATE: int
MAX_RATE: int
MAX_CHANNELS: int
MODEL_MAX_BYTES: int

class Engine:
    """A denoiser for one or two neighbouring channels of an array."""

def controls() -> list[tuple[str, str, str, float, float, float, bool, list[str]]]:
    """Name, help, unit, minimum, maximum, default, whether it is a toggle, and choices."""

def meter_names() -> list[str]: ...
def presets() -> list[tuple[str, list[float]]]: ...
def parse_preset(text: bytes, /) -> list[float]: ...
def parse_value(control: int, text: str, /) -> float: ...
def new_engine(
    rate: float,
    first_channel: int,
    channels: int,
    offline: bool,
    model: int,
    weights: bytes | None,
    /,
) -> Engine:
    """Without weights, an offline engine loads one built-in model, and any other loads all."""

def set(engine: Engine, control: int, value: float, /) -> None: ...
def set_profiles(engine: Engine, text: bytes, /) -> None: ...
def meter(engine: Engine, meter: int, /) -> float: ...
def latency(engine: Engine, /) -> int: ...
def reset(engine: Engine, /) -> None: ...
def learn(engine: Engine, noise: NDArray[Any], /) -> bool:
    """Return whether a profile was made. The engine is reset."""

def process(
    engine: Engine,
    samples: NDArray[Any],
    out: NDArray[Any],
    is_whole: bool = False,
    listens: bool = False,
    fade_frames: int = 0,
    /,
) -> None:
    """A whole recording is primed and aligned. samples.h describes the last three arguments."""
