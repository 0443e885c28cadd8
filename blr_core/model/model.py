"""A model: everything that is assumed, as one value. Equal models give equal fits."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from blr_core.arguments import number, positive, whole
from blr_core.errors import ModelError
from blr_core.model.formula import Formula
from blr_core.model.noise import BestNoise, KnownNoise, Noise, UnknownNoise
from blr_core.model.priors import Conjugate, Normal
from blr_core.model.rows import Selection
from blr_core.model.syntax import Expression

if TYPE_CHECKING:
    from blr_core.model.scale_priors import ScalePrior

DRAWS = 2000


class Coding(NamedTuple):
    """All that the columns of Ψ depend on, besides the rows.

    A redundant column is set aside unless `stated` names a prior for it. `stated` is None under
    a conjugate prior that is not flat, which keeps every column.
    """

    formula: Formula
    standardised: bool
    stated: tuple[str, ...] | None


@dataclass(frozen=True)
class Model:
    """Weights have the `conjugate` prior, or else `priors` by name with the rest flat.

    `noise` is a conjugate kind, or a prior on σ. With `errors`, a column of error bars, σ is the
    factor by which they are out. `without` lists rows to leave out, by their places from 0.
    `tails` are the degrees of freedom of Student-t noise, which alone uses `draws` and `seed`.
    `group_sd` is a prior or a fixed value, and counts only if the formula has a group.
    """

    formula: Formula
    where: Expression | None = None
    errors: str | None = None
    without: tuple[int, ...] = ()
    conjugate: Conjugate = field(default_factory=Conjugate)
    priors: tuple[tuple[str, Normal], ...] = ()
    noise: Noise | BestNoise | ScalePrior = field(default_factory=UnknownNoise)
    tails: float | None = None
    group_sd: ScalePrior | float | None = None
    draws: int = DRAWS
    seed: int = 0

    def __post_init__(self) -> None:
        whole("draws", self.draws, least=100, most=100_000)
        whole("seed", self.seed)
        if self.tails is not None and not 1 <= number("tails", self.tails) <= 1000:
            raise ModelError(
                "tails is the degrees of freedom of the noise, from 1 to 1,000, and is"
                f" {self.tails:g}. A usual choice is 4."
            )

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
        return simple and self.plain_noise and not self.priors

    @property
    def noise_dof(self) -> float | None:
        """The degrees of freedom of a conjugate prior on σ, if that is what σ has."""
        return self.noise.dof if isinstance(self.noise, UnknownNoise | BestNoise) else None

    @property
    def plain_noise(self) -> bool:
        """Whether the rows' departures from the curve are independent and normal."""
        return self.tails is None and not self.formula.group

    def widened(self, factor: float) -> Model:
        """Return the model with every stated prior this many times as wide."""
        from blr_core.model.scale_priors import ScalePrior

        factor, given = positive("factor", factor), self.conjugate
        sd = given.sd if isinstance(given.sd, str) else tuple(factor * each for each in given.sd)
        cov = given.cov and tuple(factor**2 * each for each in given.cov)
        noise, spread = self.noise, self.group_sd
        return replace(
            self,
            conjugate=replace(given, sd=sd, cov=cov),
            priors=tuple((name, Normal(p.mean, factor * p.sd)) for name, p in self.priors),
            noise=noise.widened(factor) if isinstance(noise, ScalePrior) else noise,
            group_sd=spread.widened(factor) if isinstance(spread, ScalePrior) else spread,
        )
