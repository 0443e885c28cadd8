"""A column's cells, and their values in a given format."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from blr_tables import dates
from blr_tables.cells import (
    MISSING_TEXT,
    Numeral,
    is_currency,
    is_missing,
    numeral,
    plain,
    shape_of,
    text_of,
    tidy,
)
from blr_tables.table import Column, Floats, Indices, Mask

NUMBER_FORMATS = ("point", "comma")
_TO_PYTHON = {
    "point": str.maketrans("dD", "ee", ",' "),
    "comma": str.maketrans("dD,", "ee.", ".' "),
    "either": str.maketrans("dD,", "ee.", "' "),
}


@dataclass
class Cells:
    """One column before conversion. Each row has a number, or else NaN and a text."""

    name: str
    numbers: Floats
    texts: list[str] = field(repr=False)
    assumed: str | None = None
    """The format in which `numbers` were read, if they came from text."""

    @cached_property
    def places(self) -> Indices:
        """The row of each of `texts`."""
        return np.flatnonzero(np.isnan(self.numbers))

    def cell(self, row: int) -> str:
        if np.isnan(self.numbers[row]):
            return self.texts[int(np.searchsorted(self.places, row))].strip()
        return text_of(float(self.numbers[row]))

    def written(self) -> list[str]:
        if not self.n_stored:
            return self.texts
        rest = iter(self.texts)
        return [text_of(x) if x == x else next(rest) for x in self.numbers.tolist()]

    def take(self, rows: Indices) -> "Cells":
        places = np.searchsorted(self.places, rows[np.isnan(self.numbers[rows])]).tolist()
        return Cells(self.name, self.numbers[rows], [self.texts[i] for i in places], self.assumed)

    @cached_property
    def groups(self) -> dict[str, tuple[Indices, list[str]]]:
        """The rows and the texts of each shape that is not a mark for a missing value."""
        if not self.texts:
            return {}
        joined = plain("\n".join(self.texts))
        shapes = shape_of(joined).split("\n")
        index = {shape: code for code, shape in enumerate(dict.fromkeys(shapes))}
        codes = np.fromiter(map(index.__getitem__, shapes), np.intp, len(shapes))
        order = np.argsort(codes, kind="stable")
        rows, texts = self.places[order], np.array(joined.split("\n"), object)[order].tolist()
        edges = [0, *np.cumsum(np.bincount(codes)).tolist()]
        spans = zip(index, edges, edges[1:], strict=False)
        return {shape: (rows[a:b], texts[a:b]) for shape, a, b in spans if not is_missing(shape)}

    def count(self, shapes: Iterable[str]) -> int:
        return sum(len(self.groups[shape][0]) for shape in shapes)

    def where(self, shapes: Iterable[str]) -> Mask:
        found = np.zeros(len(self.numbers), dtype=bool)
        for shape in shapes:
            found[self.groups[shape][0]] = True
        return found

    def read(self, shapes: Iterable[str], reader: Callable[[list[str], str], object]) -> Floats:
        """Return what `reader(texts, shape)` makes of the cells of these shapes, and else NaN."""
        values = np.full(len(self.numbers), np.nan)
        for shape in shapes:
            values[self.groups[shape][0]] = reader(self.groups[shape][1], shape)
        return values

    @property
    def n_stored(self) -> int:
        return len(self.numbers) - len(self.texts)

    @cached_property
    def numerals(self) -> dict[str, Numeral]:
        return {shape: form for shape in self.groups if (form := numeral(shape))}

    @cached_property
    def units(self) -> list[str]:
        """The units of the numbers, the commonest first. A currency may be on some rows only."""
        units = Counter({"": self.n_stored})
        for shape, form in self.numerals.items():
            units[form.unit] += self.count([shape]) * (bool(form.unit) or not form.bound)
        ranked = [unit for unit, count in units.most_common() if count] or [""]
        return list(filter(None, ranked)) if any(map(is_currency, ranked)) else ranked

    @cached_property
    def proofs(self) -> set[str]:
        """The number formats that read some cell which the other cannot."""
        sole = {min(form.formats) for form in self.numerals.values() if len(form.formats) == 1}
        return sole | {self.assumed} if self.assumed else sole

    @cached_property
    def stamps(self) -> dict[str, dates.Stamp]:
        return {shape: form for shape in self.groups if (form := dates.stamp(shape))}

    @cached_property
    def clocks(self) -> list[str]:
        return list(filter(dates.CLOCK.fullmatch, self.groups))


def read_as(cells: Cells, name: str) -> Column:
    """Read a column in the named format. What the format cannot read is NaN."""
    if name == "text":
        return read_groups(cells)
    if name in _TO_PYTHON:
        return read_numbers(cells, name)
    if name in ("clock", "hours", "minutes"):
        return _read_times(cells, name)
    if name == "day":
        return max((_read_days(cells, year) for year in (1970, 1972)), key=n_read)
    numbers = read_numbers(cells, max(cells.proofs, default="point")).values
    if name == "serial":
        return Column(cells.name, "date", dates.read_serials(numbers), format=name)
    seconds = cells.read(cells.stamps, lambda t, s: dates.read_seconds(t, cells.stamps[s], name))
    values = dates.decimal_years(seconds)
    if not np.isnan(numbers).all():
        values = np.where(np.isnan(values), dates.read_compact(numbers, name == "ymd"), values)
    return Column(cells.name, "date", values, format=name)


def n_read(column: Column) -> int:
    return int(np.isfinite(column.values).sum())


def read_numbers(cells: Cells, name: str, any_unit: bool = False) -> Column:
    """Read the cells that are in the column's commonest unit. "<5" is read as its limit."""
    unit, values = cells.units[0], cells.numbers.copy()
    if unit and "" in cells.units and not any_unit:
        values[:] = np.nan
    for shape, form in cells.numerals.items():
        in_unit = any_unit or form.unit == unit or form.unit not in cells.units
        how = name if name != "either" or form.marks < 2 else min(form.formats)
        if in_unit and (name == "either" or name in form.formats):
            rows, texts = cells.groups[shape]
            if form.digits != slice(0, len(shape)):
                texts = [text[form.digits] for text in texts]
            numbers = map(float, "\n".join(texts).translate(_TO_PYTHON[how]).split("\n"))
            values[rows] = np.fromiter(numbers, float, len(rows)) * (-1 if form.negative else 1)
    if unit.endswith("1"):  # A shape hides the digit of m2, which must be the same throughout.
        shapes = [shape for shape, form in cells.numerals.items() if form.unit == unit]
        powers = cells.read(shapes, lambda texts, _: [int(t.rstrip(" )")[-1]) for t in texts])
        power = powers[powers >= 0][0]
        values[np.abs(powers - power) > 0], unit = np.nan, f"{unit[:-1]}{power:.0f}"
    values[np.isinf(values)] = np.nan
    return Column(cells.name, "number", values, format=name, unit=unit)


