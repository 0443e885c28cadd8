"""Read the rows of a text file, in bulk where they are regular."""

import re
from collections.abc import Callable, Sequence
from itertools import accumulate, takewhile

import numpy as np

from blr_tables import limits
from blr_tables.body import FOOT, Body, block_rows, too_many_cells, turned
from blr_tables.bulk import Bulk
from blr_tables.cells import VALUES
from blr_tables.errors import NotATable, TableError
from blr_tables.layout import Layout, Row
from blr_tables.options import Options
from blr_tables.separators import DELIMITERS, TOKENS, column_spans, find_separator, split

_SHORT = "Took the last cells of {rows} to be empty, as there were too few ({where}: {text})."


def read_delimited(
    text: str, options: Options, progress: Callable[[float], None]
) -> tuple[Body, str]:
    """Return the rows and the separator."""
    lines, separator, header = _lines(text), options.separator, options.header
    if declared := re.fullmatch(r'"?sep=(.)"?[;,\t ]*', lines[0]):  # A line for Excel's benefit.
        names = {delimiter: name for name, delimiter in DELIMITERS.items()}
        separator, lines[0] = separator or names.get(declared[1]), ""
    head = _head(lines, header)
    trusted = separator or header is not None or options.turn
    separator, first_rows, layout = find_separator(lines, head, header, separator)
    if not trusted:
        _check_is_table(first_rows, layout, separator in TOKENS)
    limits.check_shape(len(lines), layout.width)
    if options.turn:
        return turned(split(lines, 0, len(lines), separator)[1], header), separator
    if separator == "comma" and layout.header and not (header and layout.row_names):
        _check_names_suffice(lines, layout, len(layout.header.cells))
    done, spaced = layout.start - 1, separator in TOKENS
    spans = column_spans(lines[done:head], separator, layout) if spaced else ()
    body, bulk = Body(layout), None
    while done < len(lines):
        stop = done + (block_rows(layout.width) if bulk else 3 * FOOT)
        stop = min(stop, len(lines) - FOOT) if done < len(lines) - 2 * FOOT else len(lines)
        regular = stop < len(lines) and not (body.ended or options.written)
        if bulk and regular and (columns := bulk.load(lines[done:stop])):
            body.add_columns(np.arange(done + 1, stop + 1), columns)
            body.assumed, done = bulk.formats, stop
        else:
            numbers, rows, done = split(lines, done, stop, separator, spans)
            body.add_rows(numbers, rows)
            for row in map(Row, numbers, rows) if spaced else ():
                if len(row.cells) < layout.width and layout.is_data(row):
                    body.note(_SHORT, row)
        if bulk is None and done < len(lines) and body.n_rows:
            bulk = Bulk(body, separator, options.formats)
        progress(done / len(lines))
    return body, separator


def _lines(text: str) -> list[str]:
    limits.check_shape(max(text.count("\n"), text.count("\r") // 2), 1)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    lines[0] = lines[0].lstrip("\ufeff")
    while lines and not lines[-1].strip("\x1a \t,;"):
        lines.pop()
    if not lines:
        raise TableError("The file is empty.")
    if max(map(len, lines)) > limits.MAX_LINE:
        raise TableError(
            f"The file has a line of over {limits.MAX_LINE:,} characters, so it is not a table."
        )
    return lines


def _head(lines: Sequence[str], header: int | None) -> int:
    """Return how many lines to search for the layout. Comments are not counted."""
    start = header or 0
    while start < min(len(lines), limits.SPARE_ROWS) and lines[start][:1] in ("#", ""):
        start += 1
    sizes = accumulate(map(len, lines[start : start + limits.HEAD_ROWS]))
    return start + max(12, sum(size < 40_000 for size in sizes))


def _check_is_table(rows: Sequence[Row], layout: Layout, spaced: bool) -> None:
    """Refuse prose and programs, in which a few lines happen to have numbers in the same places."""
    rows = [r for r in rows if not r.is_blank and (layout.hashes_are_data or not r.has_hash)]
    values = sum(kind in VALUES for kind in layout.kinds)
    wordy = layout.kinds.count("text") > values
    below = [row for row in rows if row.number >= layout.start]
    if wordy and (spaced or not values):
        below = [row for row in below if len(row.cells) == layout.width > 1]
    regular = sum(bool(layout.compare(row)[0] or not values) for row in below)
    others = len(rows) - regular - bool(layout.header)
    if wordy and (spaced or not layout.header):
        sound = regular >= (2 if layout.header else 3 + 2 * spaced) and others <= regular / 2
    else:
        closes = regular == len(below) > 2 and layout.header is not None
        steady = regular >= 10 and (layout.header or 2 * regular > len(below))
        sound = closes or others <= (20 * regular if steady else regular + 5)
    if not sound:
        raise NotATable("It is not a table: too few of its lines are rows of the same columns.")


def _check_names_suffice(lines: Sequence[str], layout: Layout, named: int) -> None:
    """Refuse "x,y" over "1,5,2,5": unquoted commas within numbers have split them."""
    numbers, rows, _ = split(lines, layout.start - 1, layout.start + 20, "comma")
    if layout.row_names and layout.kinds[0] != "text" and lines[layout.start - 1][:1] != '"':
        data = [",".join(cells) for cells in rows if cells]
        thousands = all(re.search(r"\d,\d{3}\b", line) for line in data)
        named -= thousands or not any("." in line for line in data)
    if any(kind in VALUES or layout.row_names for kind in layout.kinds[named:]):
        for row in takewhile(lambda row: not layout.is_heading(row), map(Row, numbers, rows)):
            if len(row.cells) > named:
                raise too_many_cells(row, named)
