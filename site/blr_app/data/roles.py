"""What each column of a table can be used for, and which ones a new table starts with."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from blr_app.errors import InputError
from blr_app.state.keys import MOST_WEIGHTS
from blr_tables.table import Column, Table, quoted

_LABEL = re.compile(r"id|index|idx|obs|case|nr|no\.?|#|row\w*|column ?1|unnamed.*|.*[ _.]id", re.I)


@dataclass(frozen=True)
class Profile:
    """How many cells of a column hold a value, and the least and greatest of them."""

    count: int
    low: float
    high: float


_profiles: WeakKeyDictionary[Column, Profile] = WeakKeyDictionary()


def profile(column: Column) -> Profile:
    """Views ask at each move of a slider, so each column is gone through only once."""
    if column not in _profiles:
        values = column.values
        ends = (float(end.reduce(values, initial=np.nan)) for end in (np.fmin, np.fmax))
        _profiles[column] = Profile(len(values) - int(np.count_nonzero(np.isnan(values))), *ends)
    return _profiles[column]


def not_a_target(column: Column) -> str | None:
    """Return why a column cannot be predicted, if it cannot."""
    if column.kind == "text":
        return f"{quoted(column.name)} is text, and the target must be a number."
    return not_an_input(column)


def not_an_input(column: Column) -> str | None:
    """Return why nothing can be predicted from a column, if so."""
    name, levels, count = quoted(column.name), len(column.levels), profile(column).count
    if not count:
        return f"{name} has no values."
    if levels > MOST_WEIGHTS:
        return f"{name} has {levels:,} different texts, and the limit is {MOST_WEIGHTS} weights."
    if levels >= 8 and levels > 0.6 * count:
        return f"{name} has {levels} different texts in {count} rows: labels, not groups."
    return None


def default_target(table: Table, inputs: tuple[str, ...] = ()) -> str:
    """Return the last column of numbers."""
    for column in reversed(table.columns):
        if column.kind == "number" and column.name not in inputs and not not_a_target(column):
            return column.name
    raise InputError(f"The table has no column of numbers to predict. {_found(table)}")


def default_input(table: Table, target: str) -> str:
    """Return the first other column of numbers that is not a row number, or the next best."""
    usable = (c for c in table.columns if c.name != target and not not_an_input(c))
    best = None
    for column in usable:
        if best is None or _drawback(column) < _drawback(best):
            best = column
        if not _drawback(best):
            break
    if best is None:
        raise InputError(
            f"The table needs a second column, of numbers, dates or groups, to predict"
            f" {quoted(target)} from. {_found(table)}"
        )
    return best.name


def _drawback(column: Column) -> int:
    values, about = column.values, profile(column)
    if about.low == about.high:
        return 5
    if column.kind != "number":
        return 1 if column.kind == "date" else 3
    steps = np.diff(values)
    if _LABEL.fullmatch(column.name) and (steps > 0).all() and (values % 1 == 0).all():
        return 4
    return 2 if values[0] in (0, 1) and len(values) > 2 and (steps == 1).all() else 0


def _found(table: Table) -> str:
    kinds = {"number": "numbers", "date": "dates", "text": "text"}
    listed = ", ".join(f"{quoted(c.name)} ({kinds[c.kind]})" for c in table.columns[:6])
    return f"It has {listed}{', …' if table.columns[6:] else '.'}"
