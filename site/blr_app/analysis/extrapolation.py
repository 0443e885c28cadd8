"""How far the rows seen reach, and so where a prediction is an extrapolation."""

from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from blr_app.data.dataset import Array, Dataset
from blr_app.notes import Note
from blr_app.ui.wording import number
from blr_tables.table import quoted

_BLOCK = 16_384


class Reach:
    """The range of each numeric input, and the ellipsoid of their covariance that holds all rows.

    A tall person of little weight can be in range on both counts, and yet like no row.
    """

    def __init__(self, data: Dataset, n: int) -> None:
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


_latest: WeakKeyDictionary[Dataset, Reach] = WeakKeyDictionary()


def reach_of(data: Dataset, n: int) -> Reach:
    if data not in _latest or _latest[data].n != n:
        _latest[data] = Reach(data, n)
    return _latest[data]


def notes(data: Dataset, n: int, at: Array) -> list[Note]:
    """Warn if a prediction at these inputs rests on the model's shape and not on rows."""
    if n == 0:
        return []
    reach = reach_of(data, n)
    causes = []
    for j in np.flatnonzero(reach.outside(at[None])[0])[:3]:
        variable = data.inputs[j]
        value, low, high = (
            number(variable.from_model(v[j]), 6) for v in (at, reach.low, reach.high)
        )
        causes.append(f"{quoted(variable.column)} is {value}, outside the {low} to {high} seen")
    if not causes and reach.unlike(at[None])[0]:
        causes = ["each input is in range, but no row combines them like this"]
    return [Note(f"The prediction is an extrapolation: {'; '.join(causes)}.")] if causes else []