def _read_times(cells: Cells, name: str) -> Column:
    values = cells.read(cells.clocks, lambda texts, _: list(map(dates.read_clock, texts)))
    if name == "minutes":
        hours = cells.where(s for s in cells.clocks if s.count(":") == 2 or "m" in s.lower())
        values[hours] = np.round(values[hours] * 3600, 9) / 60
    unit = "hours or minutes" if name == "clock" else name
    return Column(cells.name, "number", values, format=name, unit=unit)


def _read_days(cells: Cells, year: int) -> Column:
    """Count 1 January as day 1 of `year`, which is either a common year or a leap year."""
    forms = {shape: form for shape, form in cells.stamps.items() if form.may_be_day}
    seconds = cells.read(forms, lambda texts, s: dates.read_seconds(texts, forms[s], "", year))
    days = seconds / dates.DAY - 365 * (year - 1970) + 1
    return Column(cells.name, "number", days, format="day", unit="days")


def read_groups(cells: Cells, missing: frozenset[str] = MISSING_TEXT) -> Column:
    texts = cells.written()
    labels = {text: tidy(text) for text in dict.fromkeys(texts)}
    distinct = dict.fromkeys(labels.values())  # In the file's order, which sorts fastest.
    levels = tuple(sorted(level for level in distinct if level not in missing))
    index = {level: float(code) for code, level in enumerate(levels)}
    codes = {text: index.get(label, np.nan) for text, label in labels.items()}
    values = np.fromiter(map(codes.__getitem__, texts), float)
    return Column(cells.name, "text", values, levels, format="text")
