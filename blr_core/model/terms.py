"""The terms of a model, and the columns of Ψ that each of their factors makes.

A new kind of factor is one function and one entry in `KINDS`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from blr_core.arguments import Array
from blr_core.errors import counted, nearest, quoted
from blr_core.model.bases import Basis, Fourier, Gaussian, Polynomial, Sigmoid, Spline
from blr_core.model.columns import Labels, as_labels, label
from blr_core.model.syntax import Expression, in_quotes

Option = float | str


@dataclass(frozen=True)
class Factor:
    """`function(source, options)`. With no function, numbers enter plainly and text by level."""

    source: Expression
    function: str = ""
    options: tuple[tuple[str, Option], ...] = ()

    def __str__(self) -> str:
        if not self.function:
            return self.source.text
        first = KINDS[self.function].options[:1]
        given = [
            ("" if name in first else f"{name}=")
            + (in_quotes(value) if isinstance(value, str) else label(value))
            for name, value in self.options
        ]
        return f"{self.function}({', '.join([self.source.text, *given])})"

    def learn(self, values: Array, levels: tuple[str, ...] = ()) -> Block:
        """Return the factor's columns, given its source's values in the rows to be fitted."""
        options = dict(self.options)
        if levels or self.function == "C":
            if self.function not in ("", "C"):
                self.source.refuse(
                    f"{self} needs numbers, and {quoted(self.source.label)} is text."
                )
            return _groups(self, values, levels, **options)
        return KINDS[self.function or "poly"].learn(self, values, **options)


@dataclass(frozen=True)
class Term:
    """One factor, or the product of several: an interaction."""

    factors: tuple[Factor, ...]

    def __str__(self) -> str:
        return ":".join(map(str, self.factors))


@dataclass(frozen=True, eq=False)
class Block:
    """A factor with what it learnt from the data. `expand` gives a column for each of `names`.

    `powers` says that these are x, x², …, which can be standardised. `levels` are a group's, with
    the reference first. `step` is how closely a plot must sample it, if that may be fine.
    """

    factor: Factor
    names: tuple[str, ...]
    expand: Callable[[Array], Array]
    powers: bool = False
    levels: tuple[str, ...] = ()
    step: float | None = None


def domain(
    values: Array, low: float | None = None, high: float | None = None
) -> tuple[float, float]:
    """Return where a basis lies: as given, or else over the values, and never at one point."""
    low = (float(values.min()) if len(values) else 0.0) if low is None else low
    high = (float(values.max()) if len(values) else 0.0) if high is None else high
    return (low, high) if high != low else (low - max(1, abs(low)), high + max(1, abs(high)))


def _of_basis(factor: Factor, basis: Basis, step: float | None, powers: bool = False) -> Block:
    names = basis.terms([factor.source.label])
    return Block(factor, names, lambda x: basis.design(x[:, None]), powers, step=step)


def _powers(factor: Factor, values: Array, degree: int = 1) -> Block:
    if degree == 1:
        return Block(factor, (factor.source.label,), lambda x: x[:, None], powers=True)
    low, high = domain(values)
    return _of_basis(factor, Polynomial(degree, False), (high - low) / (15 * degree + 1), True)


def _scaled(factor: Factor, values: Array) -> Block:
    if len(values) < 2 or values.min() == values.max():
        factor.source.refuse(f"{factor} needs values that vary.")
    mean, sd = values.mean(), values.std(ddof=1)
    return Block(factor, (f"scale({factor.source.label})",), lambda x: (x[:, None] - mean) / sd)


def _groups(
    factor: Factor, values: Array, levels: tuple[str, ...], reference: Option | None = None
) -> Block:
    found = Labels(values, levels) if levels else as_labels(values)
    places = np.arange(len(levels)) if levels else np.unique(values)
    name, order = factor.source.label, list(range(len(places)))
    if reference is not None:
        if (first := label(reference)) not in found.levels:
            factor.source.refuse(
                f"No row in use has the level {quoted(first)} of {quoted(name)}."
                f" {nearest(first, found.levels)}"
            )
        order.insert(0, order.pop(found.levels.index(first)))
    levels, places = tuple(found.levels[i] for i in order), places[order]
    names = tuple(f"{name}: {level}" for level in levels)
    return Block(factor, names, lambda x: (x[:, None] == places) * 1.0, levels=levels)


def _spline(factor: Factor, values: Array, count: int = 4) -> Block:
    """Knots lie at evenly spaced quantiles, as in R's ns(x, df = count)."""
    distinct, shares = np.unique(values), np.linspace(0, 1, count + 1)
    if len(distinct) <= count:
        factor.source.refuse(
            f"{factor} needs {count + 1} different values, and {quoted(factor.source.label)} has"
            f" {counted(len(distinct), 'value')}. Lower the count."
        )
    knots = np.quantile(values, shares)
    knots = knots if (np.diff(knots) > 0).all() else np.quantile(distinct, shares)
    return _of_basis(factor, Spline(tuple(knots.tolist()), False), np.diff(knots).min() / 6)


def _local(shape: type[Gaussian | Sigmoid]) -> Callable[..., Block]:
    def learn(
        factor: Factor, values: Array, count: int = 9, width: float | None = None, **ends: float
    ) -> Block:
        low, high = domain(values, **ends)
        if low > high:
            factor.source.refuse(f"{factor} needs low below high.")
        basis = shape(count, (low, high), width, intercept=False)
        return _of_basis(factor, basis, (width or (high - low) / count) / 8)

    return learn


def _fourier(factor: Factor, values: Array, count: int = 1, period: float | None = None) -> Block:
    low, high = domain(values)
    period = period or high - low
    return _of_basis(factor, Fourier(count, period, intercept=False), period / count / 10)


class Kind(NamedTuple):
    """`learn` takes the factor, its source's values, and those of `options` that were given."""

    learn: Callable[..., Block]
    options: tuple[str, ...] = ()


KINDS = {
    "C": Kind(_groups, ("reference",)),
    "poly": Kind(_powers, ("degree",)),
    "scale": Kind(_scaled),
    "spline": Kind(_spline, ("count",)),
    "bumps": Kind(_local(Gaussian), ("count", "width", "low", "high")),
    "steps": Kind(_local(Sigmoid), ("count", "width", "low", "high")),
    "fourier": Kind(_fourier, ("count", "period")),
}

# What each option may be: a description, a test, and its type.
OPTIONS: dict[str, tuple[str, Callable[[Any], bool], type]] = {
    "degree": ("a whole number from 1 to 30", lambda v: v in range(1, 31), int),
    "count": ("a whole number from 1 to 250", lambda v: v in range(1, 251), int),
    **dict.fromkeys(("width", "period"), ("a number above 0", lambda v: 1e-50 < v < 1e50, float)),
    **dict.fromkeys(("low", "high"), ("a number", lambda v: abs(v) <= 1e50, float)),
}
