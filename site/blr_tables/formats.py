"""Choose the one format that explains a whole column, or ask which of several is meant."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from blr_tables import dates
from blr_tables.cells import DITTOS, PLUS_MINUS, UNDETECTED, UNIT, kinds_of
from blr_tables.columns import NUMBER_FORMATS, Cells, n_read, read_as
from blr_tables.questions import Interview, treat
from blr_tables.table import Column, Indices, counted, quoted

_DATE_NAME = re.compile(r"(?<![a-z])(date|datum|fecha)(?![a-z])", re.IGNORECASE)
_RATIO = re.compile(r" *1:([1-9]|[1-9][05]|12|16|32|64|\d{3,}) *")
_SAMPLES = 8


def understand(
    sources: Sequence[Callable[[], Cells]],
    row_numbers: Indices,
    separator: str | None,
    formats: Mapping[str, str],
) -> Iterator[tuple[int, list[Column]]]:
    """Yield each position with its column, and with a second one if it has error bars.

    `sources` give the cells on demand, so that one column of text is in memory at a time.
    Columns that their own cells do not settle come last, when the others have shown their formats.
    """
    shown: set[str] = set()
    waiting = list(range(len(sources)))
    for turn, position in enumerate(waiting):
        last, columns = turn >= len(sources), []
        cells, notes = _without_dittos(sources[position]())
        for part in [cells] if formats.get(cells.name) == "text" else _split(cells):
            talk = Interview(part, re.findall("[^_]+", formats.get(part.name, "")), [], [*notes])
            column = _choose(talk, shown if last else set(), separator if last else None)
            if not last and talk.questions and not talk.questions[0].chosen:
                waiting.append(position)
                break
            dated = column.kind == "date" and any(form.orders for form in part.stamps.values())
            if not last and (dated or (column.kind == "number" and part.proofs)):
                shown.add(column.format)
            columns.append(_finished(talk, treat(talk, column), row_numbers))
        else:
            value, bars = columns[0], columns[-1]
            relative = bars.unit == "%" != value.unit
            if bars is not value and n_read(bars) == n_read(value) and not relative:
                columns[0] = replace(value, errors=bars.name)
            yield position, columns


def _without_dittos(cells: Cells) -> tuple[Cells, list[str]]:
    if DITTOS.isdisjoint(cells.texts):
        return cells, []
    rows = np.arange(len(cells.numbers))
    rows[marks := cells.places[[text in DITTOS for text in cells.texts]]] = 0
    note = f"Read {counted(len(marks), 'ditto mark')} in {quoted(cells.name)} as the cell above."
    return cells.take(np.maximum.accumulate(rows)), [note]


def _split(cells: Cells) -> list[Cells]:
    """Make two columns of cells like 2.1 ± 0.2."""
    sample = cells.texts[:: len(cells.texts) // 500 + 1]
    if "number" not in kinds_of(filter(PLUS_MINUS.search, sample)):
        return [cells]
    pairs = [[*PLUS_MINUS.split(text, 1), ""] for text in cells.written()]
    values = Cells(cells.name, cells.numbers, [pairs[row][0] for row in cells.places.tolist()])
    return [values, Cells(f"{cells.name} ±", np.full(len(pairs), np.nan), [p[1] for p in pairs])]


def _choose(talk: Interview, shown: set[str], separator: str | None) -> Column:
    """Read the column as the kind of thing that at least half of its filled cells are."""
    cells = talk.cells
    if talk.format:
        return _times(talk) if talk.format == "clock" else read_as(cells, talk.format)
    if (step := len(cells.numbers) // 500) > 1 and not cells.n_stored:
        few = Cells(cells.name, cells.numbers[::step], cells.texts[::step])
        if len(few.groups) > 100 and 10 * few.count({*few.numerals, *few.stamps}) < 500:
            return read_as(cells, "text")  # Spares a million names the search for numbers.
    present = cells.count(cells.groups) + cells.n_stored
    if 2 * cells.count(cells.stamps) >= max(present, 1):
        return _dates(talk, shown)
    if 2 * cells.count(cells.clocks) > present:
        return _times(talk)
    numbers = {*cells.numerals, *filter(UNDETECTED.fullmatch, cells.groups)}
    if 2 * (cells.count(numbers) + cells.n_stored) < present or _are_labels(cells, numbers):
        return read_as(cells, "text")
    return _maybe_dates(talk, _numbers(talk, shown, separator))


def _are_labels(cells: Cells, numbers: set[str]) -> bool:
    """Whether the cells are like 1st and 2nd, like 1A and 1B, or like 10mg, 20mg and placebo."""
    if not cells.n_stored and all(form.bound for form in cells.numerals.values()):
        return bool(cells.groups)
    if not all(unit.isalpha() for unit in cells.units):
        return False
    if cells.units == ["th"] or (cells.units[1:] and not all(map(UNIT.fullmatch, cells.units))):
        return True
    words = cells.count(cells.groups.keys() - numbers)
    return 40 * words > len(cells.texts) >= 2 * len(set(cells.texts))


def _numbers(talk: Interview, shown: set[str], separator: str | None) -> Column:
    cells = talk.cells
    if len(cells.proofs) == 2:
        readings = {name: read_as(cells, name) for name in ("either", *NUMBER_FORMATS)}
        return talk.ask("mixes decimal points and decimal commas. How is it meant?", readings)
    if cells.proofs:
        return read_as(cells, min(cells.proofs))
    shapes = [shape[form.digits] for shape, form in cells.numerals.items()]
    if not any(form.marks for form in cells.numerals.values()):
        return read_as(cells, "point")
    readings, usual = {name: read_as(cells, name) for name in NUMBER_FORMATS}, ""
    commas, points = (any(mark in shape for shape in shapes) for mark in ",.")
    if commas and points:
        readings["either"] = read_as(cells, "either")
    elif others := shown & readings.keys():
        usual = min(others) if len(others) == 1 else ""
    elif points:
        usual = "point" if separator in ("comma", "space", "aligned", "bar") else ""
    elif separator == "comma" or cells.units[0] in ("$", "£"):
        usual = "point"
        talk.notes.append(f"The comma in {talk.name} was read as a thousands separator.")
    elif separator == "semicolon" and "111" not in shapes:  # 950 beside 1,250 speaks against it.
        usual = "comma"
        talk.notes.append(f"The comma in {talk.name} was read as a decimal comma.")
    return talk.ask("holds {cell}. Is that mark for decimals or thousands?", readings, usual=usual)


def _maybe_dates(talk: Interview, column: Column) -> Column:
    """Look at numbers that are all like 20240131, 202401 or 2024.01, or are named "date"."""
    low, high = np.fmin.reduce(column.values), np.fmax.reduce(column.values)
    if column.unit or talk.questions:
        return column
    named, scale = _DATE_NAME.search(column.name), 10_000 if low > 1e7 else 100 if low > 1e5 else 1
    if named and 10_000 < low <= high < 75_000:  # Other programs count from 1858, 1960 or 1970.
        name, sure = "serial", 30_000 < low <= high < 50_000
    elif 1800 * scale < low <= high < 2101 * scale and (scale > 1 or low % 1):
        values = column.values[np.isfinite(column.values)]
        if not np.isfinite(dates.read_compact(values, dotted=True)).all():
            return column
        name, sure = "ymd", scale > 100 or (scale > 1 and bool(named or len(set(values)) >= 8))
    else:
        return column
    if not sure:
        readings = {column.format: column, name: read_as(talk.cells, name)}
        return talk.ask("holds {cell}. Is that a number or a date?", readings)
    talk.notes.append(f"The numbers in {talk.name} were read as dates.")
    return _dates(talk, set()) if name == "ymd" and talk.cells.stamps else read_as(talk.cells, name)


def _dates(talk: Interview, shown: set[str]) -> Column:
    cells = talk.cells
    if all(form.may_be_day for form in cells.stamps.values()):
        return _days_or_years(talk)
    usual = {order for form in cells.stamps.values() for order in form.orders}
    if any(form.may_be_day and form.year for form in cells.stamps.values()):
        cells.stamps = {shape: form for shape, form in cells.stamps.items() if not form.may_be_day}
    every = {order: read_as(cells, order) for order in (dates.ORDERS if usual else ["ymd"])}
    possible = int(np.any([np.isfinite(each.values) for each in every.values()], axis=0).sum())
    year, part = np.divmod(every["ymd"].values[np.isfinite(every["ymd"].values)], 1)
    monthly = all(form.part("month") and not form.part("day") for form in cells.stamps.values())
    seasons = monthly and len(set(year)) > 1 and np.all(np.round(12 * part) == year % 100)
    if seasons or possible < 0.75 * cells.count(cells.stamps):  # Codes, like 2007-08 or 2019-20.
        return read_as(cells, "text")
    whole = {order: each.values for order, each in every.items() if n_read(each) == possible}
    best = whole.keys() & usual & shown or whole.keys() & usual or {*whole} or {"dmy", "mdy"}
    spans = {order: np.nanmax(values) - np.nanmin(values) for order, values in whole.items()}
    if 0 < 10 * spans.get("ymd", 0) < max(spans.get(order, 0) for order in best):
        best.add("ymd")  # Few write 24/01/15 for 2024, but read so, these dates lie close together.
    readings = {order: each for order, each in every.items() if order in best}
    return talk.ask("holds dates like {cell}. Which part comes first?", readings)


def _days_or_years(talk: Interview) -> Column:
    """Tell "Mar 10" as a day from "Mar-10" as a month of 2010, by how the cells follow on."""
    readings = {name: read_as(talk.cells, name) for name in ("day", "ymd")}
    days, years = map(n_read, readings.values())
    steps = np.abs(np.diff(readings["ymd"].values))
    monthly, spaced = (steps > 0) & (steps < 0.3), all("-" not in s for s in talk.cells.stamps)
    if days > years or (days == years and spaced and (steps > 0).any() and not monthly.any()):
        return readings["day"]
    usual = "ymd" if years > days or (not spaced and 2 * monthly.sum() > len(steps)) else ""
    return talk.ask("holds dates like {cell}. Is that a day or a year?", readings, usual=usual)


def _times(talk: Interview) -> Column:
    """Two fields are h:mm or m:ss, which matters to the values only beside cells with three."""
    cells = talk.cells
    readings = {name: read_as(cells, name) for name in ("minutes", "hours")}
    short = [shape for shape in cells.clocks if shape.count(":") == 1]
    if not short or any("m" in shape.lower() for shape in cells.clocks):
        return readings["hours"]
    if any("." in shape or "," in shape for shape in short):  # Only seconds have decimals.
        return readings["minutes"]
    if len(short) == len(cells.clocks):
        readings = {"clock": read_as(cells, "clock")}
        if all(_RATIO.fullmatch(text) for _, texts in cells.groups.values() for text in texts):
            readings["text"] = read_as(cells, "text")
        return talk.ask("holds {cell}. Is that a time, or a ratio that names a group?", readings)
    rows, values = cells.where(short), readings["hours"].values
    race = np.fmax.reduce(values[~rows]) < 24 < np.fmax.reduce(values[rows]) < 60
    text = "holds {cell} among times with three parts. Is that minutes or hours?"
    return talk.ask(text, readings, rows, "minutes" if race else "")


def _finished(talk: Interview, column: Column, row_numbers: Indices) -> Column:
    cells, unreadable = talk.cells, column.unreadable
    if len(unreadable):
        cell = cells.cell(unreadable[0])
        like = " like the others" if kinds_of([cell]) != ("text",) else ""
        where = f"Row {row_numbers[unreadable[0]]} of {talk.name} holds {quoted(cell)}"
        column = replace(column, problem=f"{where}, which is not a {column.kind}{like}.")
    if column.format in ("clock", "hours", "minutes", "day"):
        talk.notes.append(f"{talk.name} is counted in {column.unit}.")
    samples = tuple(cells.cell(row)[:200] for row in range(min(_SAMPLES, len(cells.numbers))))
    return replace(column, samples=samples, notes=(*talk.notes,), questions=(*talk.questions,))
