"""The values that a stage takes with rounding on the way, or with one mistake or two."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from blr_app.data.dataset import Array
from blr_app.teaching.answers import Answer
from blr_app.teaching.attempt import Attempt, Mistake, Rounding, Stage
from blr_app.teaching.problem import Problem

# Five significant digits are what the page's own working shows.
_FINE = [Rounding(digits, significant) for significant in (False, True) for digits in (3, 4, 5)]
_ROUGH = [Rounding(2, False), Rounding(2, True)]
_MOST_WEIGHTS = 30
_MOST_WEIGHTS_BY_HAND = 4


class Outcome(NamedTuple):
    value: Array
    mistakes: tuple[Mistake, ...]
    route: Stage
    common: bool
    depth: int


class Search:
    """Only routes by which a careful attempt reaches the right value are searched."""

    def __init__(self, given: Problem, routes: Sequence[Stage], right: Array) -> None:
        self.given, self.right = given, right
        self.pairs = cache(self._pairs)
        self._with_one = cache(lambda route, mistake: Attempt(given, [mistake]))
        self._careful = {route: Attempt(given) for route in routes if given.size <= _MOST_WEIGHTS}
        self._careful = {
            route: attempt
            for route, attempt in self._careful.items()
            if same(attempt.result(route), right, 1e-6)
        }

    def rounded(self, *, roughly: bool) -> list[Array]:
        """Return what the right method gives when some of the values on the way are rounded."""
        return [
            Attempt(self.given, (), rounds, careful.untouched_by(rounds)).result(route)
            for route, careful in self._careful.items()
            for rounding in (_ROUGH if roughly else _FINE)
            for names in _choices(_changed_by(rounding, careful), 1 if roughly else 2)
            for rounds in [dict.fromkeys(names, rounding)]
        ]

    @cached_property
    def singles(self) -> list[Outcome]:
        """What each mistake gives, of those that make a difference here."""
        outcomes = (
            Outcome(self._with_one(route, mistake).result(route), (mistake,), route, *offer)
            for route, careful in self._careful.items()
            for mistake, offer in careful.offered.items()
        )
        return [
            each
            for each in outcomes
            if np.isfinite(each.value).all() and not same(each.value, self.right, 1e-6)
        ]

    def rounded_singles(self) -> list[Outcome]:
        return [
            each._replace(value=Attempt(self.given, each.mistakes, rounds).result(each.route))
            for each in self._by_hand
            for rounding in (Rounding(3, False), Rounding(3, True), Rounding(4, False))
            for rounds in [dict.fromkeys(self._careful[each.route].written, rounding)]
        ]

    def _pairs(self, common: int) -> list[Outcome]:
        """What two mistakes give, of which so many are common ones."""
        return [
            Outcome(self._with_two(first.route, *both), both, first.route, False, depth)
            for first, second in combinations(self._by_hand, 2)
            if first.route is second.route and first.common + second.common == common
            for both, depth in [(first.mistakes + second.mistakes, first.depth + second.depth)]
        ]

    def _with_two(self, route: Stage, first: Mistake, second: Mistake) -> Array:
        """Work out again only the stages in which the two mistakes meet."""
        taken = self._with_one(route, first).untouched_by([second])
        taken |= self._with_one(route, second).untouched_by([first])
        return Attempt(self.given, (first, second), taken=taken).result(route)

    @property
    def _by_hand(self) -> list[Outcome]:
        return self.singles if self.given.size <= _MOST_WEIGHTS_BY_HAND else []


def same(first: Array, second: Array, share: float) -> bool:
    return first.size == second.size and bool(
        (abs(first.ravel() - second.ravel()) <= share * abs(second).max() + 1e-13).all()
    )


def chance(answer: Answer, right: Array, values: Sequence[Array], share: float) -> float:
    """Estimate how likely an unrelated answer, as precise as this, is to fit one of the values.

    Entries that are right tell nothing, and a simple fraction is only as telling as it is rare.
    """
    telling = ~answer.close(right, share) if right.size == answer.values.size else slice(None)
    typed, first = np.unique(answer.values[telling], return_index=True)
    blur = np.maximum.reduce([answer.slack[telling][first], share * abs(typed), _grain(typed)])
    alike = (v.ravel()[telling][first] for v in values if v.size == answer.values.size)
    distinct = {v.round(9).tobytes(): v for v in alike}.values()

    def within(width: float, spared: int) -> float:
        reach = np.maximum(width * abs(typed), 1e-300)
        near = sum(bool((abs(v - typed) <= reach + blur).all()) for v in distinct)
        return (near - spared) * float(np.minimum(blur / reach, 1).prod())

    crowd = within(0.05, 1) if typed.size == 1 else 0  # Single numbers bunch near the right one.
    return max(within(0.5, 0), crowd)


def _grain(values: Array) -> Array:
    """Half the gap between a fraction p/q and others as simple, or 0 if it is no such fraction."""
    q = np.arange(1.0, 101)
    multiples = np.outer(values, q)
    return np.asarray(
        np.where(abs(multiples - multiples.round()) < 1e-10, 0.5 / q**2, 0).max(axis=1)
    )


def _changed_by(rounding: Rounding, careful: Attempt) -> list[str]:
    written = careful.written.items()
    return [name for name, v in written if not same(np.asarray(rounding(v)), np.asarray(v), 1e-12)]


def _choices(names: Sequence[str], most: int) -> Iterator[Sequence[str]]:
    for count in range(1, most + 1):
        yield from combinations(names, count)
    yield names
    # The inverse is rounded once it is found, and so is all that follows, but not its parts.
    yield [name for name in names if not name.endswith(("determinant", "factor"))]
