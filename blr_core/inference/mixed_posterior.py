"""What the posteriors beyond the conjugate one have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property

import numpy as np

from blr_core.arguments import Array
from blr_core.diagnostics.conflict import against_noise
from blr_core.diagnostics.problems import Collapsed, Disagreement, Undetermined
from blr_core.errors import ModelError
from blr_core.inference.directions import Assumed, Coordinates
from blr_core.inference.mixture import MixedJoint, MixedPointwise
from blr_core.inference.scale import TabulatedScale
from blr_core.inference.summary import Summary
from blr_core.numerics.batched import blocks
from blr_core.numerics.quadrature import Indices, log_sum
from blr_core.numerics.special import log_density

PriorRows = tuple[Array, Array]
"""(rows, target), which state that rows @ w ~ N(target, I) whatever σ is."""


class MixedPosterior(ABC):
    """A posterior of the working weights, with the members of `Belief` that views read.

    `summary` is that of the rows divided by their error bars. `groups` are codes, and count only
    where the model has group effects.
    """

    dof = None

    def __init__(self, summary: Summary, priors: PriorRows, assumed: Assumed) -> None:
        self.summary, self.priors, self.assumed, self.n = summary, priors, assumed, summary.n
        self.coordinates = Coordinates(summary, *priors)

    @cached_property
    def obstacle(self) -> Undetermined | Collapsed | None:
        """Why the posterior is improper, if it is."""
        flat = self.coordinates.flat
        if unmeasured := self.coordinates.unmeasured(self.summary.reduced.rows).shape[1]:
            return Undetermined(self.n, flat, flat - unmeasured)
        if self._tail <= 0:
            return Collapsed("unmeasured")
        return None if self.assumed.avoids_zero else self._collapse()

    def _collapse(self) -> Collapsed | None:
        """Say whether infinite mass gathers at σ = 0, given a prior that allows it."""
        if self.n > self.summary.rank:
            return Collapsed("exact") if self.summary.exact else None
        return None if self.assumed.proper else Collapsed("unmeasured")

    @property
    def proper(self) -> bool:
        return self.obstacle is None

    def _require_proper(self) -> None:
        if self.obstacle:
            raise ModelError(str(self.obstacle))

    @property
    def _tail(self) -> float:
        """The power at which P(σ > s) falls."""
        return self.n - self.coordinates.flat + self.assumed.tail

    @property
    def _heavy(self) -> Array:
        """A weight with no prior spreads as σ does, and has a variance only if σ has one."""
        return self.coordinates.flat_basis[:, : None if self._tail <= 2 else 0]

    @property
    @abstractmethod
    def weights(self) -> MixedJoint:
        """The distribution of w."""

    @property
    @abstractmethod
    def noise(self) -> TabulatedScale:
        """The distribution of σ."""

    @property
    def noise_sd(self) -> float:
        """One typical σ, in the middle of its distribution."""
        return self.noise.median

    @property
    def log_evidence(self) -> float | None:
        """log p(y) for the rows divided by their error bars, if every prior is proper."""
        self._require_proper()
        return self.log_total if self.assumed.proper and not self.coordinates.flat else None

    @property
    @abstractmethod
    def log_total(self) -> float:
        """log p(y), where a flat prior is taken to have the height 1."""

    @property
    def whitened(self) -> Summary:
        """The rows as the fit weighs them, so that their noise is independent with SD σ."""
        return self.summary

    @property
    def squared_error(self) -> float:
        """The sum of the squared residuals about the posterior mean of the curve."""
        return float(self.summary.squared_error(self.weights.mean))

    @property
    def disagreement(self) -> Disagreement | None:
        """Only a posterior that is found by drawing can have any."""
        return None

    def monte_carlo_error(self, rows: Array) -> Array | None:
        """Return the standard error of the mean of each of rows @ w, if draws were used."""
        return None

    @property
    def row_weights(self) -> Array:
        return np.ones(self.n)

    def against_noise(self) -> float | None:
        """Return s/σ if the residuals rule out a known σ, or all that its prior finds likely."""
        summary, (low, high) = self.whitened, (self.assumed.fixed,) * 2
        if self.assumed.prior:
            low, high = self.assumed.prior.interval(0.998)
        if not (low and high and (s := summary.residual_sd)):
            return None
        return against_noise(summary, min(max(s, low), high))

    def curve(self, psi: Array, groups: Indices | None = None) -> MixedPointwise:
        """Return the distribution of the mean of y at each row of features."""
        return self.weights.pointwise(psi)

    def contrast(self, difference: Array, a: Indices | None, b: Indices | None) -> MixedPointwise:
        """Return the difference between two curves, given that of their features and the groups."""
        return self.weights.pointwise(difference)

    @abstractmethod
    def predict(
        self, psi: Array, errors: Array | float | None = None, groups: Indices | None = None
    ) -> MixedPointwise:
        """Return the distribution of a new y, whose noise has the scale σ × errors."""

    @abstractmethod
    def leave_one_out(self, psi: Array, y: Array) -> Array:
        """Return each row's log density given the others, for the rows divided by their errors.

        It is −∞ where the posterior is improper without the row.
        """


def per_point(errors: Array | float | None, count: int) -> Array:
    return np.broadcast_to(1.0 if errors is None else errors, count)


def reweighted(
    weights: MixedJoint, count: int, observed: Callable[[slice], tuple[Array, Array, Array]]
) -> tuple[Array, Indices]:
    """Return leave-one-out log densities by 1/p(yᵢ | rest) = E[1/p(yᵢ | rest, component)].

    `observed` gives each component's residuals, the variances of its fitted values, and those of
    its noise. Also return the rows that move the fit too far for this, and need a fit of their own.
    """
    logs, unevenness = np.empty((2, count))
    shares = weights.shares[weights.used][:, None]
    for rows in blocks(count, weights.shares.size):
        residual, fitted, noise = (
            each[weights.used] for each in np.broadcast_arrays(*observed(rows))
        )
        kept = np.maximum(1 - fitted / noise, 1e-12)
        each = log_density(residual**2 / (kept * noise), 1, None) + np.log(kept / noise) / 2
        logs[rows] = -log_sum(np.log(shares) - each, axis=0)
        ratios = np.exp(np.minimum(logs[rows] - each, 300))
        unevenness[rows] = np.where(kept.min(axis=0) < 1e-8, np.inf, shares[:, 0] @ ratios**2 / 2)
    return logs, worst(unevenness, 40)


def worst(unevenness: Array, most: int) -> Indices:
    """Return the most uneven rows of those above 1: `most` at most, since each costs a fit."""
    rows = np.flatnonzero(unevenness > 1)
    return rows[(-unevenness[rows]).argsort(kind="stable")[:most]]
