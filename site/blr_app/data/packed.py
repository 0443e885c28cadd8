"""A table that came from Python, as a file that keeps its types and every digit.

As a file it goes wherever the user's other tables go: into saved work, and into an exported page.
It is a first line, a line of JSON that describes the columns, and then each column's doubles.
"""

import json
from collections.abc import Mapping, Sequence

import numpy as np

from blr_app.data.years import as_dates
from blr_core.model.columns import as_labels, label
from blr_tables import limits
from blr_tables.errors import TableError
from blr_tables.table import Column, Floats, Kind, Table, quoted

START = b"BLR Explorer table, version 1\n"
_FORMAT_OF: dict[Kind, str] = {"number": "point", "date": "ymd", "text": "text"}


def pack(columns: Sequence[Column]) -> bytes:
    about = json.dumps([[column.name, column.kind, column.levels] for column in columns]).encode()
    padding = b" " * (-(len(START) + len(about) + 1) % 8)  # NumPy is slow on unaligned doubles.
    doubles = (column.values.astype("<f8").tobytes() for column in columns)
    return b"".join([START, about, padding, b"\n", *doubles])


def unpack(content: bytes, formats: Mapping[str, str]) -> Table:
    try:
        end = content.index(b"\n", len(START))
        about = json.loads(content[len(START) : end])
        values = np.frombuffer(content, "<f8", offset=end + 1).reshape(len(about), -1)
        stored = [_checked(row, *each) for each, row in zip(about, values, strict=True)]
    except (ValueError, TypeError, RecursionError):
        raise TableError("It has been cut short or changed since it was saved.") from None
    limits.check_shape(values.shape[1], len(stored))
    columns = (_read_as(column, formats.get(column.name, column.format)) for column in stored)
    return Table(tuple(columns), values.shape[1])


def _checked(values: Floats, name: str, kind: Kind, levels: Sequence[str]) -> Column:
    """Anyone can write such a file, so nothing in it is taken on trust."""
    known = values[~np.isnan(values)]
    sound = kind in _FORMAT_OF and all(isinstance(text, str) for text in (name, *levels))
    if kind == "text":
        sound &= bool(np.isin(known, np.arange(len(levels))).all())
    else:
        sound &= not levels and bool((np.abs(known) < (1e4 if kind == "date" else np.inf)).all())
    if not sound:
        raise ValueError(name)
    samples = tuple(_texts(values[:3], kind, levels))
    return Column(name, kind, values, tuple(levels), _FORMAT_OF[kind], samples=samples)


def _texts(values: Floats, kind: Kind, levels: Sequence[str] = ()) -> list[str]:
    if kind == "date":
        return as_dates(values)
    return [
        "" if np.isnan(value) else levels[int(value)] if levels else label(value)
        for value in values.tolist()
    ]


def _read_as(column: Column, form: str) -> Column:
    """Numbers and dates can be taken as groups. There is no text to read in any other way."""
    if form == column.format:
        return column
    if form != "text":
        raise TableError(
            f"{quoted(column.name)} came from Python as {column.kind}, and can be read only as"
            " that or as text. Convert it in Python."
        )
    groups = as_labels(column.values)
    levels = tuple(_texts(np.array(groups.levels, dtype=float), column.kind))
    return Column(column.name, "text", groups.codes, levels, "text", samples=column.samples)
