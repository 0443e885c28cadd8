"""A column's cells, and their values in a given format."""

from collections import Counter
from collections.abc import Iterable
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
from blr_tables.table import Floats, Indices, Kind, quoted

NUMBER_FORMATS = ("point", "comma")
_TO_PYTHON = {
    "point": str.maketrans("dD", "ee", ",' "),
    "comma": str.maketrans("dD,", "ee.", ".' "),
}


@dataclass(frozen=True)
class Reading:
    """A column's cells read in one format."""

    kind: Kind
    format: str
    values: Floats
    levels: tuple[str, ...] = ()
    unit: str = ""
    notes: tuple[str, ...] = ()


@dataclass
class Cells:
    """One column before conversion. Each row has a number, or else NaN and a text."""

    name: str
    numbers: Floats
    texts: list[str] = field(repr=False)

    @cached_property
    def places(self) -> Indices:
        """The row of each of `texts`."""
        return np.flatnonzero(np.isnan(self.numbers))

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
        return {
            shape: (rows[start:stop], texts[start:stop])
            for shape, start, stop in zip(index, edges, edges[1:], strict=False)
            if not is_missing(shape)
        }

    def count(self, shapes: Iterable[str]) -> int:
        return sum(len(self.groups[shape][0]) for shape in shapes)

    @property
    def n_stored(self) -> int:
        return len(self.numbers) - len(self.texts)

    @cached_property
    def numerals(self) -> tuple[str, dict[str, Numeral]]:
        """The commonest unit, and the shapes that are numbers in it. "3k" is not 3 among "5"s."""
        forms = {shape: form for shape in self.groups if (form := numeral(shape))}
        units = Counter({"": self.n_stored})
        for shape, form in forms.items():
            units[form.unit] += self.count([shape])
        ranked = [unit for unit, _ in units.most_common()]
        if ranked[0] == "" or is_currency(ranked[0]):  # A currency is often on some rows only.
            unit = next(filter(is_currency, ranked), "")
            return unit, {s: form for s, form in forms.items() if form.unit in ("", unit)}
        unit = "" if self.n_stored else ranked[0]
        return unit, {s: form for s, form in forms.items() if form.unit == unit}

    @cached_property
    def proofs(self) -> Counter[str]:
        """For each number format, how many cells the other cannot read."""
        votes: Counter[str] = Counter()
        for shape, form in self.numerals[1].items():
            if len(form.formats) == 1:
                votes[min(form.formats)] += self.count([shape])
        return votes

    @cached_property
    def stamps(self) -> dict[str, dates.Stamp]:
        return {shape: form for shape in self.groups if (form := dates.stamp(shape))}

    @cached_property
    def clocks(self) -> list[str]:
        return list(filter(dates.is_clock, self.groups))


def kind_of_column(cells: Cells) -> str:
    """Return the kind that reads at least half of the cells that are not missing."""
    step = len(cells.numbers) // 500
    if step > 1 and not cells.n_stored:  # Spare a million names the search for numbers.
        sample = Cells(cells.name, cells.numbers[::step], cells.texts[::step])
        likely = {*sample.numerals[1], *sample.stamps}
        if len(sample.groups) > 100 and 10 * sample.count(likely) < sample.count(sample.groups):
            return "text"
    present = cells.count(cells.groups) + cells.n_stored
    if 2 * cells.count(cells.stamps) >= max(present, 1):
        return "date"
    if 2 * cells.count(cells.clocks) > present:
        return "clock"
    unit = cells.numerals[0]
    letters = {form.unit for form in map(numeral, cells.groups) if form and len(form.unit) == 1}
    if unit.isalpha() and unit in letters and len(letters) > 1:  # Labels such as 1A, 1B and 2A.
        return "text"
    readable = cells.count(cells.numerals[1]) + cells.n_stored
    return "number" if 2 * readable >= present else "text"


def read_as(cells: Cells, name: str) -> Reading:
    """Read a column in the named format."""
    if name == "text":
        return _read_text(cells)
    if name in NUMBER_FORMATS:
        return Reading("number", name, _read_numbers(cells, name), unit=cells.numerals[0])
    if name == "clock":
        values = np.full(len(cells.numbers), np.nan)
        for rows, texts in map(cells.groups.__getitem__, cells.clocks):
            values[rows] = list(map(dates.read_clock, texts))
        return Reading("number", name, values)
    numbers = _read_numbers(cells, max(NUMBER_FORMATS, key=cells.proofs.__getitem__))
    if name == "serial":
        return Reading("date", name, dates.read_serials(numbers))
    values = numbers if np.isnan(numbers).all() else dates.read_compact(numbers)
    for shape, form in cells.stamps.items():
        rows, texts = cells.groups[shape]
        values[rows] = dates.read_dates(texts, form, name)
    notes = []
    if any(form.short_year for form in cells.stamps.values()):
        notes = [f"Two-digit years in {quoted(cells.name)} were read as 1969 to 2068."]
    return Reading("date", name, values, notes=tuple(notes))


def _read_numbers(cells: Cells, name: str) -> Floats:
    values = cells.numbers.copy()
    for shape, form in cells.numerals[1].items():
        if name in form.formats:
            rows, texts = cells.groups[shape]
            if form.digits != slice(0, len(shape)):
                texts = [text[form.digits] for text in texts]
            numbers = map(float, "\n".join(texts).translate(_TO_PYTHON[name]).split("\n"))
            values[rows] = np.fromiter(numbers, float, len(rows)) * (-1 if form.negative else 1)
    values[np.isinf(values)] = np.nan
    return values


def _read_text(cells: Cells) -> Reading:
    texts = cells.texts
    if cells.n_stored:
        rest = iter(texts)
        texts = [text_of(x) if x == x else next(rest) for x in cells.numbers.tolist()]
    labels = {text: tidy(text) for text in set(texts)}
    levels = tuple(sorted(set(labels.values()) - MISSING_TEXT))
    index = {level: float(code) for code, level in enumerate(levels)}
    codes = {text: index.get(label, np.nan) for text, label in labels.items()}
    return Reading("text", "text", np.fromiter(map(codes.__getitem__, texts), float), levels)
