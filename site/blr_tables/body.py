"""Gather the rows of a table, column by column, leaving out what is not data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import cast

import numpy as np

from blr_tables import limits
from blr_tables.cells import VALUES, Cell, text_of
from blr_tables.columns import Cells
from blr_tables.errors import TableError
from blr_tables.header import find_layout
from blr_tables.layout import Layout, Row
from blr_tables.table import Floats, Indices, counted, quoted
from blr_tables.totals import SUMMARY

FOOT = 200
"""How many rows at the end are searched for a footer."""

# The first cell of a row that may not be data. Other rows of the right width pass unexamined.
_ODD_START = re.compile(rf"\s*(?:$|[#%`]|//|[-=_:]{{3}})|{SUMMARY.pattern}", re.IGNORECASE)

_REPEATS = "Skipped {rows} repeating the header ({where})."
_COMMENTS = "Skipped {rows} of comments ({where})."
_PROSE = "Skipped {rows} of text ({where}: {text})."
_FOOTER = "Skipped {rows} below the table ({where}: {text})."
_ENDED = "Skipped {rows} of another table or a note ({where}: {text})."
_SUMMARIES = "Left out {rows} of totals or other summaries ({where}: {text})."
_OVERFULL = "Left out {rows} with more cells than the table has columns ({where}: {text})."


def block_rows(width: int) -> int:
    """How many rows to handle at a time."""
    return max(FOOT, 100_000 // width)


class Body:
    """The data so far. A block of a column is kept as an array and one string, to save memory."""

    def __init__(self, layout: Layout, typed: bool = False) -> None:
        """`typed` says that cells may be numbers, as in a workbook."""
        self.layout, self.typed, self.n_rows = layout, typed, 0
        self.key = next((j for j, kind in enumerate(layout.kinds) if kind), 0)
        """The first column that is not empty, where a row shows if it is not data."""
        self.assumed: dict[str, str] = {}
        """The format of each column whose numbers were converted as they were read."""
        self._blocks: list[tuple[Indices, list[tuple[Floats | None, str | None]]]] = []
        self._held: list[tuple[int, Sequence[Cell]]] = []
        self._after_gap = False
        self._counts: Counter[str] = Counter()
        self._first: dict[str, Row] = {}

    @property
    def ended(self) -> bool:
        """Whether another table has begun, so that no more rows belong to this one."""
        return _ENDED in self._first

    def is_plain(self, firsts: Sequence[Cell]) -> bool:
        """Whether rows with these cells in the key column are all data."""
        texts = {cell for cell in firsts if isinstance(cell, str)}
        names = self.layout.header.cells if self.layout.header else ()
        return not self.ended and texts.isdisjoint(names) and not any(map(_ODD_START.match, texts))

    def add_rows(self, numbers: Sequence[int], rows: Sequence[Sequence[Cell]]) -> None:
        """Add rows as the file has them, with their row numbers."""
        layout, held, key = self.layout, self._held, self.key
        name = layout.header.cells[key] if layout.header and layout.header.cells[key:] else None
        width, odd = layout.width, _ODD_START.match
        for number, cells in zip(numbers, rows, strict=True):
            if self.ended:
                self._counts[_ENDED] += any(cells)
                continue
            first = cells[key] if len(cells) == width else ""
            usual = not (isinstance(first, str) and (odd(first) or first == name))
            if usual and not self._after_gap:
                held.append((number, cells))
                continue
            bare = cells.count("") == len(cells)  # Spreadsheets leave these by the million.
            if bare or (row := Row(number, [text_of(cell) for cell in cells])).is_blank:
                self._after_gap = bool(held or self.n_rows)
            elif reason := self._reason_to_skip(row):
                self.note(reason, row)
            else:
                held.append((number, [*cells[:width], *[""] * (width - len(cells))]))
        self.flush(keep=FOOT)

    def add_columns(self, numbers: Indices, columns: Sequence[Floats | Sequence[Cell]]) -> None:
        """Add rows that are known to be data."""
        self.flush()
        self._store(numbers, columns)
        self._after_gap = False

    def flush(self, keep: int = 0) -> None:
        """Store all but the last `keep` of the rows held back in case they are a footer."""
        if (count := len(self._held) - keep) > 0:
            numbers, rows = zip(*self._held[:count], strict=True)
            del self._held[:count]
            self._store(np.array(numbers, np.intp), list(zip(*rows, strict=True)))

    def finish(self) -> list[str]:
        """Drop the footer, and return notes on all that was skipped."""
        self._drop_footer()
        self.flush()
        if self._counts.get(_OVERFULL, 0) > max(1, self.n_rows // 20):
            raise too_many_cells(self._first[_OVERFULL], self.layout.width)
        if not self.n_rows:
            raise TableError("The table has no rows of data.")
        notes = []
        for reason, row in self._first.items():
            count, text = self._counts[reason], quoted(" ".join(row.filled))
            where = f"row {row.number}" if count == 1 else f"from row {row.number}"
            notes.append(reason.format(rows=counted(count, "row"), where=where, text=text))
        return notes

    @property
    def row_numbers(self) -> Indices:
        return np.concatenate([numbers for numbers, _ in self._blocks])

    def cells(self, position: int) -> Cells:
        """Return all that has been stored of one column."""
        parts, texts = [], []
        for numbers, columns in self._blocks:
            stored, joined = columns[position]
            parts.append(np.full(len(numbers), np.nan) if stored is None else stored)
            texts += [] if joined is None else joined.split("\n")
        name = self.layout.names[position]
        return Cells(name, np.concatenate(parts), texts, self.assumed.get(name))

    def note(self, reason: str, row: Row) -> None:
        """Count a row under a reason: a sentence with places for {rows}, {where} and {text}."""
        self._counts[reason] += 1
        if reason not in self._first or row.number < self._first[reason].number:
            self._first[reason] = row

    def _store(self, numbers: Indices, columns: Sequence[Floats | Sequence[Cell]]) -> None:
        self.n_rows += len(numbers)
        self._blocks.append((numbers, [self._packed(column) for column in columns]))

    def _packed(self, cells: Floats | Sequence[Cell]) -> tuple[Floats | None, str | None]:
        """Return the numbers, with NaN for text, and the texts as lines of one string."""
        if isinstance(cells, np.ndarray):
            gaps = int(np.isnan(cells).sum())
            return cells, "\n" * (gaps - 1) if gaps else None
        numbers, texts = None, cast(Sequence[str], cells)
        if self.typed and (types := set(map(type, cells))) != {str}:
            if types == {float}:
                return np.array(cells), None
            numbers = np.array([np.nan if isinstance(cell, str) else cell for cell in cells])
            texts = [text_of(cells[row]) for row in np.flatnonzero(np.isnan(numbers)).tolist()]
        joined = "\n".join(texts)
        if joined.count("\n") >= len(texts):
            joined = "\n".join(text.replace("\n", "\v") for text in texts)
        return numbers, joined if texts else None

    def _reason_to_skip(self, row: Row) -> str | None:
        layout = self.layout
        if layout.header and row.filled == layout.header.filled:
            return _REPEATS
        if row.has_hash and not layout.hashes_are_data:
            label = layout.kinds[0] == "text" and re.match(r"\s*(#\S|# of |%)", row.cells[0])
            if not (label and layout.is_data(row)):
                return _COMMENTS
        hits, misses = layout.compare(row)
        heading = self._after_gap and not row.n_values and layout.is_heading(row)
        if heading and not layout.says_lost(row, 2):
            return _ENDED
        self._after_gap = self._after_gap and not hits
        place = next(j for j, cell in enumerate(row.cells) if cell.strip())
        usual = layout.kinds[place] if place < layout.width else ""
        if usual != "text" and SUMMARY.match(row.cells[place]):
            return _SUMMARIES
        if not any(extra := row.kinds[layout.width :]):
            return None
        sentence = row.kinds[0] == "text" and (usual != "text" or ":" in row.cells[0])
        if sentence or not row.n_values:
            return _PROSE
        remark = not misses and layout.kinds[-1] in VALUES and not set(extra) & set(VALUES)
        return None if remark else _OVERFULL

    def _drop_footer(self) -> None:
        """Drop the closing rows that hold no values, or values after a label such as "Source:"."""
        while self.layout.has_values and self._held[not self.n_rows :]:
            row = Row(self._held[-1][0], [text_of(cell) for cell in self._held[-1][1]])
            hits, misses = self.layout.compare(row)
            if hits and not (row.filled[0].endswith(":") or (misses and ": " in row.filled[0])):
                return
            if not hits and (not any(row.kinds) or (len(row.filled) > 1 and not misses)):
                return  # Its values are only missing.
            self.note(_FOOTER, row)
            self._held.pop()


def turned(rows: Sequence[Sequence[Cell]], header: int | None) -> Body:
    """Read the longest rows of a file as the columns of a table."""
    rows = [row for row in rows if len(row) - row.count("") > 2]
    limits.check_shape(1, len(rows))
    rows = list(zip_longest(*rows, fillvalue=""))
    head = [Row(number, list(map(text_of, cells))) for number, cells in enumerate(rows, 1)]
    body = Body(find_layout(head, header), typed=True)
    body.add_rows(range(body.layout.start, len(rows) + 1), rows[body.layout.start - 1 :])
    return body


def too_many_cells(row: Row, width: int) -> TableError:
    return TableError(
        f"Row {row.number} has {len(row.cells)} cells, but the table has "
        f"{counted(width, 'column')}. Name every column, put quotation marks around cells that "
        "contain the separator, or choose another separator or header row."
    )
