"""Find the table in the first rows of a file: its width, its names and where its data start."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from blr_tables.cells import MISSING_TEXT, UNIT, VALUES, shape_of
from blr_tables.errors import TableError
from blr_tables.layout import Layout, Row
from blr_tables.table import Question, quoted

_YEAR = re.compile(r"\s*(1[89]|2[01])\d\d\s*").fullmatch
_DETAIL = re.compile(
    r".*[:=]|(report|title|author|source|export|project|operator|file)\b.*"
    r"|(export|generat|creat|download)ed\b.*",
    re.IGNORECASE,
)
"""The label of a line about the file, such as "Exported by", which may resemble a header."""


def find_layout(rows: Sequence[Row], header: int | None = None, spaced: bool = False) -> Layout:
    """Find the table among the first rows of a file.

    `header` is the user's choice of row, or 0 for none. `spaced` says that spaces separate the
    cells, so that any sentence has several, and only its width tells it from a row.
    """
    rows = [row for row in rows if not row.is_blank]
    below = [row for row in rows if row.number > (header or 0)]
    hashed = [row for row in below if row.has_hash and row.n_values and row.cells[0].strip()[1:]]
    labels = [row for row in hashed if " " not in row.cells[0].strip()]
    hashes_are_data = 2 * len(labels) > len(below)
    body = [row for row in below if hashes_are_data or not row.has_hash]
    if not body:
        raise TableError("The table has no rows of data.")
    tables = _tables(body)
    ends = (top.number for top in tables if header and top.number > body[0].number + 1)
    core = _core([row for row in body if row.number < end] if (end := next(ends, 0)) else body)
    layout = Layout(_usual_kinds(core, spaced), hashes_are_data=hashes_are_data)
    top = [row for row in rows if row.number <= core[0].number + 2]
    layout = replace(layout, data=core[-300:], top=[*top[:2], *top[2:][-6:]])
    if header:
        named = next((row for row in rows if row.number == header), None)
        if named is None:
            raise TableError(f"Row {header} is empty, so it cannot hold the column names.")
        return _under(layout, _uncommented(named), body, spaced)
    if spaced:
        longest = max(layout.width, *(len(row.cells) for row in core if layout.is_data(row)), 0)
        body = [_unlabelled(row, layout.width) for row in body]
        body = [row for row in body if layout.width - 1 <= len(row.cells) <= longest]
    first = next((row for row in body if layout.is_data(row)), core[0])
    start = first.number
    for row in reversed([row for row in body if row.number < start]):
        start -= row.number == start - 1 and bool(layout.compare(row)[0] or header == 0)
    found = [] if header == 0 else _headings(layout, body, core[-1].number)
    if not found and header is None:
        found = _header_near(layout, first, rows, core, spaced)
    named = found[0] if found else None
    rivals = [top for top, n in tables.items() if header is None and 2 * n >= len(core)]
    if named:  # Of two tables, the first is read unasked only if it is also the weightier.
        rivals = [top for top in rivals if top.number < named.number and top.filled != named.filled]
    answers = {r.number: f"Row {r.number}: {quoted(', '.join(r.filled))}" for r in rivals + found}
    if named is None:
        answers[0], layout = "None: the first rows are data", replace(layout, start=start)
    elif _may_be_data(layout, named, first):
        answers[0] = "None: that row is data"
        layout = replace(layout, start=named.number)
    else:
        above = [row for row in body if row.number == named.number - 1 and not row.n_values]
        if above and not spaced and (len(above[0].filled) > 1 or not above[0].cells[0].strip()):
            layout = replace(layout, groups=above[0])
        layout = _under(layout, named, body, spaced)
    question = Question("Which row holds the names of the columns?", "header", answers)
    return replace(layout, question=question if len(answers) > 1 else None)


def _tables(rows: Sequence[Row]) -> dict[Row, int]:
    """Return each row of words that seems to start a table, with the number of rows under it."""
    runs = [list(run) for _, run in groupby(rows, lambda row: row.n_values > 0)]
    return {
        top: len(data)
        for before, words, data in zip([[Row(-1, ())], *runs], runs, runs[1:], strict=False)
        if data[1:] and data[0].n_values and words[0].number > before[-1].number + 1
        if len((top := words[-1]).cells) == len(data[0].cells)
        and len(top.filled) >= max(2, len(data[0].filled))
        if not _DETAIL.fullmatch(top.filled[0])
    }


def _core(rows: Sequence[Row]) -> list[Row]:
    """Return the rows with values, from the weightiest run of equally wide ones onwards."""
    places = {row.number: row.number - place for place, row in enumerate(rows)}
    gaps = len(set(places.values()))
    double_spaced = 2 * gaps > len(rows)

    def run_of(row: Row) -> tuple[int, int]:
        return len(row.cells) if row.n_values else 0, 0 if double_spaced else places[row.number]

    runs = [list(run) for (width, _), run in groupby(rows, run_of) if width]
    if not runs:
        return list(rows[1:] or rows)
    best = max(reversed(runs), key=lambda run: sum(r.n_values**2 / len(r.filled) for r in run))
    core = list(best)
    for above, row in pairwise(rows[rows.index(best[-1]) :]):
        if row.n_values:
            core.append(row)
        elif row.filled[1:] and row.number > above.number + 1:
            break  # Another table, perhaps.
    return core


def _usual_kinds(rows: Sequence[Row], spaced: bool) -> tuple[str, ...]:
    widths = Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda width: (widths[width], width))
    kinds = []
    for j in range(width):
        counts = Counter(
            row.kinds[j]
            for row in reversed(rows)  # In a tie, the first row may be the header.
            if (len(row.cells) == width if spaced else len(row.cells) > j) and row.kinds[j]
        )
        kinds.append(max(counts, key=lambda kind: (counts[kind], kind in VALUES), default=""))
    return tuple(kinds)


def _headings(layout: Layout, rows: Sequence[Row], last: int) -> list[Row]:
    """Return the rows of words that could be the names, of this table or of an earlier one."""
    if not layout.has_values:
        return [row for row in rows if len(row.filled) >= min(2, layout.width)][:1]
    earlier: list[Row] = []
    found: list[Row] = []
    unbroken, n_data, streak = False, 0, 0  # Since the last heading, and directly above the row.
    for above, row in pairwise([Row(-1, ()), *(row for row in rows if row.number < last)]):
        touching, data = above.number == row.number - 1, layout.is_data(above)
        unbroken = unbroken and touching
        n_data += data or above.n_values > 1
        streak = streak + 1 if touching and data else 0
        if not layout.is_heading(row) or streak > 2 or (streak and layout.compare(above)[0] > 1):
            continue  # Words in the midst of data are no names.
        if found and len(found[-1].filled) == 2 and _DETAIL.fullmatch(found[-1].filled[0]):
            found.pop()
        if found and (found[0].filled == row.filled or layout.says_lost(row, 1 if unbroken else 2)):
            continue
        if not unbroken:  # Across a blank row, a heading is a rival only if it has data of its own.
            earlier, found = earlier[-9:] + (found if n_data > 1 else []), []
        found, unbroken, n_data = _better(found[-9:], row), True, 0
    return earlier + found


def _better(best: list[Row], row: Row) -> list[Row]:
    """Keep the rows with the most names, apart from units and descriptions under a full row."""
    if not best or _is_units(row):
        return best or [row]
    names, most = len(set(row.filled)), len(set(best[0].filled))
    if names != most:
        return [row] if names > most else best
    text = "".join(row.filled)
    wordy = re.search("[ {]", text) and len(text) > 1.5 * len("".join(best[0].filled))
    return best if wordy or row.n_values > best[0].n_values else [*best, row]


def _may_be_data(layout: Layout, row: Row, first: Row) -> bool:
    """Whether the row has something of the data about it. Names reach links, and data must not."""
    if not layout.has_values:
        return False
    if row is first:  # Numbers as names are plain only if they are years, or stand over an index.
        years = sum(map(bool, map(_YEAR, row.cells))) == row.n_values
        return not years and list(row.cells[:2]) != ["", "0"]
    cells = zip(layout.kinds, row.kinds, row.cells, strict=False)
    values = [(kind == usual, cell) for usual, kind, cell in cells if usual in VALUES]
    marks = any(
        (cell and cell in MISSING_TEXT) or (alike and not _YEAR(cell)) for alike, cell in values
    )
    return marks or (len(row.cells) == layout.width and layout.has_known_label(row))


def _header_near(
    layout: Layout, first: Row, rows: Sequence[Row], core: Sequence[Row], spaced: bool
) -> list[Row]:
    """Return a header that has numbers in it or too few cells, or is the end of a comment."""
    if _numbers_are_names(first, [row for row in core if row.number > first.number]):
        return [first]
    above = [row for row in rows if row.number < first.number]
    for row in reversed(above[-3:]):
        if row.has_hash:
            row = _uncommented(row)
            if len(row.cells) == layout.width and layout.is_heading(row):
                return [row]
        elif row is above[-1] and len(row.cells) == layout.width:
            named = len(row.filled) + (not row.cells[0])  # R leaves the first name empty.
            return [row] if 2 * named > layout.width else []
        elif row.number == first.number - 1 and not row.n_values:
            fewest = max(2, layout.width - 1) if spaced else 2
            return [row] if fewest <= len(row.filled) == len(row.cells) < layout.width else []
    return []


def _numbers_are_names(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row is years, doses or 0, 1, 2…, over columns that hold nothing of the kind."""
    places = [j for j, kind in enumerate(row.kinds) if kind == "number"]
    names = [row.cells[j].strip() for j in places]
    under = [r.cells[j].strip() for r in below[:20] for j in places if j < len(r.cells)]
    if len(names) < 2 or not under or not all(map(str.isdecimal, names)):
        return False
    if all(map(_YEAR, names)) and names in (sorted(set(names)), sorted(set(names))[::-1]):
        return 3 * sum(map(bool, map(_YEAR, under))) < len(under)
    indexed = not row.cells[0].strip() and names[0] == "0" == below[0].cells[0].strip()
    unlike = len(under) > 5 and set(map(shape_of, names)).isdisjoint(map(shape_of, under))
    return (indexed or unlike) and all(float(a) < float(b) for a, b in pairwise(names))


