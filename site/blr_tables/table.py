"""A table as it was understood: columns of numbers, its questions, and what was left out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from blr_tables.errors import TableError

Kind = Literal["number", "date", "text"]
Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

FORMATS: dict[str, str] = {
    "point": "Number, as 1,234.5",
    "comma": "Number, as 1.234,5",
    "either": "Number, as 1.5 or 1,5",
    "text": "Groups or labels",
    "clock": "Time, as 1:30 for 1.5",
    "hours": "Hours, as h:mm",
    "minutes": "Minutes, as m:ss",
    "ymd": "Date, year first",
    "dmy": "Date, day first",
    "mdy": "Date, month first",
    "day": "Day of the year, as 1 Mar",
    "serial": "Date, as a spreadsheet's day count",
}
TREATMENTS: dict[str, str] = {
    "skip": "Leave those rows out",
    "bare": "All are in one unit",
    "omit": "Leave them out",
    "limit": "Use the limit",
    "half": "Use half the limit",
    "missing": "It means missing",
    "keep": "It is a real value",
    "merge": "They are the same group",
    "apart": "They are different groups",
    "restart": "Time starts again",
    "onward": "Time runs on",
    "past": "Years are from 1930 to 2029",
    "future": "Years are from 1969 to 2068",
}
"""The other answers about a column. Several are joined to a format by "_", as in comma_half."""


def quoted(text: str) -> str:
    """Return a name or a cell in quotation marks, cut to a length that suits a message."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:59]}…"'


def counted(count: int, noun: str) -> str:
    """Return "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@dataclass(frozen=True, eq=False)
class Question:
    """Something that can be read in several ways. An answer is a value for the option `option`."""

    text: str
    option: str
    answers: dict[Any, str]
    """The label of each answer."""
    chosen: str | None = None
    """The answer that the user or the file has given, if either has."""
    readings: "dict[str, Column]" = field(default_factory=dict)
    """For a question about a column, what each answer makes of it."""
    examples: dict[int, str] = field(default_factory=dict)
    """Some cells on which the readings differ, by their position in the column."""


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Dates are decimal years, text is an index into `levels`, and NaN is missing."""

    name: str
    kind: Kind
    values: Floats
    levels: tuple[str, ...] = ()
    format: str = "point"
    unit: str = ""
    notes: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    samples: tuple[str, ...] = ()
    """The first few cells, as the file has them."""
    unreadable: Indices = field(default_factory=lambda: np.empty(0, np.intp))
    """The positions in `values` of cells that hold something, but not a value of this kind."""
    problem: str | None = None
    """A sentence that names the first unreadable cell and its row."""
    errors: str | None = None
    """The column that holds this one's error bars, from cells like 2.1 ± 0.2."""

    def __post_init__(self) -> None:
        self.values.setflags(write=False)

    @property
    def question(self) -> Question | None:
        """The question that holds the column. Until it is answered, the values are a guess."""
        return next((each for each in self.questions if each.chosen is None), None)


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length, with unique names, and how the file was read."""

    columns: tuple[Column, ...]
    n_rows: int
    sheets: tuple[str, ...] = ()
    hidden_sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: int = 0
    """The row of the file that holds the names, counted from 1, or 0 if none does."""
    row_numbers: Indices | None = None
    """The row of the file that each row came from, counted from 1."""
    top: Sequence[tuple[int, Sequence[str]]] = ()
    """The first rows of the file, and those where the table starts, each with its number."""
    notes: tuple[str, ...] = ()
    question: Question | None = None
    """A question about the whole file, which holds every column."""
    written: dict[str, NDArray[Any]] = field(default_factory=dict)
    """On request, each column of the file as text, exactly as it is written there."""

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
