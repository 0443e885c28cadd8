"""All that grouped rows say, in a size that grows with the groups and not with the rows."""

from __future__ import annotations

import math

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.regression import FEATURES
from blr_core.inference.summary import summarize
from blr_core.numerics.quadrature import Indices
from blr_core.numerics.triangular import triangle


class GroupSums:
    """Each group's size and mean of [Ψ y], and the summary of the rows' departures from them.

    A group's size is the sum of 1/error² over its rows. One more group at the end has no rows, and
    the code −1 picks it: it stands for a new group.
    """

    def __init__(self, psi: Array, y: Array, errors: Array | None, codes: Indices, count: int):
        self.codes, self.errors = codes, np.ones(len(y)) if errors is None else errors
        shares = self.errors**-2
        self.counts = np.bincount(codes, minlength=count + 1)
        self.sizes: Array = np.bincount(codes, shares, count + 1).astype(np.float64)
        # Measured from one of its own rows, what is constant in a group is exactly zero.
        rows, member = np.column_stack([psi, y]), np.zeros((count + 1, psi.shape[1] + 1))
        member[codes] = rows
        rows -= member[codes]
        totals = [np.bincount(codes, column * shares, count + 1) for column in rows.T]
        offsets = np.column_stack(totals) / np.where(self.counts, self.sizes, 1)[:, None]
        self.means: Array = member + offsets
        rows -= offsets[codes]
        rows /= self.errors[:, None]
        self.within = summarize(FEATURES, rows[:, :-1], rows[:, -1])
        self.occupied = int(np.count_nonzero(self.counts))
        self.spare = len(y) - self.occupied - self.within.rank
        self._merge_equal_sizes()

    def _merge_equal_sizes(self) -> None:
        """Groups of one size are shrunk alike, so their means are reduced to one triangle."""
        order = self.sizes.argsort(kind="stable")[-self.occupied :][: self.occupied]
        sizes, means, width = self.sizes[order], self.means[order], self.means.shape[1]
        self.distinct, starts, self.repeats = np.unique(
            sizes, return_index=True, return_counts=True
        )
        kept = np.ones(len(sizes), np.bool_)
        for start, count in zip(starts, self.repeats, strict=True):
            if count > width:
                means[start : start + width] = triangle(means[start : start + count])
                kept[start + width : start + count] = False
        rows, target, leftover, _ = self.within.reduced
        # With no row to spare there is no leftover, and a row of zeros would let rounding make one.
        last = math.sqrt(leftover) * np.eye(int(self.spare > 0), width, width - 1)
        self.rows = np.vstack([np.column_stack([rows, target]), last, means[kept]])
        self._row_sizes = sizes[kept]

    def row_scales(self, ratios: Array) -> Array:
        """Return what to multiply `rows` by, at each ρ = τ/σ, to give them independent noise σ.

        A group's mean has the variance σ²/size + τ². The departures from it do not involve τ.
        """
        scales = np.ones((len(ratios), len(self.rows)))
        between = 1 / np.sqrt(1 / self._row_sizes + ratios[:, None] ** 2)
        scales[:, len(self.rows) - len(self._row_sizes) :] = between
        return scales

    def log_widening(self, ratios: Array) -> Array:
        """Return the log of the volume that the groups' effects add to that of the noise."""
        return np.log1p(ratios[:, None] ** 2 * self.distinct) @ self.repeats / 2
