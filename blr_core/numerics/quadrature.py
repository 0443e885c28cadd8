"""Many integrals at once, on grids that find their own peaks, and short rules that stand for them.

Each integrand is given by its log, as a function of the log of a scale. In those terms it is N
times a smooth function, so a coarse scan sees every peak, however narrow a large N makes it.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from blr_core.arguments import Array

Indices = NDArray[np.intp]

ORDER = 8  # Gauss–Legendre points in each panel.
WIDEST_PANEL = 2.5
MOST_PANELS = 200  # No smooth integrand needs this many, and rounding error would never stop.
NEGLIGIBLE = 25.0  # How far below its peak the log of an integrand stops mattering.


def _gauss_rule(diagonal: Array, beside: Array) -> tuple[Array, Array]:
    """Return the points and weights for a three-term recurrence, by Golub and Welsch's method."""
    steps = np.arange(diagonal.shape[-1])
    jacobi = np.zeros((*diagonal.shape, len(steps)))
    jacobi[..., steps, steps] = diagonal
    jacobi[..., steps[1:], steps[:-1]] = beside
    points, vectors = np.linalg.eigh(jacobi)
    return points, vectors[..., 0, :] ** 2


_DEGREES = np.arange(1.0, ORDER)
_POINTS, _WEIGHTS = _gauss_rule(np.full(ORDER, 0.5), _DEGREES / np.sqrt(16 * _DEGREES**2 - 4))


def log_sum(logs: Array, axis: int = -1) -> Array:
    """Return log Σ exp(logs) along an axis."""
    top = np.maximum(logs.max(axis=axis, keepdims=True), -1e300)
    with np.errstate(divide="ignore"):
        total: Array = np.log(np.exp(logs - top).sum(axis=axis)) + top.squeeze(axis)
    return total


@dataclass(frozen=True, eq=False)
class Grid:
    """Panels in order of integral and then of place, with the log integrand at their points."""

    owner: Indices  # Which integral each panel belongs to.
    left: Array
    width: Array
    logs: Array

    @cached_property
    def points(self) -> Array:
        """The abscissas, with a row for each panel."""
        return self.left[:, None] + self.width[:, None] * _POINTS

    @cached_property
    def starts(self) -> Indices:
        """The first panel of each integral."""
        return self.owner.searchsorted(np.arange(self.owner[-1] + 1))

    @cached_property
    def extremes(self) -> tuple[Array, Array]:
        """The lowest and the highest log integrand in each panel."""
        across = self.logs.T.copy()  # NumPy reduces short rows slowly.
        return across.min(axis=0), across.max(axis=0)

    @cached_property
    def tops(self) -> Array:
        """The highest log integrand of each integral."""
        return np.maximum.reduceat(self.extremes[1], self.starts)

    @cached_property
    def _scaled(self) -> tuple[Array, Array]:
        parts = np.exp(self.logs - self.tops[self.owner, None]) * self.width[:, None] * _WEIGHTS
        return parts, np.add.reduceat(parts.ravel(), self.starts * ORDER)

    @property
    def log_totals(self) -> Array:
        """The log of each integral."""
        totals: Array = self.tops + np.log(self._scaled[1])
        return totals

    @cached_property
    def shares(self) -> Array:
        """Each point's share of its own integral."""
        parts, totals = self._scaled
        return parts / totals[self.owner, None]

    def mirrored(self) -> Grid:
        """Return the grid of a single integral with its axis reversed."""
        right = self.left + self.width
        return Grid(self.owner, -right[::-1], self.width[::-1], self.logs[::-1, ::-1])

    def expected(self, values: Array) -> Array:
        """Return the mean under each integrand of values that are given at the points."""
        return np.add.reduceat((self.shares * values).ravel(), self.starts * ORDER)

    def cells(self, count: int, depths: Array | None = None) -> tuple[Indices, Array, Array, Array]:
        """Cut each panel that matters into equal cells: (owner, middle, width, log density).

        `depths` say how far each integral lies below the largest, in logs. If they are given, the
        panels that hold little get a fifth as many cells, so `count` must be a multiple of 5.
        """
        tops = self.tops[self.owner]
        depth = tops - self.extremes[1] + (0 if depths is None else depths[self.owner])
        kept = np.flatnonzero(depth < (NEGLIGIBLE if depths is None else 16))
        middles = (np.arange(count) + 0.5) / count
        lagrange = np.vander(middles - 0.5, ORDER) @ np.linalg.inv(np.vander(_POINTS - 0.5))
        known = np.maximum(self.logs[kept] - tops[kept, None], -4 * NEGLIGIBLE)
        logs = np.minimum(known @ lagrange.T, (self.extremes[1] - tops)[kept, None] + 1)
        coarse = (depth[kept] > 7) & (depths is not None)
        panel, place = np.nonzero(~coarse[:, None] | (np.arange(count) % 5 == 2))
        owner, width = self.owner[kept][panel], self.width[kept][panel]
        return (
            owner,
            self.left[kept][panel] + width * middles[place],
            width * np.where(coarse, 5 / count, 1 / count)[panel],
            logs[panel, place] - np.log(self._scaled[1])[owner],
        )

    def rule(
        self, growth: float, fewest: int, places: Array | None = None, worth: Array | None = None
    ) -> tuple[Array, Array]:
        """Return a few points and shares, a row for each integral, that can stand for the grid.

        They serve for smooth functions that grow no faster than exp(growth × point). The range is
        cut into at least `fewest` bins, and each bin gets the Gauss rule of its own mass. `places`
        are the points on another axis, if the functions are smoother along that one.
        Bins that count for little get fewer points, as do integrals of little `worth`.
        """
        owner = self.owner.repeat(ORDER)
        beyond = self.points - self.expected(self.points)[self.owner, None]
        shares = self.shares.ravel()
        counts = shares * np.exp(growth * np.maximum(beyond.ravel(), 0))
        kept = counts > 1e-9
        x = (self.points if places is None else places).ravel()[kept]
        owner, shares = owner[kept], shares[kept]
        starts = owner.searchsorted(np.arange(len(self.starts)))
        low = np.minimum.reduceat(x, starts)
        span = np.maximum.reduceat(x, starts) - low + 1e-300
        bins = max(fewest, math.ceil(span.max() / 1.5))
        x = (x - low[owner]) / span[owner] * bins
        whole = np.minimum(x.astype(np.intp), bins - 1)
        counts = counts[kept] * (1.0 if worth is None else worth[owner])
        importance = np.bincount(owner * bins + whole, counts, len(low) * bins)
        orders = 1 + np.searchsorted([1e-7, 1e-4, 2e-3, 3e-2], importance)
        points, weights = _rules(owner * bins + whole, x - whole, shares, orders)
        points = points.reshape(len(low), bins, -1) + np.arange(bins)[:, None]
        weights = weights.reshape(len(low), -1)
        return (
            low[:, None] + (span / bins)[:, None] * points.reshape(len(low), -1),
            weights / weights.sum(axis=1, keepdims=True),
        )


