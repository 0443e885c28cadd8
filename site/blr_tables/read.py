"""Read a table from a file's bytes or from pasted text. docs/files.md gives the rules."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from blr_tables import limits
from blr_tables.body import Body
from blr_tables.cells import VALUES
from blr_tables.columns import Cells, n_read
from blr_tables.delimited import read_delimited
from blr_tables.errors import TableError
from blr_tables.formats import understand
from blr_tables.layout import Layout
from blr_tables.options import Options
from blr_tables.table import Column, Indices, Question, Table, counted
from blr_tables.text import GARBLED, check_text, decode, encoding_question
from blr_tables.totals import find_totals

Progress = Callable[[float], None]

_TURN = Question(
    "The file has a few long rows. Is each of them a variable?",
    "turn",
    {True: "Yes: turn the table", False: "No: each row is a case"},
)


def is_workbook(content: bytes) -> bool:
    """Whether the file starts as xlsx, ods or xls do. Its name is not to be trusted."""
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_table(content: bytes, *, progress: Progress | None = None, **given: Any) -> Table:
    """Read a text file or a workbook, or raise TableError.

    The other arguments are the fields of `Options`. `progress` receives fractions up to 1.
    """
    limits.check_bytes(len(content))
    options = Options(**given)
    if is_workbook(content):
        from blr_tables.workbook import read_workbook  # Fetches python-calamine.

        body, about = read_workbook(content, options, _share(progress, 0, 0.8))
        return _assemble(body, about, options, _share(progress, 0.8, 1))
    text, encoding = decode(content, options.encoding)
    table = replace(read_text(text, progress=progress, **given), encoding=encoding)
    words = (word for column in table.columns for word in (column.name, *column.levels[:99]))
    if encoding == "cp1252" and not options.encoding and any(map(GARBLED.search, words)):
        return replace(table, question=encoding_question(content) or table.question)
    return table


def read_text(text: str, *, progress: Progress | None = None, **given: Any) -> Table:
    """Read a table from text, as `read_table` does, with no library but NumPy."""
    limits.check_bytes(len(text))
    options = Options(**given)
    check_text(text)
    body, separator = read_delimited(text, options, _share(progress, 0, 0.7))
    return _assemble(body, Table((), 0, separator=separator), options, _share(progress, 0.7, 1))


def _share(progress: Progress | None, start: float, end: float) -> Progress:
    """Report one stage of the work as its share of the whole."""
    return lambda done: progress(start * (1 - done) + end * done) if progress else None


def _assemble(body: Body, about: Table, options: Options, progress: Progress) -> Table:
    """Fill in the table that `about` has begun."""
    layout = body.layout
    notes = [*about.notes, *_notes_on_head(layout), *body.finish()]
    rows, named, units = body.row_numbers, layout.padded(layout.header), layout.padded(layout.units)
    written = {}

    def cells(position: int, kept: Indices | None) -> Cells:
        found = body.cells(position) if kept is None else body.cells(position).take(kept)
        if options.written and (named[position] or any(found.written())):
            texts = np.array(found.written(), np.dtypes.StringDType())
            written[found.name] = np.strings.replace(texts, "\v", "\n")
        return found

    def columns(kept: Indices | None, progress: Progress) -> list[Column]:
        sources, found = [partial(cells, j, kept) for j in range(layout.width)], {}
        for j, read in understand(sources, rows, about.separator, options.formats):
            if unit := units[j].strip("()[]"):
                read = [replace(column, unit=column.unit or unit) for column in read]
            found[j] = read if named[j] or n_read(read[0]) or read[0].question else []
            progress(len(found) / layout.width)
        return [column for position in sorted(found) for column in found[position]]

    if not (found := columns(None, progress)):
        raise TableError("The table has no rows of data.")
    if (totals := find_totals(found)).any():
        where = ", ".join(map(str, rows[totals][:5])) + (", …" if totals.sum() > 5 else "")
        count = counted(totals.sum(), "row")
        notes.append(f"Left out {count} of totals or the like (row {where}).")
        rows = rows[~totals]
        found = columns(np.flatnonzero(~totals), lambda done: None)
    unnamed = not layout.header or layout.header.n_values > 1
    long = layout.width + (layout.kinds[0] == "text") > 2 * max(len(rows), 2)
    few = len(rows) + bool(layout.header) in (2, 3, 4) and set(layout.kinds[1:]) <= set(VALUES)
    return replace(
        about,
        columns=tuple(found),
        n_rows=len(rows),
        notes=tuple(notes),
        header=layout.header.number if layout.header else 0,
        row_numbers=rows,
        top=[(row.number, row.cells) for row in layout.top],
        question=_TURN if unnamed and long and few and options.turn is None else layout.question,
        written=written,
    )


def _notes_on_head(layout: Layout) -> list[str]:
    notes = []
    if above := (layout.header.number if layout.header else layout.start) - 1:
        notes.append(f"Skipped {counted(above, 'row')} above the table.")
    if layout.row_names:
        notes.append("The header is one name short, so the first column was taken for row labels.")
    if layout.header is None:
        notes.append("The table has no row of names, so its columns are numbered.")
    elif under := layout.start - layout.header.number - 1:
        notes.append(f"Took {counted(under, 'row')} under the names for units or descriptions.")
    return notes
