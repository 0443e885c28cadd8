"""Read rows like the first ones with `numpy.loadtxt`, which fails on any row that differs."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from blr_tables.body import Body
from blr_tables.cells import MISSING_TEXT, VALUES, Cell, translate
from blr_tables.columns import NUMBER_FORMATS
from blr_tables.formats import understand
from blr_tables.separators import DELIMITERS
from blr_tables.table import Floats
from blr_tables.totals import SUMMARY

_GAPS = MISSING_TEXT - {"."}  # That one would be mistaken once the marks are swapped.


@dataclass(frozen=True)
class Bulk:
    """The type of each column: int, float, or object for cells that stay text for now."""

    types: Sequence[type]
    separator: str
    formats: dict[str, str]
    """The format of the float columns, which the rest of each column must then keep to."""
    labels_are_odd: bool
    """Whether the first column is values that stay text, so "Total" would not stop loadtxt."""

    def load(self, lines: Sequence[str]) -> list[Floats | Sequence[Cell]] | None:
        """Return the columns of these lines, or None if they need a closer look."""
        text = "\n".join(lines)
        if lines[-1].count('"') % 2 or "\n#" in text or text.startswith("#") or not text.strip():
            return None
        spaced = self.separator == "aligned" or f'{DELIMITERS.get(self.separator)} "' in text
        if spaced and object in self.types:  # loadtxt would cut such text in other places.
            return None
        swap = "comma" in self.formats.values()
        lines = _swapped(lines) if swap else lines
        table = self._loadtxt(lines, gaps=False)
        if table is None:
            table = self._loadtxt(lines, gaps=True)
        if table is None or len(table) != len(lines):
            return None
        columns: list[Floats | Sequence[Cell]] = []
        empty = np.ones(len(lines), dtype=bool)
        for j, each in enumerate(self.types):
            if each is object:
                cells = table[f"f{j}"].tolist()
                columns.append(_swapped(cells) if swap else cells)
            else:
                values = table[f"f{j}"].astype(float)
                if np.isinf(values).any():
                    return None
                empty &= np.isnan(values)
                columns.append(values)
        if self.labels_are_odd and any(map(SUMMARY.match, table["f0"].tolist())):
            return None
        bare = (not lines[row].strip(',;|\t "') for row in np.flatnonzero(empty).tolist())
        return None if any(bare) else columns

    def _loadtxt(self, lines: Sequence[str], gaps: bool) -> NDArray[Any] | None:
        """With `gaps`, a converter per cell allows missing values, at a few times the cost."""
        stored = {int: "f8" if gaps else "i8", float: "f8", object: "O"}
        numeric = {j: each for j, each in enumerate(self.types) if each is not object}
        try:
            return np.loadtxt(
                lines,
                dtype=[(f"f{j}", stored[each]) for j, each in enumerate(self.types)],
                converters={j: _or_nan(each) for j, each in numeric.items()} if gaps else None,
                delimiter=DELIMITERS.get(self.separator),
                quotechar='"',
                comments=None,
                ndmin=1,
            )
        except ValueError:
            return None


def _swapped(texts: Sequence[str]) -> list[str]:
    return translate("\n".join(texts), bytes.maketrans(b".,", b",.")).split("\n")


def _or_nan(convert: Callable[[str], float]) -> Callable[[str], float]:
    return lambda text: np.nan if text in _GAPS else convert(text)


def plan_bulk(body: Body, separator: str, chosen: Mapping[str, str]) -> Bulk:
    """Plan from the first rows. Whole numbers are read as such, so a later "1.250" is noticed."""
    sources = [partial(body.cells, j) for j in range(body.layout.width)]
    types: list[type] = [object] * len(sources)
    formats: dict[str, str] = {}
    for j, (column, *_) in understand(sources, body.row_numbers, separator, chosen):
        cells = "\n".join(cell for cell in body.cells(j).texts if cell not in _GAPS)
        settled = column.format in NUMBER_FORMATS and not column.question
        if not (settled and cells) or re.search(r"\d \d", cells):
            continue
        mark = "." if column.format == "point" else ","
        if not re.search(r"[^-+\d\n ]", cells):
            types[j] = int
        elif not re.search(rf"[^-+\deE\n {mark}]", cells) and mark in cells:
            # Marks are swapped for whole lines, so the float columns must agree on one.
            agrees = all(other == column.format for other in formats.values())
            if agrees and mark != DELIMITERS.get(separator):
                types[j], formats[column.name] = float, column.format
    return Bulk(types, separator, formats, types[0] is object and body.layout.kinds[0] in VALUES)
