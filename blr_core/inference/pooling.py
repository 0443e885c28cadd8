"""A fit's groups by name, and their estimates with no, partial and complete pooling."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from blr_core.arguments import Array
from blr_core.errors import ModelError, nearest, quoted
from blr_core.inference.distributions import Pointwise
from blr_core.inference.engines import group_sd_prior
from blr_core.inference.groups import GroupedPosterior

if TYPE_CHECKING:
    from blr_core.inference.fit import Fit


@dataclass(frozen=True, eq=False, repr=False)
class Effect:
    """How far one group lies above the average group."""

    distribution: Pointwise

    def __repr__(self) -> str:
        return f"{self.mean:.5g} ± {self.sd:.3g}"

    @property
    def mean(self) -> float:
        return float(self.distribution.mean[0])

    @property
    def sd(self) -> float:
        return float(self.distribution.sd[0])

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        low, high = self.distribution.interval(level)
        return float(low[0]), float(high[0])

    def cdf(self, value: float) -> float:
        return float(self.distribution.cdf(value)[0])


@dataclass(frozen=True, eq=False)
class Pooling:
    """The mean of y from each group's own rows, from the model, and from ignoring the groups."""

    none: Pointwise
    partial: Pointwise
    complete: Pointwise


class Groups(Mapping[str, Effect]):
    """Each level's effect. `levels`, `counts` of rows and `effects` list them all, in one order."""

    def __init__(self, fit: Fit) -> None:
        posterior: object = fit.posterior
        if not isinstance(posterior, GroupedPosterior):
            raise ModelError("This model has no groups. Add (1 | group) to its formula.")
        self.posterior: GroupedPosterior = posterior
        self._design, self._fit = fit.design, fit
        self.levels = next(each.levels for each in fit.rows.inputs if each.grouping)
        self.counts, self.prior = posterior.sums.counts[:-1], group_sd_prior(fit)
        self._codes = {level: code for code, level in enumerate(self.levels)}

    def __len__(self) -> int:
        return len(self.levels)

    def __iter__(self) -> Iterator[str]:
        return iter(self.levels)

    def __getitem__(self, level: object) -> Effect:
        if (name := str(level)) not in self._codes:
            raise KeyError(f"There is no group {quoted(name)}. {nearest(name, self.levels)}")
        nothing = np.zeros((1, self._design.size))
        return Effect(self.posterior.curve(nothing, np.array([self._codes[name]])))

    def __repr__(self) -> str:
        shown = [f"{level!r}: {self[level]}" for level in self.levels[:20]]
        return "{" + ", ".join(shown + ["…"] * (len(self) > 20)) + "}"

    @property
    def effects(self) -> Pointwise:
        return self.posterior.effects

    def pooling(self, x: Array | None = None) -> Pooling:
        """Return the three estimates for each group at the average of its own rows.

        Given rows of numbers, as `rows.x` holds them, return the three curves there instead.
        """
        posterior = self.posterior
        psi, codes = posterior.sums.means[:-1, :-1], np.arange(len(self))
        if x is not None and (given := self._fit.groups_at(x)) is not None:
            psi, codes = self._design.features(x), given
        none = posterior.unpooled(psi, codes)
        return Pooling(none, posterior.curve(psi, codes), posterior.pooled.curve(psi))
