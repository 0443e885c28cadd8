"""Group effects: y = wᵀψ + u[group] + noise, where each u ~ N(0, τ²).

The effects are integrated out through the groups' sums, so no matrix grows with their number.
Given w, σ and ρ = τ/σ, a group of size n keeps the share κ = ρ²n/(1 + ρ²n) of its mean residual.
"""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from blr_core.arguments import Array
from blr_core.diagnostics.problems import Collapsed
from blr_core.inference.directions import Assumed
from blr_core.inference.distributions import Pointwise
from blr_core.inference.group_grid import GroupGrid
from blr_core.inference.group_sums import GroupSums
from blr_core.inference.mixed_posterior import MixedPosterior, PriorRows, per_point, reweighted
from blr_core.inference.mixture import MixedJoint, MixedPointwise
from blr_core.inference.scale import TabulatedScale, known_scale
from blr_core.inference.stated import StatedPosterior
from blr_core.inference.summary import Summary, summarize
from blr_core.numerics.quadrature import Indices
from blr_core.numerics.triangular import column_norms, squares, triangle

MOST_GROUPS = 10_000


class GroupedPosterior(MixedPosterior):
    """`weights` are those of the other terms. In `groups`, −1 is a group that has not been seen."""

    def __init__(
        self, summary: Summary, priors: PriorRows, noise: Assumed, sums: GroupSums, spread: Assumed
    ) -> None:
        super().__init__(summary, priors, noise)
        self.sums, self.spread = sums, spread

    @cached_property
    def pooled(self) -> StatedPosterior:
        """The posterior under complete pooling, where τ = 0."""
        return StatedPosterior(self.summary, self.priors, self.assumed)

    def _collapse(self) -> Collapsed | None:
        if self.spread.fixed == 0:
            return super()._collapse()
        if self.sums.spare:
            rounding = 1e-14 * self.summary.y_scale * math.sqrt(self.n)
            exact = self.sums.within.exact or self.sums.within.reduced.leftover <= rounding**2
            return Collapsed("exact") if exact else None
        if not self.assumed.proper:
            return Collapsed("ungrouped")
        return None if self.spread.avoids_zero else super()._collapse()

    @cached_property
    def _between(self) -> Array:
        """The directions with no prior that only the differences between groups can measure."""
        return self.coordinates.unmeasured(self.sums.within.reduced.rows)

    @property
    def _group_tail(self) -> float:
        spare = min(self.sums.occupied - self._between.shape[1], self._tail)
        return spare + self.spread.tail

    @cached_property
    def _grid(self) -> GroupGrid:
        self._require_proper()
        tails = self._tail, self._group_tail
        return GroupGrid(self.sums, self.coordinates, self.assumed, self.spread, tails)

    @cached_property
    def _nodes(self) -> tuple[MixedJoint, Array, Array]:
        """The weights, and each component's ρ² and σ², shaped to broadcast against points."""
        if self.spread.fixed == 0:
            return self.pooled.weights, np.zeros((1, 1, 1)), self.pooled.nodes[0][..., None] ** 2
        directions, ratios, sds, shares = self._grid.nodes()
        # Corners of the grid that hold neither mass nor variance would only slow every band.
        sizes = np.maximum(sds, sds * ratios[:, None] * math.sqrt(self.sums.sizes.max())) ** 2
        finite = min(self._tail, self._group_tail) > 2
        reach = np.maximum(sizes / np.vdot(shares, sizes), 1) if finite else 1
        shares = np.where(shares * reach > 1e-8, shares, 0)
        heavy = np.hstack([self._heavy, self._between[:, : None if self._group_tail <= 2 else 0]])
        weights = directions.mixed(shares / shares.sum(), sds, heavy)
        return weights, ratios[:, None, None] ** 2, sds[..., None] ** 2

    @property
    def weights(self) -> MixedJoint:
        return self._nodes[0]

    @cached_property
    def noise(self) -> TabulatedScale:
        return self.pooled.noise if self.spread.fixed == 0 else self._grid.scale(of_groups=False)

    @cached_property
    def _typical(self) -> tuple[float, float]:
        """The geometric means of ρ and σ, which need neither's table."""
        weights, ratios, variances = self._nodes
        ratio, sd = (
            math.exp((weights.shares * np.log(each[..., 0] + 1e-300)).sum() / 2)
            for each in (ratios, variances)
        )
        return ratio, self.assumed.fixed or sd

    @property
    def noise_sd(self) -> float:
        return self._typical[1]

    @cached_property
    def group_sd(self) -> TabulatedScale:
        """The distribution of τ."""
        return known_scale(0.0) if self.spread.fixed == 0 else self._grid.scale(of_groups=True)

    @property
    def log_total(self) -> float:
        return self.pooled.log_total if self.spread.fixed == 0 else self._grid.log_total

    @cached_property
    def whitened(self) -> Summary:
        ratio = np.array([self._typical[0]])
        factor = triangle(self.sums.row_scales(ratio).T * self.sums.rows)
        return Summary(self.summary.basis, self.summary.inputs, self.n, factor[: self.n])

    def _effects(self, sizes: Array, means: Array) -> tuple[Array, Array, Array]:
        """Return (rows, shift, variance): given w, u ~ N(shift + rows @ w, variance)."""
        _, ratios, variances = self._nodes
        doubt = ratios / (1 + ratios * sizes)
        kept = doubt * sizes
        return -kept.swapaxes(1, 2) * means[:, :-1], kept * means[:, -1], doubt * variances

    def _with_effects(
        self, psi: Array, signed: list[tuple[Array, Indices]], errors: Array | None = None
    ) -> MixedPointwise:
        """Return psi @ w, plus each sign times the effect of its group, plus any noise."""
        weights, _, noise = self._nodes

        def moments(points: slice) -> tuple[Array, Array]:
            rows, shift = psi[points], np.zeros(1)
            extra = np.zeros(1) if errors is None else noise * errors[points] ** 2
            for signs, groups in signed:
                chosen, sign = groups[points], signs[points]
                own = self._effects(self.sums.sizes[chosen], self.sums.means[chosen])
                rows = rows + sign[:, None] * own[0]
                shift, extra = shift + sign * own[1], extra + sign**2 * own[2]
            means, variances = weights.moments(rows)
            return means + shift, variances + extra

        # As τ grows, a group's own mean takes over, and only the rest of a row can be unbounded.
        unbounded = np.full(len(psi), errors is not None and self._tail <= 2)
        if self._tail <= 2:
            unbounded |= weights.unbounded(psi)
        if self._group_tail <= 2:
            rest = psi - sum(s[:, None] * self.sums.means[groups, :-1] for s, groups in signed)
            unbounded |= (np.abs(rest @ self._between) > 1e-9 * self._between_size).any(axis=1)
            for signs, groups in signed:
                unbounded |= (signs != 0) & (self.sums.counts[groups] == 0)
        return weights.mixed(moments, unbounded)

    @property
    def _between_size(self) -> Array:
        size: Array = np.abs(self.sums.means[:, :-1] @ self._between).max(axis=0)
        return size

    @cached_property
    def effects(self) -> MixedPointwise:
        """Each group's u: how far it lies above the curve of the average group."""
        count = len(self.sums.sizes) - 1
        return self.curve(np.zeros((count, self.summary.size)), np.arange(count))

    @cached_property
    def squared_error(self) -> float:
        """A fitted value includes its group's effect, which moves only the group's mean."""
        sums, mean = self.sums, self.weights.mean
        missed = sums.means[:-1, -1] - sums.means[:-1, :-1] @ mean - self.effects.mean
        return float(sums.within.squared_error(mean) + sums.sizes[:-1] @ missed**2)

    def curve(self, psi: Array, groups: Indices | None = None) -> MixedPointwise:
        """Return the mean of y in these groups, or with none given, in the average group."""
        return self._with_effects(psi, [] if groups is None else [(np.ones(len(psi)), groups)])

    def contrast(self, difference: Array, a: Indices | None, b: Indices | None) -> MixedPointwise:
        """Two cases in groups that have not been seen are taken to be in the same one."""
        if a is None or b is None:
            return self.curve(difference)
        a, b = (np.broadcast_to(groups, len(difference)) for groups in (a, b))
        apart = (a != b).astype(np.float64)
        return self._with_effects(difference, [(apart, a), (-apart, b)])

    def predict(
        self, psi: Array, errors: Array | float | None = None, groups: Indices | None = None
    ) -> MixedPointwise:
        """Return the distribution of a new y in these groups, or with none given, in a new one."""
        chosen = np.full(len(psi), -1) if groups is None else groups
        return self._with_effects(psi, [(np.ones(len(psi)), chosen)], per_point(errors, len(psi)))

    def unpooled(self, psi: Array, groups: Indices) -> Pointwise:
        """Return least squares with a free intercept for each group, taking σ at its typical value.

        What a group's own rows cannot tell has an infinite scale.
        """
        rows, target, _, _ = self.sums.within.reduced
        norms = column_norms(self.summary.factor[:, :-1])
        root = np.linalg.pinv(rows / norms, rtol=1e-13) / norms[:, None]
        means, seen = self.sums.means[groups], self.sums.counts[groups] > 0
        offsets = psi - means[:, :-1]
        turned = offsets @ root
        unmeasured = squares((offsets - turned @ rows) / norms)
        told = seen & (unmeasured <= 1e-16 * (squares(psi / norms) + squares(offsets / norms)))
        variance = 1 / np.where(seen, self.sums.sizes[groups], 1) + squares(turned)
        scale = np.where(told, self.noise_sd * np.sqrt(variance), np.inf)
        return Pointwise(np.where(seen, means[:, -1] + turned @ target, np.nan), scale)

    def leave_one_out(self, psi: Array, y: Array) -> Array:
        sums, (weights, _, noise) = self.sums, self._nodes
        errors, codes = sums.errors, sums.codes
        plain = np.column_stack([psi, y]) * errors[:, None]

        def observed(rows: slice) -> tuple[Array, Array, Array]:
            # Given w, a row is predicted from the rest of its group, and what that misses is new.
            own, size = errors[rows] ** -2, sums.sizes[codes[rows]]
            others = np.where(sums.counts[codes[rows]] > 1, np.maximum(size - own, 0), 0)
            means = sums.means[codes[rows]]
            means = means + (own / np.where(others, others, 1))[:, None] * (means - plain[rows])
            pull, shift, doubt = self._effects(others, means)
            fitted, variances = weights.moments(plain[rows, :-1] + pull)
            return plain[rows, -1] - fitted - shift, variances, noise / own + doubt

        logs, fragile = reweighted(weights, len(y), observed)
        logs += np.log(errors)
        for row in fragile:
            rest = np.arange(len(y)) != row
            parts = plain[rest, :-1], plain[rest, -1], errors[rest], codes[rest]
            summary = summarize(self.summary.basis, psi[rest], y[rest])
            others = GroupSums(*parts, len(sums.sizes) - 1)
            without = GroupedPosterior(summary, self.priors, self.assumed, others, self.spread)
            logs[row] = self.log_total - without.log_total if without.proper else -np.inf
        return logs
