"""A row of a file, and the layout that says what a row of data looks like."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from blr_tables.cells import is_missing, numeral, plain, shape_of, tidy
from blr_tables.dates import is_clock, stamp

VALUES = ("number", "measure", "date", "clock")
"""The kinds of cell that only data hold. A measure is a number with a word: "12 kg"."""

_RULE = re.compile(r"(?=.*[-=_]{3})[-=+:|_ ]+|```\w*")
_ERROR = re.compile(r"#(N/|NV|NAME|[A-Z/01]+!)")


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: str) -> str:
    if is_missing(shape):
        return ""
    if stamp(shape):
        return "date"
    if is_clock(shape):
        return "clock"
    if form := numeral(shape):
        return "measure" if form.unit[-1:].isalpha() else "number"
    return "text"


@dataclass(frozen=True)
class Row:
    """A row of the file, counted from 1."""

    number: int
    cells: Sequence[str]

    @cached_property
    def kinds(self) -> list[str]:
        """The kind of each cell: one of `VALUES`, "text", or "" if it is missing."""
        return [_kind_of_shape(shape_of(plain(cell[:200]))) for cell in self.cells]

    @cached_property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]

    @cached_property
    def n_values(self) -> int:
        return sum(kind in VALUES for kind in self.kinds)

    @property
    def is_blank(self) -> bool:
        """Whether it is empty, or a line drawn across the table."""
        return not self.filled or _RULE.fullmatch(" ".join(self.filled)) is not None

    @property
    def has_hash(self) -> bool:
        first = self.cells[0].lstrip() if self.cells else ""
        return first.startswith(("#", "// ", "% ")) and not _ERROR.match(first)


@dataclass(frozen=True)
class Layout:
    """Where the table is, and what its rows look like."""

    kinds: tuple[str, ...]
    """The usual kind of cell in each column."""
    start: int = 1
    """The first row that may hold data."""
    header: Row | None = None
    groups: Row | None = None
    """A row above the header, which may tell equal names apart."""
    units: Row | None = None
    row_names: bool = False
    """Whether the header lacks a cell for the first column."""
    hashes_are_data: bool = False
    """Whether rows start with a label such as "#1", which is not a comment."""

    @property
    def width(self) -> int:
        return len(self.kinds)

    def compare(self, row: Row) -> tuple[int, int]:
        """Count the columns of values in which the row has such a value, and something else."""
        pairs = zip(self.kinds, row.kinds, strict=False)
        agree = [usual == kind for usual, kind in pairs if kind and usual in VALUES]
        return sum(agree), len(agree) - sum(agree)

    def is_data(self, row: Row) -> bool:
        hits, misses = self.compare(row)
        return hits > 0 and not misses

    def is_heading(self, row: Row) -> bool:
        """Whether the row has words over most of the columns of values."""
        columns = sum(kind in VALUES for kind in self.kinds)
        return 2 * self.compare(row)[1] > columns and len(row.filled) >= min(2, self.width)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """A unique name for each column."""
        names, groups = self.padded(self.header), self.padded(self.groups)
        repeated = {name for name, count in Counter(names).items() if count > 1 and name}
        group = ""
        for j, name in enumerate(names):
            group = groups[j] or group
            names[j] = f"{group} {name}".strip() if name in repeated else name or groups[j]
        taken: dict[str, None] = {}
        given = set(names)
        for j, name in enumerate(names):
            unique = stem = name or f"Column {j + 1}"
            copy = 1
            while unique in taken or (unique != name and unique in given):
                copy += 1
                unique = f"{stem} ({copy})"
            taken[unique] = None
        return tuple(taken)

    def padded(self, row: Row | None) -> list[str]:
        """Return a tidy text for each column."""
        cells = [tidy(cell)[:200] for cell in row.cells[: self.width]] if row else []
        return cells + [""] * (self.width - len(cells))
