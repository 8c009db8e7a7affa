"""What a check is given, and how it reports."""

import itertools
import math
from argparse import Namespace
from collections.abc import Iterable
from functools import cached_property
from typing import SupportsFloat, TypeVar

from signals import Files, Mixture, Signal, files_in, noises_in, paired_mixtures, short_mixtures

from engine import Engine

Item = TypeVar("Item")


class Context:
    def __init__(self, args: Namespace) -> None:
        self.args = args
        self.missed = 0

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.args.build, self.args.weights, self.args.preset, self.args.set)

    @property
    def model(self) -> str:
        """The model whose goals apply. With --weights, `--set model=NAME` only chooses these."""
        return self.engine.model_name()

    def goal(self, **by_model: float) -> float | None:
        return by_model.get(self.model)

    def files(self, name: str) -> Files:
        if getattr(self.args, name) is None:
            raise SystemExit(f"this check needs --{name}")
        return files_in(*getattr(self.args, name))

    def some(self, items: Iterable[Item]) -> list[Item]:
        """Thins the material out as --every asks."""
        return list(itertools.islice(items, 0, None, self.args.every))

    def noises(self) -> dict[str, Signal]:
        return noises_in(self.files("noise"))

    def steady_noises(self) -> dict[str, Signal]:
        return {name: self.noise(name) for name in (*self.args.steady, "hiss", "hum")}

    def noise(self, name: str) -> Signal:
        if name not in self.noises():
            raise SystemExit(f"--noise has no recording called {name}")
        return self.noises()[name]

    def mixtures(self) -> list[Mixture]:
        if self.args.pairs:
            return self.some(paired_mixtures(*self.args.pairs))
        return self.some(short_mixtures(self.files("speech"), self.files("noise")))

    def report(
        self, name: str, value: SupportsFloat, low: float | None = None, high: float | None = None
    ) -> None:
        """Prints a figure, with its goal if it has one. NaN, for nothing measured, is a miss."""
        figure = float(value)
        bounds = [f"at least {low:g}"] if low is not None else []
        bounds += [f"at most {high:g}"] if high is not None else []
        met = (-math.inf if low is None else low) <= figure <= (math.inf if high is None else high)
        self.missed += not met
        outcome = f"  {'ok' if met else 'MISSED':6}  {', '.join(bounds)}"
        print(f"  {name:62} {figure:8.3f}{outcome if bounds or not met else ''}", flush=True)
