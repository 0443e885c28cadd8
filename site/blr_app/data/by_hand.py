"""Changes made by hand to generated points. The rest stay generated, and follow the dials."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from blr_app.errors import InputError
from blr_core.arguments import Array

_BY_HAND = -1


@dataclass(frozen=True)
class Edits:
    """`removed` numbers generated points. `placed` has three numbers for each point: row, x, y.

    Both count from 1. A point that was moved is one removed and one placed.
    """

    removed: tuple[int, ...] = ()
    placed: tuple[float, ...] = ()

    @property
    def points(self) -> Array:
        """The x and y of each placed point."""
        return np.reshape(self.placed, (-1, 3))[:, 1:]

    def applied(self, generated: Array) -> Array:
        """Return the rows of x and y after these changes."""
        origins = self.origins(len(generated))
        rows: Array = generated[origins]
        rows[origins == _BY_HAND] = self.points
        return rows

    @lru_cache(maxsize=4)  # noqa: B019  # A drag asks twice, and only four small values are kept.
    def origins(self, count: int) -> np.ndarray:
        """Return for each row its index among `count` generated points, or −1 if it was placed."""
        if max(self.removed, default=0) > count:
            raise InputError(
                f"removed needs points from 1 to {count}, and has {max(self.removed)}."
            )
        removed, places = set(self.removed), list(self.placed[::3])
        origins = [index for index in range(count) if index + 1 not in removed]
        total = len(origins) + len(places)
        if places != sorted(set(places).intersection(range(1, total + 1))):
            raise InputError(f"placed needs rows from 1 to {total}, each once and in order.")
        for place in places:
            origins.insert(int(place) - 1, _BY_HAND)
        return np.array(origins, dtype=np.intp)

    def leading_to(self, rows: Array, count: int) -> "Edits":
        """Return the edits that give `rows`: x, y, and the row's index before, or NaN if new."""
        old = np.isfinite(rows[:, 2])
        origins = np.full(len(rows), _BY_HAND)
        origins[old] = self.origins(count)[rows[old, 2].astype(int)]
        places = np.flatnonzero(origins == _BY_HAND)
        removed = np.flatnonzero(np.bincount(origins + 1, minlength=count + 1)[1:] == 0) + 1
        placed = np.column_stack([places + 1, rows[places, :2]])
        return Edits(tuple(removed.tolist()), tuple(placed.ravel().tolist()))
