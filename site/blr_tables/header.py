"""Find the table in the first rows of a file: its width, its names and where its data start."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from blr_tables.errors import TableError
from blr_tables.layout import VALUES, Layout, Row

_UNIT = re.compile(
    r"[(\[].*[)\]]|.{0,7}[%°/^²³$€£].{0,7}|units?:?|-|1|[kMGmµμncdh]?(m|g|s|[lL]|Pa|Hz|[NJWVAKΩ]|Wh"
    r"|mol|bar|eV)[23]?|min|h|hours?|days?|y(ea)?rs?|deg ?[CF]?|[CF]|pp[mb]|lbs?|ft|in|mph|rpm|psi"
    r"|k?cal|dB|pcs|count|USD|EUR|GBP|CHF|sec|rad|units?"
)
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
    core = _core(body)
    layout = Layout(_usual_kinds(core, spaced), hashes_are_data=hashes_are_data)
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
    named = None if header == 0 else _find_header(layout, body, core[-1].number)
    if named is None and header is None:
        named = _header_near(layout, first, rows, core, spaced)
    if named is None:
        start = first.number
        for row in reversed([row for row in body if row.number < start]):
            if row.number == start - 1 and (layout.compare(row)[0] or header == 0):
                start -= 1
        return replace(layout, start=start)
    above = [row for row in body if row.number == named.number - 1 and not row.n_values]
    if above and not spaced and (len(above[0].filled) > 1 or not above[0].cells[0].strip()):
        layout = replace(layout, groups=above[0])
    return _under(layout, named, body, spaced)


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


def _find_header(layout: Layout, rows: Sequence[Row], last: int) -> Row | None:
    """Return the row of words that heads the data, and not a stray one in their midst."""
    if not any(kind in VALUES for kind in layout.kinds):
        return next((row for row in rows if len(row.filled) >= min(2, layout.width)), None)
    found, unbroken = None, False
    hits: list[int] = []  # For each row of data directly above.
    for above, row in pairwise([Row(-1, ()), *rows]):
        if row.number >= last:
            break
        touching = above.number == row.number - 1
        unbroken = unbroken and touching
        hits = [*hits, layout.compare(above)[0]] if touching and layout.is_data(above) else []
        if not layout.is_heading(row) or len(hits) >= 3 or max(hits, default=0) >= 2:
            continue
        if found and found.filled == row.filled:
            continue
        if found and unbroken and not _DETAIL.fullmatch(found.filled[0]):
            under = found is above and (_is_units(row) or row.n_values > above.n_values)
            if under or _is_uniform(layout, row):
                continue
        found, unbroken = row, True
    return found


def _is_uniform(layout: Layout, row: Row) -> bool:
    """Whether one word stands for all the values, as in a row of data that says "lost"."""
    pairs = zip(layout.kinds, row.cells, strict=False)
    return len({cell.strip() for kind, cell in pairs if kind in VALUES}) == 1 < layout.width


def _header_near(
    layout: Layout, first: Row, rows: Sequence[Row], core: Sequence[Row], spaced: bool
) -> Row | None:
    """Return a header that has numbers in it or too few cells, or is the end of a comment."""
    if _numbers_are_names(first, [row for row in core if row.number > first.number]):
        return first
    above = [row for row in rows if row.number < first.number]
    for row in reversed(above[-3:]):
        if row.has_hash:
            row = _uncommented(row)
            if len(row.cells) == layout.width and layout.is_heading(row):
                return row
        elif row is above[-1] and layout.compare(row)[1] and len(row.cells) == layout.width:
            # "x, 2020" is names, but "oops, 3.75" is data with a bad cell.
            numbers = [c for c, kind in zip(row.cells, row.kinds, strict=True) if kind == "number"]
            whole = all(cell.strip().isdecimal() for cell in numbers)
            named = len(row.filled) + (not row.cells[0])  # R leaves the first name empty.
            return row if whole and 2 * named > layout.width else None
        elif row.number == first.number - 1 and not row.n_values:
            fewest = max(2, layout.width - 1) if spaced else 2
            return row if fewest <= len(row.filled) == len(row.cells) < layout.width else None
    return None


def _numbers_are_names(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row is years, or 0, 1, 2…, over columns that hold nothing of the kind."""
    places = [j for j, kind in enumerate(row.kinds) if kind == "number"]
    names = [row.cells[j].strip() for j in places]
    under = [r.cells[j].strip() for r in below[:20] for j in places if j < len(r.cells)]
    if len(names) < 2 or not under:
        return False
    year = re.compile(r"(1[89]|2[01])\d\d").fullmatch
    if all(map(year, names)) and names in (sorted(set(names)), sorted(set(names))[::-1]):
        return 3 * sum(map(bool, map(year, under))) < len(under)
    if names == [str(j) for j in range(len(names))]:
        indexed = not row.cells[0].strip() and below[0].cells[0].strip() == "0"
        return indexed or (len(under) >= 10 and all(len(cell) > 5 for cell in under))
    return False


def _is_units(row: Row) -> bool:
    units = sum(_UNIT.fullmatch(cell) is not None for cell in row.filled)
    return units > 0 and 2 * units >= len(row.filled)


def _uncommented(row: Row) -> Row:
    if not row.has_hash or re.match(r"\s*(# of |% )", row.cells[0]):
        return row
    first = row.cells[0].lstrip("#/ ")
    return Row(row.number, [first, *row.cells[1:]]) if first else row


def _unlabelled(row: Row, width: int) -> Row:
    """Drop the "Data:" from "Data:  y  x"."""
    if len(row.cells) == width + 1 and row.cells[0].endswith(":"):
        return Row(row.number, row.cells[1:])
    return row


def _under(layout: Layout, header: Row, rows: Sequence[Row], spaced: bool) -> Layout:
    """Fit the layout to its header, and to a row of units beneath it."""
    below = [row for row in rows if row.number > header.number]
    cells = list(_unlabelled(header, layout.width).cells if spaced else header.cells)
    if len(cells) == layout.width - 1 and _has_row_names(layout, below):
        cells, layout = ["", *cells], replace(layout, row_names=True)
    kinds = layout.kinds + ("",) * (len(cells) - layout.width)
    layout = replace(layout, kinds=kinds, header=Row(header.number, cells), start=header.number + 1)
    if below[1:] and not layout.compare(units := below[0])[0]:
        words = layout.is_heading(units) and not _is_uniform(layout, units)
        if words or (layout.compare(units)[1] and _is_units(units)):
            aligned = not spaced or len(units.cells) == layout.width
            return replace(layout, units=units if aligned else None, start=units.number + 1)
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
