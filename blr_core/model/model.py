"""A model: everything that is assumed, as one value. Equal models give equal fits."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from blr_core.model.formula import Formula
from blr_core.model.noise import BestNoise, KnownNoise, Noise, UnknownNoise
from blr_core.model.priors import Conjugate, Normal
from blr_core.model.rows import Selection
from blr_core.model.syntax import Expression


class Coding(NamedTuple):
    """All that the columns of Ψ depend on, besides the rows.

    Redundant columns are set aside, but for those with `stated` priors. None means that all have.
    """

    formula: Formula
    standardised: bool
    stated: tuple[str, ...] | None


@dataclass(frozen=True)
class Model:
    """Weights have the `conjugate` prior, or else `priors` by name with the rest flat.

    `noise` is a conjugate kind, or a prior on σ. With `errors`, a column of error bars, σ is the
    factor by which they are out. `without` lists rows to leave out, by their places from 0.
    """

    formula: Formula
    where: Expression | None = None
    errors: str | None = None
    without: tuple[int, ...] = ()
    conjugate: Conjugate = field(default_factory=Conjugate)
    priors: tuple[tuple[str, Normal], ...] = ()
    noise: Noise | BestNoise | Any = field(default_factory=UnknownNoise)
    tails: float | None = None
    group_sd: Any = None
    seed: int = 0

    @cached_property
    def selection(self) -> Selection:
        """All that the rows depend on."""
        factors = (*self.formula.columns, *self.formula.factors)
        return Selection(
            self.formula.target,
            tuple(dict.fromkeys(factor.source for factor in factors)),
            tuple(dict.fromkeys(factor.source for factor in factors if factor.function != "C")),
            self.formula.group,
            self.where,
            self.errors,
            self.without,
        )

    @cached_property
    def coding(self) -> Coding:
        # A flat prior is the same in any units, so it gets those that lose the fewest digits.
        flat = self.conjugate.flat
        stated = tuple(name for name, _ in self.priors) if flat else None
        return Coding(self.formula, flat or self.conjugate.standard, stated)

    @property
    def is_conjugate(self) -> bool:
        """Whether the posterior is one normal or Student-t, and not a mixture of them."""
        simple = isinstance(self.noise, KnownNoise | UnknownNoise | BestNoise)
        return simple and not (self.priors or self.tails or self.formula.group)