def _is_units(row: Row) -> bool:
    return 0 < len(row.filled) <= 2 * sum(bool(UNIT.fullmatch(cell)) for cell in row.filled)


def _uncommented(row: Row) -> Row:
    if not row.has_hash or re.match(r"\s*(# of |% )", row.cells[0]):
        return row
    first = row.cells[0].lstrip("#/ ")
    return Row(row.number, [first, *row.cells[1:]]) if first else row


def _unlabelled(row: Row, width: int) -> Row:
    """Drop the "Data:" from "Data:  y  x"."""
    labelled = len(row.cells) == width + 1 and row.cells[0].endswith(":")
    return Row(row.number, row.cells[1:]) if labelled else row


def _under(layout: Layout, header: Row, rows: Sequence[Row], spaced: bool) -> Layout:
    """Fit the layout to its header, and to rows of units or descriptions beneath it."""
    below = [row for row in rows if row.number > header.number]
    cells = list(_unlabelled(header, layout.width).cells if spaced else header.cells)
    if len(cells) == layout.width - 1 and _has_row_names(layout, below):
        cells, layout = ["", *cells], replace(layout, row_names=True)
    kinds = layout.kinds + ("",) * (len(cells) - layout.width)
    layout = replace(layout, kinds=kinds, header=Row(header.number, cells), start=header.number + 1)
    for row in below[:-1]:
        words = layout.is_heading(row) and not layout.says_lost(row)
        hits, misses = layout.compare(row)
        if hits or not (words or (misses and _is_units(row) and not layout.has_known_label(row))):
            break
        units = _is_units(row) and (not spaced or len(row.cells) == layout.width)
        layout = replace(layout, units=row if units else layout.units, start=row.number + 1)
    return layout


def _has_row_names(layout: Layout, rows: Sequence[Row]) -> bool:
    """Whether the first column is labels, which R writes without a name."""
    rows = [row for row in rows if layout.is_data(row)]
    labels = [row.cells[0].strip() for row in rows]
    if not all(len(row.cells) == layout.width and row.cells[-1].strip() for row in rows):
        return False
    if layout.kinds[0] == "text":
        return layout.kinds[-1] in VALUES
    return all(map(str.isdecimal, labels)) and len(set(labels)) == len(labels)
