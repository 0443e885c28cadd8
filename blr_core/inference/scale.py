"""The posterior of a standard deviation, held as a table."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import Array, numbers, probability
from blr_core.numerics.quadrature import Grid

Support = tuple[float, float]


@dataclass(frozen=True, eq=False, repr=False)
class TabulatedScale:
    """The distribution of σ or of a group SD. A value that is known has an SD of zero."""

    mean: float
    sd: float
    values: Array  # Increasing.
    below: Array  # The cdf at each value.
    log_heights: Array  # The log density at each value.
    support: Support = (0.0, math.inf)

    def __repr__(self) -> str:
        return f"{self.mean:.5g} ± {self.sd:.3g}"

    @property
    def median(self) -> float:
        """The typical value, which is finite however heavy the tail."""
        return self.quantile(0.5)

    def quantile(self, p: float) -> float:
        """Return the value that has probability p below it."""
        return float(np.interp(probability("p", p), self.below, self.values))

    def interval(self, level: float = 0.95) -> tuple[float, float]:
        """Return (low, high), the central interval that holds this probability."""
        outside = (1 - probability("level", level)) / 2
        return self.quantile(outside), self.quantile(1 - outside)

    def cdf(self, sd: ArrayLike) -> Array:
        """Return the probability of a value at or below each of these."""
        return np.asarray(np.interp(numbers("sd", sd), self.values, self.below, 0.0, 1.0))

    def logpdf(self, sd: ArrayLike) -> Array:
        """Return the log density, which is −∞ where the probability is negligible."""
        values = numbers("sd", sd)
        # A group SD's density is level all the way down to zero, which no table in logs reaches.
        level = self.values[0] < 1e-3 * self.median
        left = self.log_heights[0] if level else -np.inf
        heights = np.interp(values, self.values, self.log_heights, left, -np.inf)
        return np.where((values >= self.support[0]) & (values <= self.support[1]), heights, -np.inf)


def known_scale(sd: float) -> TabulatedScale:
    """Return the distribution that is certain of this value."""
    return TabulatedScale(sd, 0.0, np.array([sd]), np.ones(1), np.array([np.inf]))


def scale_moments(logs: Array, shares: Array, tail: float) -> tuple[float, float]:
    """Return the mean and SD of exp(logs). Only the moments below the tail's power exist."""
    values = np.exp(logs)
    mean = float(np.vdot(shares, values))
    sd = math.sqrt(np.vdot(shares, (values - mean) ** 2))
    return (mean if tail > 1 else math.inf), (sd if tail > 2 else math.inf)


def gridded_scale(grid: Grid, tail: float, support: Support, shift: float = 0.0) -> TabulatedScale:
    """Return the distribution whose log, less the shift, has the density on this grid."""
    _, middles, widths, logs = grid.cells(128)
    masses = np.exp(logs) * widths
    ends = np.cumsum(masses) / masses.sum()
    # Both edges of every cell are listed, since there may be a gap between two peaks.
    edges = np.maximum.accumulate(np.stack([middles - widths / 2, middles + widths / 2], 1).ravel())
    below = np.append(0.0, ends.repeat(2)[:-1])
    heights = np.interp(edges, middles, logs - middles) - shift
    heights[[0, -1]] += heights[[0, -1]] - heights[[1, -2]]  # The ends lie half a cell further.
    moments = scale_moments(grid.points + shift, grid.shares, tail)
    return TabulatedScale(
        *moments, np.clip(np.exp(edges + shift), *support), below, heights, support
    )


def smeared_scale(
    moments: tuple[float, float], middles: Array, widths: Array, masses: Array, support: Support
) -> TabulatedScale:
    """Return the distribution whose log is a sum of uniform pieces, which may overlap."""
    with np.errstate(divide="ignore"):
        low, high = np.log(support)
    starts = np.clip(middles - widths / 2, low, high - 1e-12)
    ends = np.clip(middles + widths / 2, starts + 1e-12, high)
    heights = masses / (ends - starts)
    knots = np.append(starts, ends)
    order = knots.argsort()
    knots, density = knots[order], np.cumsum(np.append(heights, -heights)[order])
    below = np.append(0.0, np.cumsum(np.maximum(density[:-1], 0) * np.diff(knots)))
    # The table has equal steps in log odds, so that it follows both tails.
    odds = np.linspace(-12, 12, 481)
    chances = 1 / (1 + np.exp(-odds))
    logs = np.interp(chances, below / below[-1], knots)
    values = np.exp(logs)
    # Slopes are taken over several steps, and over more in the lower tail, where pieces are few.
    steps, reach = np.arange(len(logs)), 4 + 8 * np.maximum(-5 - odds, 0).astype(np.intp)
    before, after = np.maximum(steps - reach, 0), np.minimum(steps + reach, steps[-1])
    slopes = (chances[after] - chances[before]) / np.maximum(values[after] - values[before], 1e-300)
    return TabulatedScale(*moments, values, chances, np.log(slopes), support)
