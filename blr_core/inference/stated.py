"""Priors as people state them: normal ones that do not depend on σ, and any prior on σ.

p(w | y) = ∫ p(w | σ, y) p(σ | y) dσ,  on a grid in log σ.
"""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.directions import Directions
from blr_core.inference.mixed_posterior import MixedPosterior, per_point, reweighted
from blr_core.inference.mixture import MixedJoint, MixedPointwise
from blr_core.inference.scale import TabulatedScale, gridded_scale, known_scale
from blr_core.inference.summary import summarize
from blr_core.numerics.quadrature import Grid, Indices


class StatedPosterior(MixedPosterior):
    """It is made from the rows' summary alone, so its cost does not depend on N."""

    @cached_property
    def directions(self) -> Directions:
        self._require_proper()
        rows, target, leftover, _ = self.summary.reduced
        last = np.append(np.zeros(self.summary.size), math.sqrt(leftover))
        factor = np.vstack([np.column_stack([rows, target]), last])
        return Directions(self.coordinates, self.coordinates.of(factor)[None], self.n)

    @cached_property
    def _grid(self) -> Grid:
        return self.directions.noise_grid(self.assumed, self.n <= self.summary.rank)

    @cached_property
    def nodes(self) -> tuple[Array, Array]:
        """The values of σ that are mixed over, and their shares, each with shape (1, G)."""
        if self.assumed.fixed:
            return np.array([[self.assumed.fixed]]), np.ones((1, 1))
        logs, shares = self._grid.rule(2 if self._tail > 2 else 0, fewest=2)
        return np.exp(logs), shares

    @cached_property
    def weights(self) -> MixedJoint:
        sds, shares = self.nodes
        return self.directions.mixed(shares, sds, self._heavy)

    @cached_property
    def noise(self) -> TabulatedScale:
        if self.assumed.fixed:
            return known_scale(self.assumed.fixed)
        return gridded_scale(self._grid, self._tail, self.assumed.support)

    @property
    def log_total(self) -> float:
        if not self.assumed.fixed:
            return float(self._grid.log_totals[0])
        first = np.zeros(1, np.intp)
        return float(self.directions.log_likelihood(first, np.log(self.nodes[0]))[0, 0])

    def predict(
        self, psi: Array, errors: Array | float | None = None, groups: Indices | None = None
    ) -> MixedPointwise:
        weights, bars, sds = self.weights, per_point(errors, len(psi)), self.nodes[0][..., None]

        def moments(points: slice) -> tuple[Array, Array]:
            means, variances = weights.moments(psi[points])
            return means, variances + (sds * bars[points]) ** 2

        return weights.mixed(moments, np.full(len(psi), self._tail <= 2))

    def leave_one_out(self, psi: Array, y: Array) -> Array:
        def observed(rows: slice) -> tuple[Array, Array, Array]:
            means, variances = self.weights.moments(psi[rows])
            return y[rows] - means, variances, self.nodes[0][..., None] ** 2

        logs, fragile = reweighted(self.weights, len(y), observed)
        if len(fragile):
            basis = self.summary.basis
            rest = summarize(basis, np.delete(psi, fragile, axis=0), np.delete(y, fragile))
            for row in fragile:
                others = fragile[fragile != row]
                summary = rest + summarize(basis, psi[others], y[others])
                without = StatedPosterior(summary, self.priors, self.assumed)
                logs[row] = self.log_total - without.log_total if without.proper else -np.inf
        return logs
