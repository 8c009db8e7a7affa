"""What a check is given, and how it reports."""

import itertools
import math
from argparse import Namespace
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from signals import Mixture, Signal, noises_in, paired_mixtures, short_mixtures

from engine import Engine

Item = TypeVar("Item")


class Context:
    def __init__(self, args: Namespace) -> None:
        self.args = args
        self.missed = 0

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.args.build, self.args.weights, self.args.set)

    def folder(self, name: str) -> Path:
        if getattr(self.args, name) is None:
            raise SystemExit(f"this check needs --{name}")
        return Path(getattr(self.args, name))

    def some(self, items: Iterable[Item]) -> list[Item]:
        """Thins the material out as --every asks."""
        return list(itertools.islice(items, 0, None, self.args.every))

    def noises(self) -> dict[str, Signal]:
        return noises_in(self.folder("noise"))

    def steady_noises(self) -> dict[str, Signal]:
        return {name: self.noises()[name] for name in (*self.args.steady, "hiss", "hum")}

    def mixtures(self) -> list[Mixture]:
        if self.args.pairs:
            return self.some(paired_mixtures(*self.args.pairs))
        return self.some(short_mixtures(self.folder("speech"), self.folder("noise")))

    def report(
        self, name: str, value: float, low: float = -math.inf, high: float = math.inf
    ) -> None:
        """Prints a figure, with its goal if it has one."""
        goal = ""
        if math.isfinite(low) or math.isfinite(high):
            bounds = [f"at least {low:g}"] * math.isfinite(low) + [
                f"at most {high:g}"
            ] * math.isfinite(high)
            met = low <= value <= high
            self.missed += not met
            goal = f"  {'ok' if met else 'MISSED':6}  {', '.join(bounds)}"
        print(f"  {name:58} {value:8.3f}{goal}", flush=True)
