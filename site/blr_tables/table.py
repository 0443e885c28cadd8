"""A table as it was understood: columns of numbers, and an account of what was left out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from blr_tables.errors import TableError

Kind = Literal["number", "date", "text"]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

FORMATS: dict[str, str] = {
    "point": "Number, as 1,234.5",
    "comma": "Number, as 1.234,5",
    "clock": "Time or duration, as 1:30 for 1.5",
    "ymd": "Date, year first",
    "dmy": "Date, day first",
    "mdy": "Date, month first",
    "serial": "Date, as a spreadsheet's day count",
    "text": "Text",
}


def quoted(text: str) -> str:
    """Return a name or a cell in quotation marks, cut to a length that suits a message."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:59]}…"'


def counted(count: int, noun: str) -> str:
    """Return "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Dates are decimal years, text is an index into `levels`, and NaN is missing."""

    name: str
    kind: Kind
    values: Floats
    levels: tuple[str, ...] = ()
    format: str = "point"
    doubt: str | None = None
    """What is ambiguous. The values are a guess until one of `choices` is given as the format."""
    choices: tuple[str, ...] = ()
    samples: tuple[str, ...] = ()
    """The first few cells, as the file has them."""
    unit: str = ""
    """From a row of units under the header, or from the cells ("%", "$", "kg")."""
    unreadable: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    """The positions in `values` of cells that hold something, but not a value of this kind."""
    problem: str | None = None
    """A sentence that names the first unreadable cell and its row."""

    def __post_init__(self) -> None:
        self.values.setflags(write=False)

    @property
    def n_unreadable(self) -> int:
        return len(self.unreadable)

    @property
    def n_empty(self) -> int:
        """The number of cells that are blank or marked as missing."""
        return int(np.isnan(self.values).sum()) - self.n_unreadable


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length, with unique names, and how the file was read."""

    columns: tuple[Column, ...]
    n_rows: int
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    notes: tuple[str, ...] = ()
    """Sentences on what was skipped or assumed."""
    separator: str | None = None
    header: int = 0
    """The row of the file that holds the names, counted from 1, or 0 if none does."""
    row_numbers: Indices | None = None
    """The row of the file that each row came from, counted from 1."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    def column(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        listed = ", ".join(map(quoted, self.names[:30])) + (", …" if self.names[30:] else "")
        raise TableError(f"The table has no column {quoted(name)}. Its columns are {listed}.")

    def left_out(self, names: Iterable[str]) -> tuple[str, ...]:
        """Say which rows a fit on these columns loses, and why. Each row is counted once."""
        kept = np.ones(self.n_rows, dtype=bool)
        reasons = []
        for column in map(self.column, names):
            name = quoted(column.name)
            if unreadable := int(kept[column.unreadable].sum()):
                rows = counted(unreadable, "row")
                reasons.append(f"Left out {rows} where {name} cannot be read. {column.problem}")
                kept[column.unreadable] = False
            empty = np.flatnonzero(kept & np.isnan(column.values))
            if len(empty):
                first = empty[0] + 1 if self.row_numbers is None else self.row_numbers[empty[0]]
                where = f"row {first}" if len(empty) == 1 else f"the first is row {first}"
                reasons.append(f"Left out {counted(len(empty), 'row')} with no {name} ({where}).")
                kept[empty] = False
        return tuple(reasons)
