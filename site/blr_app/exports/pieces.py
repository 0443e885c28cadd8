"""A piece of an exported file, and CSV that a spreadsheet will not run."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from blr_app.data.store import has_table, table_name
from blr_app.state import State

_CELLS_AT_ONCE = 60_000
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
MARK = "\ufeff"  # Without it Excel reads UTF-8 as the local code page.


class Piece(NamedTuple):
    """`done` is the share of the export that is finished, and `remark` is for the user to read."""

    name: str
    text: str
    done: float = 1.0
    remark: str = ""


def stem(state: State) -> str:
    """Return the start of an exported file's name, in letters that every system allows."""
    named = "points" if state.own_data else state.scenario
    name = table_name(state) if has_table(state) else named
    return re.sub(r"[^\w+-]+", "-", re.sub(r"\.\w{1,5}$", "", name)).strip("-")[:80] or "table"


def blocks(rows: int, columns: int) -> Iterator[slice]:
    step = max(_CELLS_AT_ONCE // columns, 1)
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def inert(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def csv_lines(rows: Iterable[Sequence[object]]) -> str:
    """Write numbers bare and with all their digits, and text, already made `inert`, in quotes."""
    lines = io.StringIO()
    csv.writer(lines, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return lines.getvalue()
