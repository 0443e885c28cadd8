"""Read the rows of a sheet from an Excel or OpenDocument workbook."""

import datetime
import io
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
import python_calamine as calamine
from python_calamine import CalamineSheet, CalamineWorkbook

from blr_tables import limits
from blr_tables.archive import Extras, Merge, survey, survey_xls
from blr_tables.body import FOOT, Body, block_rows, turned
from blr_tables.cells import Cell, text_of
from blr_tables.errors import OtherFile, TableError
from blr_tables.header import find_layout
from blr_tables.layout import Row
from blr_tables.options import Options
from blr_tables.table import Table, counted, quoted

_ISO_DURATION = re.compile(r"(-?)PT(\d+)H(\d\d)M([\d.]+)S")
# A time of 24 hours or more, in a format without [h], arrives as a day early in 1900.
_DAY_ZERO = datetime.datetime(1899, 12, 31)


def read_workbook(
    content: bytes, options: Options, progress: Callable[[float], None]
) -> tuple[Body, Table]:
    """Return the rows of a sheet, and a table with only what is known of the sheets."""
    zipped = content.startswith(b"PK")
    with _library_errors():
        extras = survey(content, lambda done: progress(done / 3)) if zipped else {}
        book = calamine.load_workbook(io.BytesIO(content))
        listed = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        names = tuple(s.name for s in listed)
        hidden = tuple(s.name for s in listed if s.visible != calamine.SheetVisibleEnum.Visible)
        if options.sheet is not None and options.sheet not in names:
            raise TableError(
                f"The workbook has no sheet {quoted(options.sheet)}. "
                f"Its sheets are {', '.join(map(quoted, names))}."
            )
        wanted = [options.sheet] if options.sheet else [n for n in names if n not in hidden]
        with book:
            sheet = _first_table(book, wanted, merges=not zipped)
    extra = (extras if zipped else survey_xls(content, names)).get(sheet.name, Extras())
    notes = []
    if unseen := extra.hidden_rows:
        notes.append(f"Also read {counted(unseen, 'row')} that the sheet hides or filters out.")
    if extra.unsaved_formulas:
        notes.append(
            f"No value is saved for {counted(extra.unsaved_formulas, 'formula')}, so those cells"
            " are empty. Open the workbook in a spreadsheet and save it again."
        )
    about = Table((), 0, names, hidden, sheet.name, notes=tuple(notes))
    merges = extra.merges if zipped else sheet.merged_cell_ranges
    if options.turn:
        columns = _columns(list(_rows(sheet, merges)))
        return turned(list(zip(*columns, strict=True)), options.header), about
    searched = min(limits.HEAD_ROWS, max(30, 10_000 // sheet.width))
    layout = find_layout(_head(sheet, merges, (options.header or 0) + searched), options.header)
    body, done = Body(layout, typed=True), layout.start - 1
    rows, footer = islice(_rows(sheet, merges), done, None), sheet.total_height - FOOT
    size = block_rows(layout.width)
    while block := list(islice(rows, min(size, footer - done) if done < footer else None)):
        numbers, columns = np.arange(done + 1, done + len(block) + 1), _columns(block)
        if done < footer and body.is_plain(columns[body.key]):
            body.add_columns(numbers, columns)
        else:
            body.add_rows(numbers.tolist(), list(zip(*columns, strict=True)))
        done += len(block)
        progress((2 + min(1, done / (sheet.total_height + 1))) / 3)
    return body, about


def sheet_names(content: bytes) -> list[str]:
    """List the sheets of a workbook that `read_workbook` has found safe to open."""
    with _library_errors(), calamine.load_workbook(io.BytesIO(content)) as book:
        return book.sheet_names


@contextmanager
def _library_errors() -> Iterator[None]:
    try:
        yield
    except (TableError, KeyboardInterrupt):
        raise
    except calamine.PasswordError:
        raise OtherFile("The workbook has a password. Save a copy without one.") from None
    except BaseException as error:  # A panic in calamine's Rust is not an Exception.
        raise OtherFile(
            "It is damaged, or is not a workbook. Unpack it, or save it as xlsx or CSV."
        ) from error


def _first_table(book: CalamineWorkbook, names: Sequence[str], merges: bool) -> CalamineSheet:
    """Return the first sheet with several rows of values, passing over covers and notes."""
    best, most = None, -1
    for name in names:
        if (sheet := book.get_sheet_by_name(name, load_merged_cells=merges)).height:
            limits.check_shape(sheet.total_height, sheet.width, limits.MAX_SHEET_CELLS)
            counts = [row.n_values for row in _head(sheet, [], 100)]
            if sum(count >= 2 for count in counts) >= 3:
                return sheet
            if sum(counts) > most:
                best, most = sheet, sum(counts)
    if best is None:
        raise TableError(f"The {'workbook' if names[1:] else 'sheet'} is empty.")
    return best


def _head(sheet: CalamineSheet, merges: Sequence[Merge], count: int) -> list[Row]:
    top = sheet.start[0] if sheet.start else 0
    rows = zip(*_columns(list(islice(_rows(sheet, merges), top, top + count))), strict=True)
    return [Row(number, list(map(text_of, cells))) for number, cells in enumerate(rows, top + 1)]


def _rows(sheet: CalamineSheet, merges: Sequence[Merge]) -> Iterator[list[Any]]:
    """Yield every row from the first of the sheet. Each row of a merged cell gets its value."""
    offset = sheet.start[1] if sheet.start else 0
    tall = (m for m in merges if m[1][0] > m[0][0] and 0 <= m[0][1] - offset < sheet.width)
    waiting = sorted(tall, reverse=True)
    spread: list[tuple[int, int, Any]] = []  # The last row, the column and the value.
    for index, row in enumerate(sheet.iter_rows()):
        while waiting and waiting[-1][0][0] <= index:
            (_, left), (last, right) = waiting.pop()
            columns = range(left - offset, min(right - offset + 1, len(row)))
            spread += [(last, column, row[left - offset]) for column in columns]
        if spread:
            spread = [each for each in spread if each[0] >= index]
            for _, column, value in spread:
                row[column] = value
        yield row


def _columns(rows: Sequence[Sequence[Any]]) -> list[Sequence[Cell]]:
    """Return the columns of some rows, with each cell as a float or as text."""
    columns: list[Sequence[Any]] = list(zip(*rows, strict=True))
    for j, cells in enumerate(columns):
        if set(map(type, cells)) != {float}:
            dates = (cell for cell in cells if isinstance(cell, datetime.date))
            early = all((date.year, date.month) < (1900, 3) for date in dates)
            columns[j] = [cell if type(cell) is float else _cell(cell, early) for cell in cells]
    return columns


def _cell(value: object, early: bool) -> Cell:
    if isinstance(value, str):
        found = "PT" in value and _ISO_DURATION.fullmatch(value)
        return found.expand(r"\1\2:\3:\4") if found else value
    if isinstance(value, int | float):
        return str(value).upper() if isinstance(value, bool) else float(value)
    if early and isinstance(value, datetime.date):
        value = datetime.datetime.fromisoformat(value.isoformat()) - _DAY_ZERO
    if isinstance(value, datetime.timedelta):
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        clock = f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
        return "-" * (value.days < 0) + clock
    return str(value)
