"""How large a table may be. The limits keep a browser's 32-bit memory from running out."""

from blr_tables.errors import TableError

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 25_000_000
MAX_LINE = 1_000_000
MAX_UNPACKED = 600_000_000
MAX_SHEET_CELLS = 12_000_000
SPARE_ROWS = 1_000
"""Titles, names and footers do not count towards the limits on rows and cells."""
HEAD_ROWS = 1_500
"""The most rows that are searched for the header."""


def check_bytes(size: int) -> None:
    """Refuse a file that is too large. Call it before fetching the content, where possible."""
    if size > MAX_BYTES:
        raise TableError(
            f"The file is larger than the limit of {MAX_BYTES // 10**6} MB. "
            "Save only the rows and columns that you need."
        )


def check_shape(rows: int, columns: int, most_cells: int = MAX_CELLS) -> None:
    """Refuse a table with too many rows, columns or cells."""
    for count, spare, most, noun in (
        (rows, SPARE_ROWS, MAX_ROWS, "rows"),
        (columns, 0, MAX_COLUMNS, "columns"),
        (rows * columns, SPARE_ROWS * columns, most_cells, "cells"),
    ):
        if count > most + spare:
            raise TableError(
                f"The table spans {count:,} {noun}, and the limit is {most:,}. Keep only the "
                "rows and columns that you need, and clear any stray cell far from the rest."
            )
