"""Read the rows of a sheet from an Excel or OpenDocument workbook."""

import datetime
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotLoaded,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from blr_tables import limits
from blr_tables.archive import check_archive
from blr_tables.body import Body, block_rows
from blr_tables.cells import Cell, text_of
from blr_tables.errors import TableError
from blr_tables.header import find_layout
from blr_tables.layout import Row
from blr_tables.table import quoted


def read_workbook(
    content: bytes, sheet: str | None, header: int | None, progress: Callable[[float], None]
) -> tuple[Body, tuple[str, ...], str]:
    """Return the rows of a sheet, the names of all sheets, and the name of that one."""
    with _library_errors():
        if content.startswith(b"PK"):
            check_archive(content, lambda done: progress(done / 3))
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            names = tuple(each.name for each in listed)
            if sheet is not None and sheet not in names:
                raise TableError(
                    f"The workbook has no sheet {quoted(sheet)}. "
                    f"Its sheets are {', '.join(map(quoted, names))}."
                )
            listed.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
            found = _first_table(book, [each.name for each in listed] if sheet is None else [sheet])
    searched = min(limits.HEAD_ROWS, max(30, 10_000 // found.width))
    layout = find_layout(_head(found, (header or 0) + searched), header)
    body, done = Body(layout, typed=True), layout.start - 1
    rows = islice(_rows(found), done, None)
    while not body.ended and (block := list(islice(rows, block_rows(layout.width)))):
        body.add_rows(range(done + 1, done + len(block) + 1), block)
        done += len(block)
        progress((2 + min(1, done / (found.total_height + 1))) / 3)
    return body, names, found.name


@contextmanager
def _library_errors() -> Iterator[None]:
    try:
        yield
    except (TableError, KeyboardInterrupt):
        raise
    except PasswordError:
        raise TableError("The workbook has a password. Save a copy without one.") from None
    except BaseException as error:  # A panic in calamine's Rust is not an Exception.
        raise TableError(
            "The file is damaged, or is not a workbook. Save the table again as xlsx or CSV."
        ) from error


def _first_table(book: CalamineWorkbook, names: Sequence[str]) -> CalamineSheet:
    """Return the first sheet with several rows of numbers, passing over covers and notes."""
    best, most = None, -1
    for name in names:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        except MergedCellsNotSupported:  # OpenDocument.
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if not sheet.height:
            continue
        limits.check_shape(sheet.total_height, sheet.width, limits.MAX_SHEET_CELLS)
        counts = [row.n_values for row in _head(sheet, 100)]
        if sum(count >= 2 for count in counts) >= 3:
            return sheet
        if sum(counts) > most:
            best, most = sheet, sum(counts)
    if best is None:
        raise TableError(f"The {'workbook' if names[1:] else 'sheet'} is empty.")
    return best


def _head(sheet: CalamineSheet, count: int) -> list[Row]:
    top = sheet.start[0] if sheet.start else 0
    rows = islice(enumerate(_rows(sheet), 1), top, top + count)
    return [Row(number, [text_of(cell) for cell in cells]) for number, cells in rows]


def _rows(sheet: CalamineSheet) -> Iterator[list[Cell]]:
    """Yield every row from the first of the sheet, so that row numbers are the spreadsheet's."""
    merges = _merges(sheet)
    spread: dict[int, tuple[int, Cell]] = {}  # By column: the last row of a merge, and its label.
    for index, raw in enumerate(sheet.iter_rows()):
        row = [cell if type(cell) is float or type(cell) is str else _cell(cell) for cell in raw]
        for column, last in merges.get(index, ()):
            spread[column] = last, row[column]
        for column, (last, label) in spread.items():
            if index <= last:
                row[column] = label
        yield row


def _merges(sheet: CalamineSheet) -> dict[int, list[tuple[int, int]]]:
    """Return, by first row, the column and the last row of each cell that is merged downwards."""
    merges: dict[int, list[tuple[int, int]]] = {}
    offset = sheet.start[1] if sheet.start else 0
    with suppress(MergedCellsNotLoaded, MergedCellsNotSupported):
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            if left == right and 0 <= left - offset < sheet.width:
                merges.setdefault(top, []).append((left - offset, bottom))
    return merges


def _cell(value: object) -> Cell:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return float(value)
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(value)
