"""Read rows like the first ones with `numpy.loadtxt`, which fails on any row that differs."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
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
_NOT_DATA = re.compile(r'\n(#|[,;|\t "]*\n)')


class Bulk:
    """A type for each column: int, float, or object for cells that stay text for now."""

    def __init__(self, body: Body, separator: str, chosen: Mapping[str, str]) -> None:
        """Plan from the first rows. Whole numbers stay int, so a later "1.250" is noticed."""
        self.separator, self.first_kind = separator, body.layout.kinds[0]
        self.types: list[type] = [object] * body.layout.width
        self.formats: dict[str, str] = {}
        """The format of the float columns, which the rest of each column must then keep to."""
        sources = [partial(body.cells, j) for j in range(body.layout.width)]
        for j, (column, *_) in understand(sources, body.row_numbers, separator, chosen):
            cells = "\n".join(cell for cell in body.cells(j).texts if cell not in _GAPS)
            settled = column.format in NUMBER_FORMATS and not column.question
            if not (settled and cells) or re.search(r"\d \d", cells):
                continue
            mark = "." if column.format == "point" else ","
            if not re.search(r"[^-+\d\n ]", cells):
                self.types[j] = int
            elif not re.search(rf"[^-+\deE\n {mark}]", cells) and mark in cells:
                # Marks are swapped for whole lines, so the float columns must agree on one.
                agrees = all(other == column.format for other in self.formats.values())
                if agrees and mark != DELIMITERS.get(separator):
                    self.types[j], self.formats[column.name] = float, column.format

    def load(self, lines: Sequence[str]) -> list[Floats | Sequence[Cell]] | None:
        """Return the columns of these lines, or None if they need a closer look."""
        text = "\n".join(["", *lines, ""])
        if lines[-1].count('"') % 2 or _NOT_DATA.search(text):
            return None
        spaced = self.separator == "aligned" or f'{DELIMITERS.get(self.separator)} "' in text
        if spaced and object in self.types:  # loadtxt would cut such text in other places.
            return None
        swap = "comma" in self.formats.values()
        fields = self._loadtxt(_swapped(lines) if swap else lines)
        if not fields or len(fields[0]) != len(lines):
            return None
        unchecked = self.types[0] is object and self.first_kind in VALUES  # As dates are.
        if unchecked and any(map(SUMMARY.match, set(fields[0]))):
            return None
        columns: list[Floats | Sequence[Cell]] = []
        for field in fields:
            if field.dtype == object:
                columns.append(_swapped(field.tolist()) if swap else field.tolist())
            elif np.isinf(field).any():
                return None
            else:
                columns.append(field.astype(float))
        return columns

    def _loadtxt(self, lines: Sequence[str]) -> list[NDArray[Any]]:
        """The second try allows missing values, with a converter per cell, which costs more."""
        gaps: Any = {j: _or_nan(each) for j, each in enumerate(self.types) if each is not object}
        for whole, converters in (("i8", None), ("f8", gaps)):
            with suppress(ValueError):
                table = np.loadtxt(
                    lines,
                    dtype=[("", whole if each is int else each) for each in self.types],
                    converters=converters,
                    delimiter=DELIMITERS.get(self.separator),
                    quotechar='"',
                    comments=None,
                    ndmin=1,
                    unpack=True,
                )
                return list(table)
        return []


def _swapped(texts: Sequence[str]) -> list[str]:
    return translate("\n".join(texts), bytes.maketrans(b".,", b",.")).split("\n")


def _or_nan(convert: Callable[[str], float]) -> Callable[[str], float]:
    return lambda text: np.nan if text in _GAPS else convert(text)
