"""Questions to a fit beyond its weights: a slope at a case, and the input behind a reading."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from blr_core.arguments import Array, number, numbers, probability
from blr_core.errors import ModelError, listed, nearest, quoted
from blr_core.inference.distributions import Pointwise
from blr_core.model.columns import Data, names_of

if TYPE_CHECKING:
    from blr_core.inference.fit import Fit

# Distances from a place, in ranges of the input, at which a crossing is looked for.
_OUTWARDS = np.geomspace(1e-9, 1e3, 121)


def numeric_input(fit: Fit, column: str | None) -> int:
    """Return the place of an input that is a number. Left out, it must be the only one."""
    names = [v.column for v in fit.rows.inputs if not v.levels]
    if not names:
        raise ModelError("This needs an input that is a number, and the model has none.")
    if column is None and len(names) > 1:
        raise ModelError(f"Say which input is meant, of {listed(names)}.")
    if column not in (None, *names):
        raise ModelError(
            f"{quoted(column or '')} is not a numeric input. {nearest(column or '', names)}"
        )
    return [v.column for v in fit.rows.inputs].index(column or names[0])


def held_case(fit: Fit, along: int, at: Data) -> Array:
    """Return the one case that `at` gives for all the inputs but one."""
    given = {} if at is None else {name: at[name] for name in names_of(at)}
    variable = fit.rows.inputs[along]
    cases = fit.rows.encode(given | {variable.column: variable.from_model(fit.rows.centres[along])})
    if len(cases) > 1:
        raise ModelError(f"at must give one case, and gives {len(cases):,}.")
    fit.regression.refuse_unsupported(cases)
    case: Array = cases[0]
    return case


def slope_at(fit: Fit, x: Array, along: int) -> Pointwise:
    """Return the distribution of the curve's slope at each case, per unit of one input's column."""
    variable = fit.rows.inputs[along]
    steps = [
        b.step for b in fit.design.blocks if b.step and variable.column in b.factor.source.columns
    ]
    step = np.zeros(x.shape[1])
    step[along] = min([fit.rows.sds[along] / 10, *steps]) / 100

    def difference(reach: float) -> Array:
        up, down = x + reach * step, x - reach * step
        rise: Array = fit.design.features(up) - fit.design.features(down)
        return rise / (up - down)[:, [along]]

    rows = (4 * difference(1) - difference(2)) / 3  # Richardson's rule: exact up to quartics.
    if not np.isfinite(rows).all():
        raise ModelError(f"The curve has no slope along {quoted(variable.column)} there.")
    return fit.posterior.weights.pointwise(rows / np.exp(x[:, [along]] * variable.logged))


@dataclass(frozen=True, eq=False)
class Calibration:
    """The values of one input that could lie behind a reading of y, with the others held.

    Values of the input are in its column's own units. The reading is as the model holds y.
    """

    fit: Fit
    reading: float
    along: int
    case: Array

    def __post_init__(self) -> None:
        number("reading", self.reading)

    @property
    def estimate(self) -> float:
        """Where the mean curve meets the reading."""
        return self._own(self._root)

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return the ends of the inputs whose predictive interval holds the reading.

        An end is infinite if the curve is too flat, or too uncertain, to rule anything out there.
        """
        probability("level", level)

        def outside(x: Array) -> Array:
            low, high = self._predict(x).interval(level)
            return np.maximum(low - self.reading, self.reading - high)

        ends = []
        for sign in (-1, 1):
            places = self._defined(self._root + sign * self._width * np.append(0, _OUTWARDS))
            beyond = np.flatnonzero(outside(places) > 0)
            if len(beyond):
                ends.append(_crossing(outside, places[max(beyond[0] - 1, 0)], places[beyond[0]]))
            else:  # The formula may have no value past some place, which is then the end.
                ends.append(sign * math.inf if len(places) > len(_OUTWARDS) else places[-1])
        return self._own(ends[0]), self._own(ends[1])

    def cdf(self, value: ArrayLike) -> Array:
        """Return the probability of this input or less. `interval` gives its quantiles."""
        values = np.atleast_1d(numbers("value", value))
        x = np.log(np.maximum(values, 1e-300)) if self._logged else values
        below = self._predict(x).cdf(self.reading)
        return 1 - below if self._rises else below

    def defined(self, values: Array) -> NDArray[np.bool_]:
        """Tell at which values of the input the formula has a value."""
        return self.fit.design.defined(self._cases(np.log(values) if self._logged else values))

    @cached_property
    def _root(self) -> float:
        low, high = self.fit.rows.ranges[self.along]
        inside = np.linspace(low, high, 401)
        around = np.concatenate(
            [low - self._width * _OUTWARDS[::-1], high + self._width * _OUTWARDS]
        )
        for places in (inside, self._defined(np.sort(np.append(around, inside)))):
            above = self._miss(places) > 0
            turns = np.flatnonzero(above[:-1] != above[1:])
            roots = [_crossing(self._miss, places[i], places[i + 1]) for i in turns[:20]]
            if len(roots) > 1 and places is inside:
                shown = ", ".join(f"{self._own(root):.4g}" for root in roots[:5])
                raise ModelError(
                    f"The curve meets this reading more than once, at {shown}."
                    " Fit only the rows on one side of its turn."
                )
            if roots:
                return min(roots, key=lambda root: abs(root - (low + high) / 2))
        raise ModelError("The curve never reaches this reading.")

    @cached_property
    def _rises(self) -> bool:
        return bool(slope_at(self.fit, self._cases(np.array([self._root])), self.along).mean[0] > 0)

    @property
    def _width(self) -> float:
        low, high = self.fit.rows.ranges[self.along]
        return high - low or 1.0

    @property
    def _logged(self) -> bool:
        return self.fit.rows.inputs[self.along].logged

    def _own(self, x: float) -> float:
        return (math.exp(x) if x < 700 else math.inf) if self._logged else float(x)

    def _cases(self, x: Array) -> Array:
        cases = np.tile(self.case, (len(x), 1))
        cases[:, self.along] = x
        return cases

    def _defined(self, x: Array) -> Array:
        defined: Array = x[self.fit.design.defined(self._cases(x))]
        return defined

    def _predict(self, x: Array) -> Pointwise:
        return self.fit.predict_at(self._cases(x))

    def _miss(self, x: Array) -> Array:
        return self.fit.curve_at(self._cases(x)).mean - self.reading


def _crossing(f: Callable[[Array], Array], start: float, end: float) -> float:
    """Close in on where f changes sign between two places, and then interpolate."""
    for _ in range(4):
        places = np.linspace(start, end, 17)
        values = f(places)
        turn = max(int(((values > 0) != (values[0] > 0)).argmax()), 1)
        start, end = places[turn - 1], places[turn]
    first, second = values[turn - 1], values[turn]
    return float(start if first == second else start + (end - start) * first / (first - second))
