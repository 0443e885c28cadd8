"""The posterior of σ and the group SD τ, on a grid in log(τ/σ) and then in log σ.

The ratio comes first because it alone decides how far each group is shrunk, so one decomposition
serves every σ. It also follows the thin ridge along which small groups fix only σ² + τ².
"""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.directions import Assumed, Coordinates, Directions
from blr_core.inference.group_sums import GroupSums
from blr_core.inference.scale import (
    TabulatedScale,
    gridded_scale,
    known_scale,
    scale_moments,
    smeared_scale,
)
from blr_core.numerics.batched import blocks, triangles
from blr_core.numerics.quadrature import Grid, Indices, integrate


class GroupGrid:
    """`tails` are the powers at which the posteriors of σ and of τ fall."""

    def __init__(
        self,
        sums: GroupSums,
        coordinates: Coordinates,
        noise: Assumed,
        spread: Assumed,
        tails: tuple[float, float],
    ) -> None:
        self.sums, self.coordinates, self.noise, self.spread = sums, coordinates, noise, spread
        self.tails, self._rows = tails, coordinates.of(sums.rows)
        self._both_free = noise.fixed is None and spread.fixed is None

    def directions(self, ratios: Array) -> Directions:
        factors = [
            triangles(self.sums.row_scales(ratios[some])[..., None] * self._rows)
            for some in blocks(len(ratios), self._rows.size)
        ]
        return Directions(self.coordinates, np.concatenate(factors), self.sums.within.n)

    def _over_noise(self, directions: Directions, log_ratios: Array) -> Grid:
        """Return, for each ratio, the grid in log σ."""
        matching = self.spread.typical * np.exp(-log_ratios)
        hints = np.column_stack([directions.hints, matching])
        low, high = self.noise.span(hints, directions.spare <= self._stated, self._joint_tail)
        least, most = self.spread.log_support

        def joint(owner: Indices, logs: Array) -> Array:
            priors = self.noise.log_density(logs)
            priors += self.spread.log_density(logs + log_ratios[owner, None])
            return directions.log_likelihood(owner, logs) + priors

        low, high = np.maximum(low, least - log_ratios), np.minimum(high, most - log_ratios)
        return integrate(joint, np.minimum(low, high - 1e-12), high)

    @property
    def _stated(self) -> int:
        return len(self.coordinates.basis) - self.coordinates.flat

    @property
    def _joint_tail(self) -> float:
        return self.tails[0] + self.spread.tail

    def _log_sds(self, log_ratios: Array) -> Array:
        """Where σ or τ is fixed, the ratio gives σ."""
        if self.noise.fixed:
            return np.full(len(log_ratios), math.log(self.noise.fixed))
        return math.log(self.spread.typical) - log_ratios

    def log_marginal(self, log_ratios: Array) -> Array:
        """Return log p(y, log ρ), or log p(y) at their ratio if σ and τ are both fixed."""
        ratios = np.exp(log_ratios)
        directions = self.directions(ratios)
        if self._both_free:
            found = self._over_noise(directions, log_ratios).log_totals
        else:
            logs = self._log_sds(log_ratios)
            found = directions.log_likelihood(np.arange(len(logs)), logs[:, None])[:, 0]
            found += self.noise.log_density(logs) + self.spread.log_density(logs + log_ratios)
        return found - self.sums.log_widening(ratios)

    @cached_property
    def _ratios(self) -> Grid:
        sums, pooled = self.sums, self.directions(np.zeros(1))
        within = math.sqrt(sums.within.reduced.leftover / sums.spare) if sums.spare else 0.0
        hints = np.append(pooled.hints, [within, 0.0 if sums.spare else self.spread.typical])
        sd_low, sd_high = self.noise.span(hints[None], not sums.spare, self.tails[0])
        # τ starts to matter at the standard error of the largest group's mean.
        smallest, largest = np.sqrt(sums.distinct[[0, -1]]) if sums.occupied else (1.0, 1.0)
        sds = np.append(hints, self.noise.typical)
        scatter = sds * math.sqrt(max(sums.within.n, 1) / max(sums.occupied, 1)) / smallest
        low, high = self.spread.span(np.append(sds / largest, scatter)[None], True, self.tails[1])
        # Some 13 digits on, rounding swamps the groups' means. Only a stated τ is followed there.
        stated = math.log(self.spread.typical / sds[sds > 0].min())
        farthest = max(30 - math.log(smallest), stated + 8, float((low - sd_high)[0]) + 8)
        return integrate(
            lambda _, logs: self.log_marginal(logs.ravel()).reshape(logs.shape),
            low - sd_high,
            np.minimum(high - sd_low, farthest),
        )

    @cached_property
    def _only_ratio(self) -> Array | None:
        if self.noise.fixed and self.spread.fixed:
            return np.array([math.log(self.spread.fixed / self.noise.fixed)])
        return None

    @property
    def log_total(self) -> float:
        only = self._only_ratio
        return float((self._ratios.log_totals if only is None else self.log_marginal(only))[0])

    def nodes(self) -> tuple[Directions, Array, Array, Array]:
        """Return what to mix over: directions and ratios for B nodes, and (B, G) σ and shares."""
        if self._only_ratio is None:
            grid = self._ratios
            # Below this knee nothing changes fast, and equal steps in the ratio itself will do.
            early = grid.points.ravel()[np.cumsum(grid.shares).searchsorted(0.1)]
            knee = min(math.exp(early), 1 / math.sqrt(self.sums.sizes.max() or 1))
            knee *= 1e-12 if self.spread.fixed else 1  # A small ratio is then a large σ.
            growth = 2 if self.tails[1] > 2 and self.sums.spare and not self.spread.fixed else 0
            places, shares = grid.rule(growth, 2, np.arcsinh(np.exp(grid.points) / knee))
            log_ratios, shares = np.log(knee * np.sinh(places[shares > 0])), shares[shares > 0]
        else:
            log_ratios, shares = self._only_ratio, np.ones(1)
        directions = self.directions(np.exp(log_ratios))
        if self._both_free:
            inner = self._over_noise(directions, log_ratios)
            spreads = np.exp(2 * (log_ratios + inner.expected(inner.points)))
            worth = shares * np.maximum(spreads / (shares @ spreads), 1)
            logs, given = inner.rule(2 if self._joint_tail > 2 else 0, 1, worth=worth)
        else:
            logs, given = self._log_sds(log_ratios)[:, None], np.ones((len(shares), 1))
        return directions, np.exp(log_ratios), np.exp(logs), shares[:, None] * given

    def scale(self, of_groups: bool) -> TabulatedScale:
        """Return the posterior of τ, or else of σ."""
        assumed, tail = (self.spread if of_groups else self.noise), self.tails[of_groups]
        if assumed.fixed is not None:
            return known_scale(assumed.fixed)
        if not self._both_free:
            other = math.log((self.noise if of_groups else self.spread).typical)
            grid = self._ratios if of_groups else self._ratios.mirrored()
            return gridded_scale(grid, tail, assumed.support, other)
        log_ratios, outer, inner = self._coarse
        shares = outer[inner.owner, None] * inner.shares
        moments = scale_moments(
            inner.points + of_groups * log_ratios[inner.owner, None], shares, tail
        )
        return smeared_scale(moments, *self._pieces(of_groups), assumed.support)

    @cached_property
    def _coarse(self) -> tuple[Array, Array, Grid]:
        """The grid's own ratios and their shares, but for those that add nothing to a variance."""
        grid = self._ratios
        away = np.abs(grid.points - grid.expected(grid.points))
        kept = grid.shares > 1e-10 * np.exp(-2 * away * (min(self.tails) < 4))
        log_ratios = grid.points[kept]
        inner = self._over_noise(self.directions(np.exp(log_ratios)), log_ratios)
        return log_ratios, grid.shares[kept], inner

    @cached_property
    def _fine(self) -> tuple[Indices, Array, Array, Array, Array, Array, Array]:
        """Each cell's row, log σ, width and mass, and then each row's log ρ, step and tilt."""
        _, log_ratios, steps, logs = self._ratios.cells(25, np.zeros(1))
        inner = self._over_noise(self.directions(np.exp(log_ratios)), log_ratios)
        owner, middles, widths, given = inner.cells(20, logs.max() - logs)
        masses = (np.exp(logs) * steps)[owner] * np.exp(given) * widths
        tilts = np.gradient(inner.expected(inner.points), log_ratios)
        return owner, middles, widths, masses, log_ratios, steps, tilts

    def _pieces(self, of_groups: bool) -> tuple[Array, Array, Array]:
        """Return the middle, width and mass of each small cell, as seen along log τ or log σ."""
        owner, middles, widths, masses, log_ratios, steps, tilts = self._fine
        along = ((tilts + of_groups) * steps)[owner]
        return middles + of_groups * log_ratios[owner], np.hypot(widths, along), masses
