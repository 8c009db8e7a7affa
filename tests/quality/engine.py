"""Runs libtacet in this process, as a plugin host would, and takes its delay out."""

import ctypes
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from signals import RATE, STEP, Signal

HEADER = Path(__file__).parents[2] / "engine/include/tacet/controls.h"
TOGGLE = 1
Pointer = ctypes.c_void_p


class Setup(ctypes.Structure):
    _fields_ = (
        ("rate_hz", ctypes.c_double),
        ("channels", ctypes.c_uint),
        ("model", Pointer),
        ("seed", ctypes.c_uint64),
        ("cpu", ctypes.c_int),
        ("offline", ctypes.c_bool),
    )


class ValueInfo(ctypes.Structure):
    """The start of TacetValueInfo."""

    _fields_ = (
        ("symbol", ctypes.c_char_p),
        ("texts", ctypes.c_char_p * 3),
        ("kind", ctypes.c_int),
        ("minimum", ctypes.c_float),
        ("maximum", ctypes.c_float),
        ("initial", ctypes.c_float),
        ("choices", ctypes.POINTER(ctypes.c_char_p)),
    )


@dataclass
class Run:
    output: Signal
    meters: dict[str, Signal] = field(default_factory=dict)  # One reading every STEP frames.


def enum_length(name: str) -> int:
    """How many values the header gives an enum, less its closing count."""
    body = HEADER.read_text().partition(f"}} {name};")[0].rpartition("{")[2]
    return len(re.findall(r"^ *TACET_", body, re.MULTILINE)) - 1


class Engine:
    def __init__(
        self, build: Path, weights: Path | None, preset: str | None, settings: list[str]
    ) -> None:
        self.library = ctypes.CDLL(str(build.resolve() / "libtacet.so"))
        self.library.tacet_status_text.restype = ctypes.c_char_p
        self.library.tacet_denoiser_latency.restype = ctypes.c_size_t
        self.library.tacet_denoiser_meter.restype = ctypes.c_float
        self.library.tacet_preset_builtin.restype = ctypes.c_bool
        self.controls = self._symbols(self.library.tacet_control_info, enum_length("TacetControl"))
        self.meters = self._symbols(self.library.tacet_meter_info, enum_length("TacetMeter"))
        self.settings = self._preset(preset) if preset else {}
        self.command = [str(build / "standalone/tacet"), "file", "--quiet"]
        self.command += [f"--preset={preset}"] if preset else []
        for setting in settings:
            name, _, text = setting.partition("=")
            self.settings[name] = self._parse(name, text)
            if not (weights and name == "model"):  # The command takes one or the other.
                self.command += self._flags(name, text)
        self.model = Pointer()
        if weights:
            data = weights.read_bytes()
            size = ctypes.c_size_t(len(data))
            self._check(self.library.tacet_model_parse(data, size, ctypes.byref(self.model)))
            self.command.append(f"--weights={weights}")

    @staticmethod
    def _symbols(describe: Any, count: int) -> list[str]:
        describe.restype = ctypes.POINTER(ValueInfo)
        return [describe(index).contents.symbol.decode() for index in range(count)]

    def _info(self, name: str) -> Any:
        if name not in self.controls:
            raise SystemExit(f"no control is called {name}; try {', '.join(self.controls)}")
        return self.library.tacet_control_info(self.controls.index(name))

    def _parse(self, name: str, text: str) -> float:
        value, error = ctypes.c_float(), ctypes.create_string_buffer(256)
        info = self._info(name)
        if self.library.tacet_value_parse(info, text.encode(), ctypes.byref(value), error):
            raise SystemExit(ctypes.string_at(ctypes.addressof(error) + 4).decode())
        return value.value

    def _flags(self, name: str, text: str) -> list[str]:
        flag = name.replace("_", "-")
        if self._info(name).contents.kind != TOGGLE:
            return [f"--{flag}={text}"]
        return [f"--{flag}" if self.settings[name] else f"--no-{flag}"]

    def _preset(self, name: str) -> dict[str, float]:
        class Preset(ctypes.Structure):
            _fields_ = (
                ("label", ctypes.c_char * 64),
                ("description", ctypes.c_char * 160),
                ("values", ctypes.c_float * len(self.controls)),
            )

        preset = Preset()
        if not self.library.tacet_preset_builtin(name.encode(), ctypes.byref(preset)):
            raise SystemExit(f"no built-in preset is called {name}")
        return dict(zip(self.controls, preset.values, strict=True))

    def model_names(self) -> list[str]:
        info = self._info("model").contents
        return [name.decode() for name in info.choices[: int(info.maximum) + 1]]

    def model_name(self) -> str:
        chosen = self.settings.get("model", self._info("model").contents.initial)
        return self.model_names()[int(chosen)]

    def _check(self, status: int) -> None:
        if status:
            raise SystemExit(self.library.tacet_status_text(status).decode())

    def start(self, budget: float = -1, rate: int = RATE, /, **controls: float) -> "Stream":
        """Makes a denoiser. A negative budget leaves the connections to the controller."""
        handle = Pointer()
        setup = Setup(rate, 1, self.model, offline=True)
        self._check(self.library.tacet_denoiser_new(ctypes.byref(setup), ctypes.byref(handle)))
        self.library.tacet_denoiser_set_budget(handle, ctypes.c_float(budget))
        stream = Stream(self, handle)
        for name, value in (self.settings | controls).items():
            stream.set(name, value)
        return stream

    def clean(self, noisy: Signal, **controls: float) -> Signal:
        return self.start(-1, RATE, **controls).run(noisy).output

    def clean_file(self, noisy: Signal) -> Signal:
        """Runs `tacet file`, which may look ahead."""
        with tempfile.TemporaryDirectory() as folder:
            source, cleaned = f"{folder}/in.wav", f"{folder}/out.wav"
            soundfile.write(source, noisy, RATE, "FLOAT")
            subprocess.run([*self.command, source, cleaned], check=True)
            return np.asarray(soundfile.read(cleaned)[0])


class Stream:
    """One denoiser."""

    def __init__(self, engine: Engine, handle: Pointer) -> None:
        self.engine, self.library, self.handle = engine, engine.library, handle

    def __del__(self) -> None:
        self.library.tacet_denoiser_free(self.handle)

    def set(self, control: str, value: float) -> None:
        index = self.engine.controls.index(control)
        self.library.tacet_denoiser_set(self.handle, index, ctypes.c_float(value))

    def learn(self, noise: Signal) -> "Stream":
        """Keeps a profile of the noise, and nothing else about it."""
        self.set("learn", 1)
        self.run(noise, flush=False)
        self.set("learn", 0)
        self.library.tacet_denoiser_reset(self.handle)
        return self

    def run(self, noisy: Signal, *meters: str, flush: bool = True) -> Run:
        delay = self.library.tacet_denoiser_latency(self.handle) if flush else 0
        samples = np.pad(noisy, (0, delay)).astype(np.float32)
        address, step = samples.ctypes.data, STEP if meters else len(samples)
        indices = [self.engine.meters.index(name) for name in meters]
        readings = []
        for start in range(0, len(samples), step):
            channel = ctypes.byref(Pointer(address + start * samples.itemsize))
            count = ctypes.c_size_t(min(step, len(samples) - start))
            self.library.tacet_denoiser_process(self.handle, channel, channel, count)
            readings.append([self.library.tacet_denoiser_meter(self.handle, i) for i in indices])
        columns = np.array(readings)[: len(noisy) // STEP].T
        return Run(samples[delay:].astype(np.float64), dict(zip(meters, columns, strict=True)))
