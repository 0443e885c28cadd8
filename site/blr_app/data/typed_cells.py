"""A value of a table's column as a person types it and reads it: a date, a day or a time."""

import numpy as np

from blr_app.data.store import has_table, table_of
from blr_app.data.years import as_dates
from blr_app.errors import InputError
from blr_app.state import State
from blr_app.ui.typed import read_number
from blr_tables.table import Column, quoted

_EXAMPLES = {"day": "1 Mar", "clock": "1:30", "hours": "1:30", "minutes": "1:30"}


def column_of(state: State, name: str) -> Column | None:
    """Return the column, if it is one whose cells are not plain numbers or groups."""
    found = (c for c in table_of(state).columns if c.name == name) if has_table(state) else ()
    return next((c for c in found if c.kind == "date" or c.format in _EXAMPLES), None)


def as_typed(column: Column, value: float) -> str:
    """Return a date for a box, with its time only if the column has times. Otherwise nothing."""
    if column.kind != "date" or not 1000 <= value < 3000:
        return ""
    text, *some = as_dates(np.append(value, column.values[:20]))
    return text.replace("T", " ") if "T" in "".join(some) else text.partition("T")[0]


def read_cell(column: Column, text: str) -> float:
    """Read text as a cell of the column would be read. A plain number stands for itself."""
    from blr_tables.columns import Cells
    from blr_tables.formats import understand

    cells = Cells(column.name, np.array([np.nan]), [text[:100].replace("\n", " ")])
    formats = {} if column.format in ("ymd", "serial") else {column.name: column.format}
    ((_, (read, *_)),) = understand([lambda: cells], np.array([1]), None, formats)
    like = read.kind == column.kind and not read.question and np.isfinite(read.values[0])
    if like and (read.kind == "date" or ":" in text or column.format == "day"):
        return float(read.values[0])
    try:
        return read_number(text)
    except InputError:
        example = _EXAMPLES.get(column.format, "2022-07-01")
        raise InputError(f"Type {quoted(column.name)} like {example}.") from None
