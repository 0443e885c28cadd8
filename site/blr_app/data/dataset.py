"""The rows that a model is fitted to, wherever they came from."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from blr_app.errors import InputError
from blr_app.notes import Note

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Variable:
    """A column in use. Text has `levels`, and its values count them from 0, the reference."""

    column: str
    levels: tuple[str, ...] = ()
    logged: bool = False

    @property
    def name(self) -> str:
        return f"log({self.column})" if self.logged else self.column

    def to_model(self, value: float) -> float:
        """Return a value in the column's own units as the model sees it."""
        if self.levels and value not in range(len(self.levels)):
            raise InputError(
                f'at needs a level of "{self.column}", a whole number from 0 to'
                f" {len(self.levels) - 1}, and has {value:g}."
            )
        if self.logged and value <= 0:
            raise InputError(f'at needs a positive "{self.column}" for its log, and has {value:g}.')
        return math.log(value) if self.logged else value

    def from_model(self, value: float) -> float:
        return math.exp(min(value, 100)) if self.logged else value


@dataclass(frozen=True, eq=False)
class Dataset:
    """Every usable row, seen or not. `x` has a column for each of `inputs`."""

    x: Array
    y: Array
    inputs: tuple[Variable, ...]
    target: Variable
    notes: tuple[Note, ...] = ()
    truth: Callable[[Array], Array] | None = None
    true_weights: tuple[float, ...] | None = None

    def __len__(self) -> int:
        return len(self.y)

    @cached_property
    def centres(self) -> Array:
        """The mean of each input and, last, of y; for text, the reference level."""
        plain = [not v.levels and len(self) > 0 for v in (*self.inputs, self.target)]
        return np.array([c.mean() if p else 0.0 for c, p in zip(self._columns, plain, strict=True)])

    @cached_property
    def sds(self) -> Array:
        """The sample SD of each input and, last, of y; 1 where there is no spread to go by."""
        spreads = zip(self._columns, self.ranges, strict=True)
        return np.array([(c.std(ddof=1) or 1.0) if hi > lo else 1.0 for c, (lo, hi) in spreads])

    @cached_property
    def ranges(self) -> list[tuple[float, float]]:
        """The least and greatest value of each input and, last, of y."""
        return [(float(c.min()), float(c.max())) if len(c) else (0.0, 0.0) for c in self._columns]

    @property
    def _columns(self) -> list[Array]:
        return [*self.x.T, self.y]
