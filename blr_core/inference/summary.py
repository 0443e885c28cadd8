"""All that a data set says about the weights, in a size that does not depend on N."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import (
    LARGEST,
    LONGEST_BLOCK,
    Array,
    chunks,
    frozen,
    observations,
    positive,
    weight_vectors,
)
from blr_core.model.bases import Basis
from blr_core.numerics.triangular import (
    blocked_triangle,
    column_norms,
    invert,
    largest_first,
    pivot_order,
    solve,
    squares,
    triangle,
)


class Reduced(NamedTuple):
    """Independent rows with ‖y − Ψw‖² = ‖target − rows @ w‖² + leftover."""

    rows: Array
    target: Array
    leftover: float
    order: list[int]  # The rows are triangular in this order of columns, which is safest for QR.


@dataclass(frozen=True, eq=False)
class Summary:
    """The upper-triangular factor of [Ψ y], which has min(n, M + 1) rows and M + 1 columns."""

    basis: Basis
    inputs: int
    n: int
    factor: Array

    def __add__(self, other: Summary) -> Summary:
        """Return the summary of both data sets together."""
        if not isinstance(other, Summary):
            return NotImplemented
        if other.basis != self.basis:
            raise ValueError(f"summary has the basis {other.basis}, but needs {self.basis}.")
        if self.n == 0 or other.n == 0:
            return other if other.n else self
        if other.inputs != self.inputs:
            raise ValueError(f"x has {other.inputs} inputs, but earlier data had {self.inputs}.")
        factor = triangle(np.concatenate([self.factor, other.factor]))
        return Summary(self.basis, self.inputs, self.n + other.n, frozen(factor))

    @property
    def size(self) -> int:
        """M, the number of weights."""
        return int(self.factor.shape[1]) - 1

    @property
    def rank(self) -> int:
        """How many independent combinations of the weights the data measure."""
        return len(self.reduced.rows)

    @cached_property
    def condition_number(self) -> float:
        """That of Ψ with columns of unit length; infinite if they are dependent."""
        if self.rank < self.size:
            return math.inf
        return float(np.linalg.cond(self._scaled))

    @cached_property
    def exact(self) -> bool:
        """Whether some weights fit every point, to within rounding."""
        rows, target, leftover, order = self.reduced
        length = self.y_scale * math.sqrt(self.n)
        if math.sqrt(leftover) > 1e-6 * length:
            return False
        used = order[: self.rank]
        terms = np.abs(solve(rows[:, used], target)) @ self._norms[used]
        return bool(math.sqrt(leftover) <= self.rounding * length + 4e-16 * terms)

    @property
    def residual_sd(self) -> float | None:
        """The classical s, if a point is left over to measure it by."""
        if self.n <= self.rank:
            return None
        # An exact fit has s = 0. The size of rounding keeps every density finite.
        return max(math.sqrt(self.reduced.leftover / (self.n - self.rank)), 1e-15 * self.y_scale)

    @cached_property
    def y_scale(self) -> float:
        """The root mean square of y, or 1 if that is zero."""
        return math.hypot(*self.factor[:, -1].tolist()) / math.sqrt(self.n or 1) or 1.0

    @property
    def rounding(self) -> float:
        """The share of a column that may be rounding error, which adds up along a block."""
        return max(1e-14, 5e-17 * min(self.n, LONGEST_BLOCK))

    @cached_property
    def _norms(self) -> Array:
        return column_norms(self.factor[:, :-1])

    @cached_property
    def _scaled(self) -> Array:
        return self.factor[: self.size, :-1] / self._norms

    def _plainly_full_rank(self) -> bool:
        """Bound the smallest singular value from below, which is far cheaper than an SVD."""
        diagonal = zip(self.factor.diagonal().tolist(), self._norms.tolist(), strict=False)
        pivots = [abs(pivot) / norm for pivot, norm in diagonal]
        if self.n < self.size or min(pivots) < 1e-9:
            return False
        if math.prod(pivots) > 1e-9:  # The determinant is at most 1.65 times that value.
            return True
        return bool(np.abs(invert(self._scaled)).max() * self.size**1.5 < 0.1 / self.rounding)

    @cached_property
    def reduced(self) -> Reduced:
        """The factor without its rounding error, which a wide prior would take for data."""
        top = self.factor[: self.size]
        leftover = float(self.factor[-1, -1]) ** 2 if self.n > self.size else 0.0
        rank = len(top)
        if rank and not self._plainly_full_rank():
            directions, lengths, _ = np.linalg.svd(self._scaled, full_matrices=False)
            rank = int((lengths > self.rounding * lengths[0]).sum())
            if rank < len(top):
                top = directions.T @ top
                leftover += float(squares(top[rank:, -1]))
        norms = self._norms.tolist()
        if rank == self.size and max(norms) <= 100 * min(norms):
            return Reduced(top[:, :-1], top[:, -1], leftover, list(range(rank)))
        floors = self._norms * (0.5 * self.rounding / math.sqrt(self.size))
        if rank < self.size:
            order = pivot_order(top[:rank, :-1], floors)
        else:
            order = sorted(range(rank), key=lambda column: -norms[column])
        kept = np.empty((rank, self.size + 1))
        kept[:, [*order, -1]] = triangle(top[:rank, [*order, -1]])
        # Once a column is used up, its later rows are rounding, which could swamp a small column.
        remaining = np.cumsum(kept[::-1, :-1] ** 2, axis=0)[::-1]
        floors[order[:rank]] = 0
        kept[:, :-1][remaining < floors**2] = 0
        return Reduced(kept[:, :-1], kept[:, -1], leftover, order)

    def least_squares(self) -> Array | None:
        """Return the unrefined maximum-likelihood weights, or None where they are not unique."""
        top = self.factor[: self.size]
        return solve(top[:, :-1], top[:, -1]) if self.rank == self.size else None

    def squared_error(self, weights: ArrayLike) -> Array:
        """Return ‖y − Ψw‖² for weights of shape (..., M)."""
        rows, target, leftover, _ = self.reduced
        return squares(weight_vectors("weights", weights, self.size) @ rows.T - target) + leftover

    def log_likelihood(self, weights: ArrayLike, noise_sd: float) -> Array:
        """Return log p(y | w) = −(N/2) log 2πσ² − ‖y − Ψw‖² / 2σ² for weights of shape (..., M)."""
        variance = positive("noise_sd", noise_sd) ** 2
        constant = -0.5 * self.n * math.log(2 * math.pi * variance)
        return constant - self.squared_error(weights) / (2 * variance)


def summarize(basis: Basis, x: ArrayLike, y: ArrayLike) -> Summary:
    """Return the summary of y at x, reading the rows a block at a time."""
    inputs, targets = observations(x, y)
    n, m = inputs.shape
    size = checked_basis(basis).size(m)

    def block_of(rows: slice) -> Array:
        return basis.design(inputs[rows], targets[rows])

    factor: Array | None
    if n <= 2 * size:  # Near interpolation the small rows matter, and sorting protects them.
        factor = triangle(largest_first(basis.design(inputs, targets)))
    elif n * (size + 1) <= 8_192:
        factor = triangle(basis.design(inputs, targets))
    else:
        from blr_core.numerics.gram import quick_triangle

        factor = quick_triangle(block_of, n, size + 1, basis.intercept)
    if factor is None:
        factor = blocked_triangle(map(block_of, chunks(n, size + 1)))
    if not np.vdot(factor, factor) <= LARGEST**2:
        raise ValueError("x or y is too large: [Ψ y] must stay below 1e100. Rescale the data.")
    return Summary(basis, m, n, frozen(factor))


def checked_basis(basis: Basis) -> Basis:
    """Return the basis, or explain what one is."""
    if not isinstance(basis, Basis):
        raise ValueError(f"basis must be a basis such as Linear(), but is {basis!r}.")
    return basis
