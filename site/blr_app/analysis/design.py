"""ψ for a data set: the chosen bases on each input, in the units in which the fit is worked."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

import blr_core as blr
from blr_app.data.dataset import Array, Dataset
from blr_app.errors import InputError
from blr_app.runtime import progress
from blr_app.state import State
from blr_app.state.bases import BASES
from blr_app.state.keys import MOST_WEIGHTS

# Beliefs are about the weights of ψ(x) as given, so that ψ of a plot's grid is computed once.
FEATURES = blr.Linear(intercept=False)
_BLOCK = 8192
_LARGEST = 1e90


@dataclass(frozen=True, eq=False)
class _Part:
    """Some columns of Ψ, made from one input. `powers` are x, x², … and can be standardised."""

    column: int
    expand: Callable[[Array], Array]
    terms: tuple[str, ...]
    powers: bool = False


def signature(state: State) -> tuple[object, ...]:
    """Return all that the design depends on, besides the data."""
    keys = ("basis", "degree", "count", "width", "period", "domain", "intercept")
    return *state.pick(keys), standardises(state)


def standardises(state: State) -> bool:
    # A flat prior is the same in any units, so it gets those that lose the fewest digits.
    return state.scale == "standard" or state.flat


def domain(state: State, data: Dataset, column: int) -> tuple[float, float]:
    low, high = state.domain or data.ranges[column]
    return (low, high) if high > low else (low - max(1, abs(low)), high + max(1, abs(high)))


class Design:
    """Working weights multiply `features(x)`; `to_data` turns them into the data's own units."""

    def __init__(self, state: State, data: Dataset) -> None:
        self.data = data
        self.intercept = state.intercept
        self.standardised = standardises(state)
        self.parts = [part for i in range(len(data.inputs)) for part in _parts(state, data, i)]
        names = tuple(term for part in self.parts for term in part.terms)
        self.terms = ("intercept", *names) if state.intercept else names
        self.size = len(self.terms)
        if self.size == 0:
            raise InputError("degree=0 with intercept=0 leaves no weights. Raise either of them.")
        if self.size > MOST_WEIGHTS:
            raise InputError(
                f"This model has {self.size:,} weights, and the limit is {MOST_WEIGHTS}."
                " Use fewer inputs, or a lower degree or count."
            )
        self._blocks = [blr.summarize(FEATURES, np.empty((0, self.size)), np.empty(0))]
        self._recent: dict[int, blr.Summary] = {}

    def features(self, x: Array, raw: bool = False) -> Array:
        """Return Ψ for the rows of x; with `raw`, in the data's own units."""
        blocks = [np.ones((len(x), 1))] if self.intercept else []
        for part in self.parts:
            values = x[:, part.column]
            if part.powers and self.standardised and not raw:
                shift, scale = self.units(part.column)
                values = (values - shift) / scale
            if part.powers and not np.abs(values).max(initial=0) ** len(part.terms) < _LARGEST:
                raise InputError("x is too large for these powers. Lower degree, or rescale x.")
            blocks.append(part.expand(values))
        return np.hstack(blocks)

    def units(self, column: int) -> tuple[float, float]:
        """Return the shift and scale that standardise an input, or y for −1.

        Without an intercept nothing is centred, because centring would bring one in.
        """
        return float(self.data.centres[column]) * self.intercept, float(self.data.sds[column])

    @cached_property
    def to_data(self) -> Array:
        """The upper triangular T for which T @ working weights are weights of the raw ψ."""
        matrix, start = np.eye(self.size), int(self.intercept)
        for part in self.parts:
            if part.powers and self.standardised:
                shift, scale = map(np.float64, self.units(part.column))
                for k in range(1, len(part.terms) + 1):  # ((x − shift)/scale)ᵏ, multiplied out
                    for j in range(0 if self.intercept else k, k + 1):
                        share = math.comb(k, j) * (-shift / scale) ** (k - j) / scale**j
                        matrix[start + j - 1 if j else 0, start + k - 1] = share
            start += len(part.terms)
        if not (np.abs(matrix).max() < 1e150 and np.diag(matrix).min() > 1e-150):
            raise InputError(
                "These powers of x are beyond floating point. Lower degree or rescale x."
            )
        return matrix

    def to_working(self, weights: Array) -> Array:
        return np.asarray(np.linalg.solve(self.to_data, weights)) if self.standardised else weights

    def summary(self, n: int) -> blr.Summary:
        """Return the summary of the first n rows. Running totals keep this quick for any n."""
        if n not in self._recent:
            whole = n // _BLOCK
            for i in range(len(self._blocks), whole + 1):
                progress.report("Fitting", i / (whole + 1))
                self._blocks.append(self._blocks[-1] + self.rows((i - 1) * _BLOCK, i * _BLOCK))
            rest = self.rows(whole * _BLOCK, n)
            self._recent = dict(list(self._recent.items())[-3:])
            self._recent[n] = self._blocks[whole] + rest
        return self._recent[n]

    def rows(self, start: int, stop: int) -> blr.Summary:
        x, y = self.data.x[start:stop], self.data.y[start:stop]
        return blr.summarize(FEATURES, self.features(x), y)


def _parts(state: State, data: Dataset, column: int) -> list[_Part]:
    variable = data.inputs[column]
    if variable.levels:
        codes = np.arange(1, len(variable.levels))
        terms = tuple(f"{variable.name}: {level}" for level in variable.levels[1:])
        return [_Part(column, lambda x: (x[:, None] == codes).astype(float), terms)]
    span = domain(state, data, column)
    names = [name for name in state.basis if name != "polynomial" or state.degree]
    bases = {name: BASES[name].make(state, span) for name in names}
    return [
        _Part(column, basis, tuple(basis.terms([variable.name])), BASES[name].powers)
        for name, basis in bases.items()
    ]
