"""Controls and presets. Their names, ranges and defaults all come from the C library."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from numbers import Real
from types import MappingProxyType

import numpy as np

from . import _native

Value = float | bool | str
Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Control:
    """Describes a keyword argument. The type of `default` tells a number, a toggle or a choice."""

    help: str
    unit: str
    minimum: float
    maximum: float
    default: Value
    choices: tuple[str, ...]


def _as_value(number: float, is_toggle: bool, choices: tuple[str, ...]) -> Value:
    return choices[int(number)] if choices else bool(number) if is_toggle else number


CONTROLS: Mapping[str, Control] = MappingProxyType(
    {
        name: Control(text, unit, low, high, _as_value(first, toggle, (*names,)), (*names,))
        for name, text, unit, low, high, first, toggle, names in _native.controls()
    }
)
INDEX = {name: index for index, name in enumerate(CONTROLS)}
_PRESETS = dict(_native.presets())
PRESETS: tuple[str, ...] = tuple(_PRESETS)


def parse_controls(controls: Mapping[str, object]) -> dict[str, float]:
    """Return the library's number for each value, or raise what the first bad one deserves."""
    numbers = {}
    for name, value in controls.items():
        if name not in CONTROLS:
            raise TypeError(f"there is no control {name!r}; there are {', '.join(CONTROLS)}")
        if isinstance(value, bool | np.bool_):
            value = "on" if value else "off"
        if not isinstance(value, str | Real):
            raise TypeError(f"{name} takes a number, a bool or a str, not {type(value).__name__}")
        numbers[name] = _native.parse_value(INDEX[name], str(value))
    return numbers


def describe_controls(numbers: Mapping[str, float]) -> dict[str, Value]:
    return {
        name: _as_value(numbers[name], isinstance(control.default, bool), control.choices)
        for name, control in CONTROLS.items()
    }


def load_preset(preset: Path | None, default_model: Value) -> dict[str, float]:
    """Return a number for every control: the preset's, or else its default."""
    if preset is None:
        defaults = {name: control.default for name, control in CONTROLS.items()}
        return parse_controls(defaults | {"model": default_model})
    if isinstance(preset, str) and preset in _PRESETS:
        return dict(zip(CONTROLS, _PRESETS[preset], strict=True))
    if isinstance(preset, str) and not {".", os.sep} & set(preset) and not os.path.exists(preset):
        raise ValueError(f"preset takes {', '.join(PRESETS)} or a file, not {preset!r}")
    with reading(preset) as text:
        numbers = _native.parse_preset(text)
        with suppress(ValueError):  # A preset that names a model refuses a second one.
            numbers = _native.parse_preset(text + f"\nmodel = {default_model}".encode())
    return dict(zip(CONTROLS, numbers, strict=True))


@contextmanager
def reading(path: Path) -> Iterator[bytes]:
    """Give a small file's bytes, and put its name on whatever is then found wrong with them."""
    with open(os.fspath(path), "rb") as file:
        contents = file.read(_native.MODEL_MAX_BYTES + 1)
    try:
        if len(contents) > _native.MODEL_MAX_BYTES:
            raise ValueError("too large for a preset, a profile or a model")
        yield contents
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None
