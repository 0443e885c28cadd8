"""One calculation by hand, which may round on the way and may make mistakes.

The stages in mistakes/ say what can go wrong in each. A careful attempt at a stage finds out
which earlier stages it rests on, and which mistakes and roundings are open to it.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from blr_app.data.dataset import Array
from blr_app.teaching.problem import Problem

Way = Callable[[], Any]
Ways = Mapping[str, Way]
"""Wrong ways to a value, each under the words that describe it."""


@dataclass(frozen=True, eq=False)
class Stage:
    """A value that a student writes down. `recipe` says how, in words or symbols."""

    name: str
    symbol: str
    recipe: Callable[[Problem], str]
    compute: Callable[["Attempt"], Any]


def present(given: Array | None) -> Array:
    """Return a part of the problem that a stage cannot do without."""
    if given is None:
        raise ValueError("This problem has no such stage.")
    return given


def stage(
    symbol: str, recipe: str | Callable[[Problem], str]
) -> Callable[[Callable[["Attempt"], Any]], Stage]:
    words = recipe if callable(recipe) else lambda problem: recipe
    return lambda compute: Stage(compute.__name__, symbol, words, compute)


class Mistake(NamedTuple):
    """`stage` is None for a mistake that is made wherever it can be."""

    text: str
    stage: Stage | None


Change = tuple[str, Stage | None] | str
"""A mistake, or the name of a number that is rounded."""


class Offer(NamedTuple):
    """Whether a mistake is a common one, and how many stages before the last it is made."""

    common: bool
    depth: int


class Rounding(NamedTuple):
    digits: int
    significant: bool

    def __call__(self, value: Any) -> Any:
        if not self.significant:
            return np.round(value, self.digits)
        rounded = [float(f"{each:.{self.digits}g}") for each in np.ravel(value)]
        return np.reshape(rounded, np.shape(value))


@dataclass(eq=False)
class Attempt:
    """`rounds` names the values that are rounded, and `taken` has stages to take as they are."""

    given: Problem
    mistakes: Collection[Mistake] = ()
    rounds: Mapping[str, Rounding] = field(default_factory=dict)
    taken: dict[Stage, Array] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.offered: dict[Mistake, Offer] = {}
        self.written: dict[str, Any] = {}
        self.needs: dict[Stage, list[Stage]] = {}
        self._open: list[Stage] = []
        self._first_hand = len(self.mistakes) <= 1 and not self.rounds and not self.taken
        self._open_to: defaultdict[Stage, set[Change]] = defaultdict(set)

    def untouched_by(self, changes: Collection[Change]) -> dict[Stage, Array]:
        """Return the stages that would stay as they are with these mistakes or roundings too.

        Only an attempt with one mistake at most, and no stage taken as it is, can tell.
        """
        return {s: v for s, v in self.taken.items() if self._open_to[s].isdisjoint(changes)}

    def result(self, stage: Stage) -> Array:
        """Return a stage's value, or NaN where the mistakes leave it without one."""
        try:
            with np.errstate(all="ignore"):
                return self(stage)
        except ValueError:  # A matrix has no inverse, two shapes do not fit, or a given is lacking.
            self._open.clear()
            return np.array(np.nan)

    def __call__(self, stage: Stage) -> Array:
        if self._open and stage not in (needs := self.needs[self._open[-1]]):
            needs.append(stage)
        if stage not in self.taken:
            self.needs[stage] = []
            self._open.append(stage)
            value = np.asarray(stage.compute(self), dtype=float)
            self.taken[stage] = self.write("", value) if self._open[1:] else value
            self._open.pop()
        if self._first_hand and self._open:
            self._open_to[self._open[-1]] |= self._open_to[stage]
        return self.taken[stage]

    def write(self, name: str, value: Any) -> Any:
        """Write down a number on the way, which is where rounding can come in."""
        name = f"{self._open[-1].name} {name}"
        self.written[name] = value
        if self._first_hand:
            self._open_to[self._open[-1]].add(name)
        return self.rounds[name](value) if name in self.rounds else value

    def either(
        self, right: Any, common: Ways, rare: Ways | None = None, *, throughout: bool = False
    ) -> Any:
        """Return `right`, unless this attempt makes one of these mistakes."""
        place = None if throughout else self._open[-1]
        if self._first_hand:
            self._open_to[self._open[-1]].update((text, place) for text in (*common, *(rare or ())))
        for ways in (common, rare or {}):
            if not self.mistakes:
                offer = Offer(ways is common, len(self._open) - 1)
                for mistake in (Mistake(text, place) for text in ways):
                    self.offered[mistake] = min(offer, self.offered.get(mistake, offer))
            for text, where in self.mistakes:
                if where is place and text in ways:
                    return ways[text]()
        return right
