"""How far the rows seen reach, and so where a prediction is an extrapolation."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from blr_core.arguments import Array
from blr_core.model.rows import Rows

_BLOCK = 16_384


class Extent:
    """The range of each numeric input, and the ellipsoid of their covariance that holds all rows.

    A tall person of little weight can be in range on both counts, and yet like no row.
    """

    def __init__(self, data: Rows, n: int) -> None:
        self.n, self.inputs = n, data.inputs
        x = data.x[:n]
        self.numeric = np.array([not variable.levels for variable in data.inputs])
        self.low, self.high = x.min(axis=0), x.max(axis=0)
        self._varied = np.flatnonzero(self.numeric & (self.high > self.low))
        self._centre = x.mean(axis=0)[self._varied]
        self._whiten, self._furthest = np.zeros((len(self._varied), 0)), np.inf
        if len(self._varied) > 1:
            blocks = np.array_split(x, -(-n // _BLOCK))
            squares = sum(z.T @ z for z in map(self._centred, blocks))
            sizes, directions = np.linalg.eigh(squares)
            self._whiten = directions / np.sqrt(np.maximum(sizes, 1e-9 * sizes[-1]))
            self._furthest = max(self._distance(block).max() for block in blocks)

    def outside(self, x: Array) -> NDArray[np.bool_]:
        """Tell, for each row and input, whether it lies beyond that input's range."""
        slack = 1e-12 * (self.high - self.low)
        beyond: NDArray[np.bool_] = self.numeric & (
            (x < self.low - slack) | (x > self.high + slack)
        )
        return beyond

    def unlike(self, x: Array) -> NDArray[np.bool_]:
        """Tell, for each row, whether its inputs together lie further out than any row seen."""
        further: NDArray[np.bool_] = self._distance(x) > self._furthest * 1.001
        return further

    def _centred(self, x: Array) -> Array:
        centred: Array = (x[:, self._varied] - self._centre) / (self.high - self.low)[self._varied]
        return centred

    def _distance(self, x: Array) -> Array:
        distance: Array = np.linalg.norm(self._centred(x) @ self._whiten, axis=1)
        return distance


_latest: WeakKeyDictionary[Rows, Extent] = WeakKeyDictionary()


def extent_of(data: Rows, n: int) -> Extent:
    if data not in _latest or _latest[data].n != n:
        _latest[data] = Extent(data, n)
    return _latest[data]
