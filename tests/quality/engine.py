"""Runs libtacet in this process, as a plugin host would, and takes its delay out."""

import ctypes
import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from signals import RATE, STEP, Signal

CONTROL_COUNT = 12
METER_COUNT = 7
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


@dataclass
class Run:
    output: Signal
    meters: dict[str, Signal] = field(default_factory=dict)  # One reading every STEP frames.


class Engine:
    def __init__(self, build: Path, weights: Path | None, settings: list[str]) -> None:
        self.library = ctypes.CDLL(str(build.resolve() / "libtacet.so"))
        self.library.tacet_status_text.restype = ctypes.c_char_p
        self.library.tacet_denoiser_latency.restype = ctypes.c_size_t
        self.library.tacet_denoiser_meter.restype = ctypes.c_float
        self.controls = self._symbols(self.library.tacet_control_info, CONTROL_COUNT)
        self.meters = self._symbols(self.library.tacet_meter_info, METER_COUNT)
        self.settings = dict(itertools.starmap(self._parse, (s.split("=", 1) for s in settings)))
        self.model = Pointer()
        if weights:
            data = weights.read_bytes()
            size = ctypes.c_size_t(len(data))
            self._check(self.library.tacet_model_parse(data, size, ctypes.byref(self.model)))

    @staticmethod
    def _symbols(describe: Callable[[int], object], count: int) -> list[str]:
        describe.restype = ctypes.POINTER(ctypes.c_char_p)  # type: ignore[attr-defined]
        return [describe(index)[0].decode() for index in range(count)]  # type: ignore[index]

    def _parse(self, name: str, text: str) -> tuple[str, float]:
        info = self.library.tacet_control_info(self.controls.index(name))
        value, error = ctypes.c_float(), ctypes.create_string_buffer(256)
        if self.library.tacet_value_parse(info, text.encode(), ctypes.byref(value), error):
            raise SystemExit(ctypes.string_at(ctypes.addressof(error) + 4).decode())
        return name, value.value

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

    def clean(self, noisy: Signal) -> Signal:
        return self.start().run(noisy).output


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
