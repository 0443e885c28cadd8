"""A row of a file, and the layout that says what a row of data looks like."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from blr_tables.cells import VALUES, kinds_of, shape_of, tidy
from blr_tables.table import Question

_RULE = re.compile(r"(?=[-=+:|_ ]+$).*[-=_]{3}.*|```\w*")
_ERROR = re.compile(r"#(N/|NV|NAME|[A-Z/01]+!)")


@lru_cache(maxsize=256)
def _compare(usual: tuple[str, ...], kinds: tuple[str, ...]) -> tuple[int, int]:
    agree = [a == b for a, b in zip(usual, kinds, strict=False) if b and a in VALUES]
    return sum(agree), len(agree) - sum(agree)


@dataclass(frozen=True, eq=False)
class Row:
    """A row of the file, counted from 1."""

    number: int
    cells: Sequence[str]

    @cached_property
    def kinds(self) -> tuple[str, ...]:
        return kinds_of(self.cells)

    @cached_property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]

    @cached_property
    def n_values(self) -> int:
        return sum(map(self.kinds.count, VALUES))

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
    data: Sequence[Row] = ()
    """Some rows of data, to compare others with."""
    top: Sequence[Row] = ()
    question: Question | None = None

    @property
    def width(self) -> int:
        return len(self.kinds)

    @property
    def has_values(self) -> bool:
        return not set(VALUES).isdisjoint(self.kinds)

    def compare(self, row: Row) -> tuple[int, int]:
        """Count the columns of values in which the row has such a value, and something else."""
        return _compare(self.kinds, row.kinds)

    def is_data(self, row: Row) -> bool:
        hits, misses = self.compare(row)
        return hits > 0 and not misses

    def is_heading(self, row: Row) -> bool:
        """Whether the row has words over most of the columns of values."""
        columns = _compare(self.kinds, self.kinds)[0]
        return 2 * self.compare(row)[1] > columns and len(row.filled) >= min(2, self.width)

    @cached_property
    def _labels(self) -> set[tuple[int, str]]:
        places = [j for j, kind in enumerate(self.kinds) if kind == "text"]
        return {(j, shape_of(row.cells[j])) for row in self.data for j in places if row.cells[j:]}

    def has_known_label(self, row: Row) -> bool:
        """Whether a cell recurs in its column of text, if with other digits, as P07 does in P12."""
        return any(cell and (j, shape_of(cell)) in self._labels for j, cell in enumerate(row.cells))

    def says_lost(self, row: Row, fewest: int = 1) -> bool:
        """Whether it is a row of data with words for its values, as in "B, pending, pending"."""
        cells = zip(self.kinds, row.cells, strict=False)
        words = [cell.strip() for kind, cell in cells if kind in VALUES]
        uniform = len(set(words)) == 1 < self.width and len(words) >= fewest
        return uniform or self.has_known_label(row)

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