def gauss_rules(x: Array, shares: Array, order: int) -> tuple[Array, Array]:
    """Return the Gauss rule of each row of shares, which lie at the points x in [0, 1]."""
    owner = np.arange(len(shares)).repeat(shares.shape[1])
    places = np.broadcast_to(x, shares.shape).ravel()
    return _rules(owner, places, shares.ravel(), np.full(len(shares), order))


def _rules(owner: Indices, x: Array, shares: Array, orders: Indices) -> tuple[Array, Array]:
    """Find each owner's orthogonal polynomials on [0, 1] by Stieltjes's recurrence."""
    count, order = len(orders), int(orders.max())
    mass = np.bincount(owner, shares, count)
    diagonal, beside = np.zeros((count, order)), np.zeros((count, order))
    before, current = np.zeros(len(x)), np.sqrt(shares / np.maximum(mass, 1e-300)[owner])
    for step in range(order):
        diagonal[:, step] = np.bincount(owner, x * current**2, count)
        after = (x - diagonal[owner, step]) * current - beside[owner, step - 1] * before
        beside[:, step] = np.sqrt(np.bincount(owner, after**2, count))
        before, current = current, after / np.maximum(beside[owner, step], 1e-12)
    beside[np.arange(1, order + 1) >= orders[:, None]] = 0  # Later points then get no weight.
    points, weights = _gauss_rule(diagonal, beside[:, :-1])
    return np.clip(points, 0, 1), weights * mass[:, None]


def integrate(log_integrand: Callable[[Indices, Array], Array], low: Array, high: Array) -> Grid:
    """Lay a grid from each low to its high, and refine it wherever the integrand has mass.

    The integrand is called with the integral that each panel belongs to, and the panels' points.
    """

    def cut(counts: Indices, left: Array, width: Array) -> tuple[Indices, Array, Array]:
        parent = np.arange(len(counts)).repeat(counts)
        position = np.arange(len(parent)) - (np.cumsum(counts) - counts)[parent]
        width = (width / counts)[parent]
        return parent, left[parent] + position * width, width

    def evaluate(owner: Indices, left: Array, width: Array) -> Array:
        with np.errstate(over="ignore"):
            logs = log_integrand(owner, left[:, None] + width[:, None] * _POINTS)
        return np.maximum(logs, -1e300)

    panels = cut(np.ceil((high - low) / WIDEST_PANEL).astype(np.intp), low, high - low)
    grid = Grid(*panels, evaluate(*panels))
    while (rough := _rough(grid)).any():
        parent, left, width = cut(np.where(rough, 4, 1), grid.left, grid.width)
        owner, logs, new = grid.owner[parent], grid.logs[parent], rough[parent]
        logs[new] = evaluate(owner[new], left[new], width[new])
        grid = Grid(owner, left, width, logs)
    return grid


def _rough(grid: Grid) -> NDArray[np.bool_]:
    """Find the panels that change too fast for their points, and hold mass or may hide a peak."""
    (lowest, highest), top = grid.extremes, grid.tops[grid.owner]
    depth = top - highest
    rises = np.append(True, np.diff(grid.logs.ravel()) > 0)
    rises[grid.starts * ORDER] = True
    falls = np.append(~rises[1:], True)
    falls[grid.starts * ORDER - 1] = True
    peaks, peaked = np.flatnonzero(rises & falls), np.zeros(len(top), np.bool_)
    for beside in (-1, 1):  # A peak may lie on either side of the highest point.
        peaked[np.clip((peaks + beside) // ORDER, 0, len(top) - 1)] = True
    steep = highest - lowest > 3 + depth / 2 + 1e-10 * np.abs(top)
    rough: NDArray[np.bool_] = steep & (peaked | (depth < NEGLIGIBLE)) & (grid.width > 1e-11)
    return rough & (np.bincount(grid.owner)[grid.owner] < MOST_PANELS)
