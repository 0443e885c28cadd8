"""Read the rows of a text file, in bulk where they are regular."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate

import numpy as np

from blr_tables import limits
from blr_tables.body import FOOT, Body, block_rows, too_many_cells
from blr_tables.bulk import plan_bulk
from blr_tables.errors import TableError
from blr_tables.layout import VALUES, Layout, Row
from blr_tables.separators import (
    DELIMITERS,
    TOKENS,
    column_spans,
    find_separator,
    split,
    try_separator,
)

_SHORT = "Took the last cells of {rows} to be empty, as there were too few ({where}: {text})."


def read_delimited(
    text: str,
    separator: str | None,
    header: int | None,
    formats: Mapping[str, str],
    progress: Callable[[float], None],
) -> tuple[Body, str, dict[str, str]]:
    """Return the rows, the separator, and the formats that reading in bulk relied on."""
    lines = _lines(text)
    if declared := re.fullmatch(r'"?sep=(.)"?[;,\t ]*', lines[0]):  # A line for Excel's benefit.
        names = {delimiter: name for name, delimiter in DELIMITERS.items()}
        separator, lines[0] = separator or names.get(declared[1]), ""
    head = _head(lines, header)
    if separator is None:
        separator, layout = find_separator(lines, head, header)
    else:
        layout = try_separator(lines, head, separator, header)[1]
    limits.check_shape(len(lines), layout.width)
    _check_names_suffice(lines, layout, separator)
    done, spaced = layout.start - 1, separator in TOKENS
    spans = _spans(lines[done:head], separator, layout) if spaced else ()
    body, bulk = Body(layout), None
    while done < len(lines) and not body.ended:
        stop = done + (block_rows(layout.width) if bulk else 3 * FOOT)
        stop = min(stop, len(lines) - FOOT) if done < len(lines) - 2 * FOOT else len(lines)
        if bulk and stop < len(lines) and (columns := bulk.load(lines[done:stop])):
            body.add_columns(np.arange(done + 1, stop + 1), columns)
            done = stop
        else:
            numbers, rows, done = split(lines, done, stop, separator, spans)
            body.add_rows(numbers, rows)
            if spaced:
                _note_short_rows(body, numbers, rows)
        if bulk is None and done < len(lines) and body.n_rows:
            bulk = plan_bulk(body, separator, formats)
        progress(done / len(lines))
    return body, separator, bulk.formats if bulk else {}


def _lines(text: str) -> list[str]:
    limits.check_shape(max(text.count("\n"), text.count("\r") // 2), 1)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    lines[0] = lines[0].lstrip("\ufeff")
    while lines and not lines[-1].strip("\x1a\0 \t"):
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


def _spans(lines: Sequence[str], separator: str, layout: Layout) -> Sequence[tuple[int, int]]:
    pattern = TOKENS[separator]
    data = [line for line in lines if layout.is_data(Row(0, pattern.findall(line)))]
    return column_spans(data, separator, layout.width)


def _note_short_rows(body: Body, numbers: Sequence[int], rows: Sequence[Sequence[str]]) -> None:
    for number, cells in zip(numbers, rows, strict=True):
        if len(cells) < body.layout.width and body.layout.is_data(row := Row(number, cells)):
            body.note(_SHORT, row)


def _check_names_suffice(lines: Sequence[str], layout: Layout, separator: str) -> None:
    """Refuse "x,y" over "1,5,2,5": unquoted commas within numbers have split them."""
    if separator != "comma" or layout.header is None:
        return
    named = len(layout.header.cells)
    if layout.row_names and layout.kinds[0] != "text" and lines[layout.start - 1][:1] != '"':
        named -= 1
    if any(kind in VALUES or layout.row_names for kind in layout.kinds[named:]):
        numbers, rows, _ = split(lines, layout.start - 1, layout.start + 20, separator)
        for row in map(Row, numbers, rows):
            if len(row.cells) > named:
                raise too_many_cells(row, named)
