"""Split lines into cells, and find the separator that makes a table of them."""

import csv
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from blr_tables import limits
from blr_tables.errors import TableError
from blr_tables.header import find_layout
from blr_tables.layout import Layout, Row
from blr_tables.options import SEPARATORS

DELIMITERS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "none": "\x1f"}
TOKENS = {
    "space": re.compile(r'"[^"]*"(?![^ \t])|(?:\d{4}-\d\d-\d\d (?=\d\d?:\d\d))?[^ \t]+'),
    "aligned": re.compile(r"[^ \t]+(?: [^ \t]+)*"),
}
Spans = Sequence[tuple[int, int]]


def split(
    lines: Sequence[str], start: int, stop: int, separator: str, spans: Spans = ()
) -> tuple[list[int], list[list[str]], int]:
    """Split the lines from `start` to `stop`, or on to the end of a quoted cell.

    Returns the row numbers, the rows, and the index of the next line.
    """
    stop = min(stop, len(lines))
    if separator in TOKENS:
        rows = [_tokens(line, TOKENS[separator], spans) for line in lines[start:stop]]
        return list(range(start + 1, stop + 1)), rows, stop
    numbers, rows = [], []

    def source() -> Iterator[str]:
        for index in range(start, len(lines)):
            fresh = '"' in lines[index] and index == done
            yield (_with_dittos(lines, index, separator) if fresh else lines[index]) + "\n"

    read = partial(csv.reader, delimiter=DELIMITERS[separator], skipinitialspace=True)
    reader, done = read(source()), start
    try:
        for row in reader:
            numbers.append(done + 1)
            rows.append(row)
            first, done = done, start + reader.line_num
            if done > first + 1:  # A stray quotation mark must not swallow rows.
                list(read((line + "\n" for line in lines[first:done]), strict=True))
            if done >= stop:
                break
    except csv.Error:
        number = done + 1 if start + reader.line_num > done else numbers[-1]
        raise TableError(
            f"Row {number} opens a quotation mark that is not closed, or has a cell of over "
            f"{csv.field_size_limit():,} characters. Mend that row and try again."
        ) from None
    return numbers, rows, done


def _with_dittos(lines: Sequence[str], index: int, separator: str) -> str:
    """Escape quotation marks that stand alone as cells, in a line with its neighbours' cells."""
    line, delimiter = lines[index], DELIMITERS[separator]
    cells, near = line.split(delimiter), filter(None, lines[max(index - 1, 0) : index + 2])
    alone = cells.count('"') == line.count('"')
    regular = alone and all(other.count(delimiter) == len(cells) - 1 for other in near)
    return line.replace('"', '"' * 4) if regular else line


def _tokens(line: str, pattern: re.Pattern[str], spans: Spans) -> list[str]:
    """Split at spaces. A short row of an aligned table has its cells placed by position."""
    cells = pattern.findall(line)
    if len(cells) < len(spans):
        places = [
            next((j for j, (a, b) in enumerate(spans) if cell.start() < b and a < cell.end()), -1)
            for cell in pattern.finditer(line)
        ]
        if all(left < right for left, right in pairwise([-1, *places])):
            placed = dict(zip(places, cells, strict=True))
            cells = [placed.get(j, "") for j in range(len(spans))]
    if '"' in line:
        return [cell[1:-1] if cell[:1] == '"' == cell[1:][-1:] else cell for cell in cells]
    return cells


def column_spans(lines: Sequence[str], separator: str, layout: Layout) -> Spans:
    """Return the stretch of each column in space-aligned lines, or nothing if they overlap."""
    pattern = TOKENS[separator]
    data = (line for line in lines if layout.is_data(Row(0, pattern.findall(line))))
    rows = [[cell.span() for cell in pattern.finditer(line)] for line in data]
    columns = zip(*(row for row in rows if len(row) == layout.width), strict=True)
    spans = [(min(a for a, _ in column), max(b for _, b in column)) for column in columns]
    return spans if all(left[1] <= right[0] for left, right in pairwise(spans)) else ()


def find_separator(
    lines: Sequence[str], stop: int, header: int | None, chosen: str | None
) -> tuple[str, list[Row], Layout]:
    """Try each separator on the first `stop` lines, and return the best with its layout."""
    head = "\n".join(lines[:stop])
    present = {name for name, delimiter in DELIMITERS.items() if delimiter in head} | {"none"}
    if " " in head or "\t\t" in head:
        present |= {"space", "aligned"} if "  " in head or "\t" in head else {"space"}
    trials, scores, errors = [], [], []
    for name in [chosen] if chosen else filter(present.__contains__, SEPARATORS):
        try:
            rows, layout = _try(lines, stop, name, header)
        except TableError as error:
            errors.append(error)
            continue
        count, rank = _score(name, rows, layout)
        whole = count == len(rows) - 1 and {len(row.cells) for row in rows} == {layout.width}
        if whole and rank[0] == 2 and not (name == "space" and "aligned" in present):
            return name, rows, layout  # Names over rows of data, all equally wide.
        trials.append((name, rows, layout))
        scores.append((count, rank))
    if errors and not any(rank[0] > 0 for _, rank in scores):
        raise errors[0]
    most = max(count for count, _ in scores)
    best = max(range(len(trials)), key=lambda i: (scores[i][0] >= 0.7 * most, scores[i][1]))
    return trials[best]


def _try(
    lines: Sequence[str], stop: int, separator: str, header: int | None
) -> tuple[list[Row], Layout]:
    """Return the first rows and their layout under one separator."""
    numbers, cells, _ = split(lines, 0, stop, separator)
    limits.check_shape(1, max(map(len, cells)))
    for row in cells if separator in TOKENS else ():
        if row[1:] and row[0] in ("#", "##", "%", "//"):  # In "# year mean", the mark is no cell.
            row[:2] = ["#" + row[1]]
    rows = list(map(Row, numbers, cells))
    return rows, find_layout(rows, header, spaced=separator in TOKENS)


def _score(name: str, rows: list[Row], layout: Layout) -> tuple[int, tuple[float, ...]]:
    """Return how many rows have values, and what decides among separators that are close."""
    body = [row for row in rows if row.number >= layout.start and not row.is_blank]
    data = [row for row in body if layout.compare(row)[0] and (row.cells[1:] or name == "none")]
    if (layout.width > 1) == (name == "none"):
        return 0, (-1,)
    if not data:
        return 0, (0, name != "none" and name not in TOKENS)
    regular = sum(len(row.cells) == layout.width for row in data) / len(data)
    named = layout.header is not None and len(layout.header.cells) == layout.width
    if name == "none":  # "1,5" is two columns, unless a single name stands right above it.
        over = next((row for row in rows if row.number == data[0].number - 1), Row(0, ()))
        named = named and bool(over.filled) and not over.has_hash and "," not in over.cells[0]
        return len(data), (1 + named, 0)
    strong = name in ("tab", "semicolon", "bar")
    values = sum(row.n_values for row in data) / sum(len(row.filled) for row in data)
    return len(data), (1 + named, regular + strong / 4, values)
