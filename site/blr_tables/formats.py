"""Choose one format for each column, from all of its cells, and say when that cannot be done."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from blr_tables.cells import text_of
from blr_tables.columns import NUMBER_FORMATS, Cells, Reading, kind_of_column, read_as
from blr_tables.dates import ORDERS, read_compact
from blr_tables.table import Column, Floats, Indices, counted, quoted

_DATE_NAME = re.compile(r"(?<![a-z])(date|datum|fecha)(?![a-z])", re.IGNORECASE)
_CODES_FOR_MISSING = (-99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999)
_SAMPLES = 8
_ORDER_NAMES = {"dmy": "the day", "mdy": "the month", "ymd": "the year"}


def understand(
    sources: Sequence[Callable[[], Cells]],
    row_numbers: Indices,
    separator: str | None,
    formats: Mapping[str, str],
) -> Iterator[tuple[int, Column, tuple[str, ...]]]:
    """Yield each column with its position and its notes.

    `sources` give the cells on demand, so that one column of text is in memory at a time.
    Columns that their own cells do not settle come last, when the others have given their clues.
    """
    proven: set[str] = set()
    undecided = []
    for position, source in enumerate(sources):
        cells = source()
        if cells.name in formats:
            readings = [read_as(cells, formats[cells.name])]
        else:
            readings = _candidates(cells)
        if len(readings) > 1:
            undecided.append(position)
            continue
        reading = readings[0]
        if reading.kind == "number" and cells.proofs[reading.format]:
            proven.add(reading.format)
        if reading.kind == "date" and any(form.orders for form in cells.stamps.values()):
            proven.add(reading.format)
        yield position, *_column(cells, readings, row_numbers)
    for position in undecided:
        cells = sources[position]()
        readings = _by_clues(cells, _candidates(cells), proven, separator)
        yield position, *_column(cells, readings, row_numbers)


def _candidates(cells: Cells) -> list[Reading]:
    """Return the best reading of a column, or all that are equally good and differ."""
    kind = kind_of_column(cells)
    if kind == "number":
        names = list(NUMBER_FORMATS)
        if cells.proofs["point"] != cells.proofs["comma"]:
            names = [max(names, key=cells.proofs.__getitem__)]
        elif not any(form.marked for form in cells.numerals[1].values()):
            names = ["point"]
        readings = _distinct([read_as(cells, name) for name in names])
        return readings if readings[1:] else [_date_in_disguise(cells, readings[0])]
    if kind == "date":
        usual = {order for form in cells.stamps.values() for order in form.orders}
        readings = [read_as(cells, order) for order in (ORDERS if usual else ["ymd"])]
        most = max(map(_n_read, readings))
        best = [reading for reading in readings if _n_read(reading) == most]
        if most >= 0.75 * cells.count(cells.stamps):  # Otherwise these are codes, like 2019-20.
            return _distinct([reading for reading in best if reading.format in usual] or best)
    return [read_as(cells, "clock" if kind == "clock" else "text")]


def _n_read(reading: Reading) -> int:
    return int(np.isfinite(reading.values).sum())


def _distinct(readings: list[Reading]) -> list[Reading]:
    first, *rest = readings
    return [first, *(r for r in rest if not np.array_equal(r.values, first.values, equal_nan=True))]


def _date_in_disguise(cells: Cells, reading: Reading) -> Reading:
    """Take whole numbers for dates if all are like 20240131, or are day counts named "date"."""
    values = reading.values[np.isfinite(reading.values)]
    if reading.unit or not len(values):
        return reading
    low, high = values.min(), values.max()
    days = low > 1800_00_00 and high < 2101_00_00
    months = low > 1800_00 and high < 2101_00 and len(np.unique(values)) >= 4
    if (days or months) and np.isfinite(read_compact(values)).all():
        return read_as(cells, "ymd")
    if low > 10_000 and high < 75_000 and _DATE_NAME.search(cells.name):
        note = f"The numbers in {quoted(cells.name)} were read as a spreadsheet's count of days."
        return replace(read_as(cells, "serial"), notes=(note,))
    return reading


def _by_clues(
    cells: Cells, readings: list[Reading], proven: set[str], separator: str | None
) -> list[Reading]:
    """Settle a column by the other columns or by the separator, if they agree on a format."""
    if readings[0].kind == "number" and cells.proofs:
        return readings  # The column contradicts itself.
    agreed = [reading for reading in readings if reading.format in proven]
    if agreed or readings[0].kind == "date":
        return agreed or readings
    point, comma = readings
    shapes = [shape[form.digits] for shape, form in cells.numerals[1].items()]
    if not any("," in shape for shape in shapes):  # Only values like 1.250.
        return [point] if separator in ("comma", "space", "aligned", "bar") else readings
    if separator == "comma" or point.unit in ("$", "£"):
        settled, mark = point, "thousands separator"
    elif separator == "semicolon" and "111" not in shapes:  # 950 beside 1,250 speaks against it.
        settled, mark = comma, "decimal comma"
    else:
        return readings
    return [replace(settled, notes=(f"The comma in {quoted(cells.name)} was read as a {mark}.",))]


def _column(
    cells: Cells, readings: list[Reading], row_numbers: Indices
) -> tuple[Column, tuple[str, ...]]:
    reading = readings[0]
    values, notes = reading.values, reading.notes

    def cell(row: int) -> str:
        if np.isnan(cells.numbers[row]):
            return cells.texts[int(np.searchsorted(cells.places, row))].strip()
        return text_of(float(cells.numbers[row]))

    filled = ~np.isnan(cells.numbers)
    if reading.kind != "text":
        for rows, _ in cells.groups.values():
            filled[rows] = True
    unreadable = np.flatnonzero(filled & np.isnan(values))
    problem = doubt = None
    if len(unreadable):
        row = unreadable[0]
        problem = (
            f"Row {row_numbers[row]} of {quoted(cells.name)} holds {quoted(cell(row))}, "
            f"which is not a {reading.kind}{_expectation(cell(row), reading)}."
        )
    if readings[1:]:
        other = readings[1].values
        differ = np.flatnonzero((values != other) & ~(np.isnan(values) & np.isnan(other)))
        doubt = _doubt(cells, cell(differ[0]), readings)
    if reading.kind == "number" and (code := _code_for_missing(values)):
        hidden = values == code
        values = np.where(hidden, np.nan, values)
        count = counted(int(hidden.sum()), "row")
        notes += (f"In {quoted(cells.name)}, {code:g} was read as a missing value ({count}).",)
    column = Column(
        name=cells.name,
        kind=reading.kind,
        values=values,
        levels=reading.levels,
        format=reading.format,
        doubt=doubt,
        choices=tuple(each.format for each in readings) if doubt else (),
        samples=tuple(cell(row)[:200] for row in range(min(_SAMPLES, len(values)))),
        unit=reading.unit,
        unreadable=unreadable,
        problem=problem,
    )
    return column, notes


def _expectation(text: str, reading: Reading) -> str:
    """Explain the refusal of a cell that would be a number in another column."""
    if reading.format == "clock":
        return " in the form 1:30"
    alone = Cells("", np.array([np.nan]), [text])
    if reading.kind != "number" or not alone.numerals[1]:
        return ""
    if alone.numerals[0] != reading.unit:
        return " in the same unit as the others"
    return f" with a decimal {reading.format}" if alone.proofs else ""


def _doubt(cells: Cells, example: str, readings: list[Reading]) -> str:
    start = f"{quoted(cells.name)} holds {quoted(example)}"
    if readings[0].kind == "date":
        options = " or ".join(_ORDER_NAMES[reading.format] for reading in readings)
        return f"{start}, and no date shows whether {options} comes first. Choose its format."
    if cells.proofs:
        return f"{quoted(cells.name)} mixes decimal points and decimal commas. Choose its format."
    return (
        f"{start}, and nothing shows whether the {'comma' if ',' in example else 'point'} marks "
        "decimals or thousands. Choose its format: 1,234.5 or 1.234,5."
    )


def _code_for_missing(values: Floats) -> float | None:
    """Return a code such as -999, if the column has one that lies apart from its values."""
    lowest = float(np.fmin.reduce(values))
    if lowest not in _CODES_FOR_MISSING or not len(rest := values[values > lowest]):
        return None
    low, high = float(rest.min()), float(rest.max())
    return lowest if low >= 0 or low - lowest > high - low else None
