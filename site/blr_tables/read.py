"""Read a table from a file's bytes or from pasted text. docs/files.md gives the rules."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from blr_tables import limits
from blr_tables.body import Body
from blr_tables.delimited import read_delimited
from blr_tables.errors import TableError
from blr_tables.formats import understand
from blr_tables.layout import Layout
from blr_tables.separators import SEPARATORS
from blr_tables.table import FORMATS, Column, Indices, Table, counted, quoted
from blr_tables.totals import find_totals

__all__ = ["ENCODINGS", "SEPARATORS", "is_workbook", "read_table", "read_text"]

ENCODINGS: dict[str, str] = {
    "utf_8": "Unicode (UTF-8)",
    "utf_16": "Unicode (UTF-16)",
    "utf_16_le": "Unicode (UTF-16 without a mark)",
    "cp1252": "Western (Windows-1252)",
    "mac_roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese, simplified (GB 18030)",
    "big5": "Chinese, traditional (Big5)",
    "cp949": "Korean (Windows-949)",
}
# Left to guess among all encodings, charset-normalizer garbles ordinary Western tables.
_LIKELY_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_NOT_A_TABLE = re.compile(r'\s*(%PDF|\{\\rtf|<[?!a-zA-Z]+[\s>]|[\[{]\s*([\[{]|"[^"\n]*"\s*:))')

Progress = Callable[[float], None]


def is_workbook(content: bytes) -> bool:
    """Whether the file starts as xlsx, ods or xls do. Its name is not to be trusted."""
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_table(
    content: bytes,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    formats: Mapping[str, str] | None = None,
    header: int | None = None,
    separator: str | None = None,
    progress: Progress | None = None,
) -> Table:
    """Read a text file or a workbook, or raise TableError. What is not given is worked out.

    `formats` maps column names to keys of `FORMATS`; names that the table lacks are ignored.
    `header` is the row of names, counted from 1, or 0 for none. `separator` is a key of
    `SEPARATORS`, and `encoding` one of `ENCODINGS`. `progress` receives fractions up to 1.
    """
    limits.check_bytes(len(content))
    _check_options(formats or {}, header, separator, encoding)
    if is_workbook(content):
        from blr_tables.workbook import read_workbook  # Fetches python-calamine.

        body, sheets, sheet = read_workbook(content, sheet, header, _share(progress, 0, 0.8))
        table = _assemble(body, None, formats or {}, _share(progress, 0.8, 1))
        return replace(table, sheets=sheets, sheet=sheet)
    text, encoding = _decode(content, encoding)
    table = read_text(text, formats=formats, header=header, separator=separator, progress=progress)
    return replace(table, encoding=encoding)


def read_text(
    text: str,
    *,
    formats: Mapping[str, str] | None = None,
    header: int | None = None,
    separator: str | None = None,
    progress: Progress | None = None,
) -> Table:
    """Read a table from text, as `read_table` does, with no library but NumPy."""
    formats = formats or {}
    limits.check_bytes(len(text))
    _check_options(formats, header, separator, None)
    _check_is_text(text[:2000])
    body, separator, relied_on = read_delimited(
        text, separator, header, formats, _share(progress, 0, 0.7)
    )
    return _assemble(body, separator, {**relied_on, **formats}, _share(progress, 0.7, 1))


def _decode(content: bytes, encoding: str | None) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    # Its scores are made for prose: to them a short table of signs and units is garbled in any
    # encoding. So nothing is rejected on its score, and the matches rank in the order listed.
    allowed = [encoding] if encoding else _LIKELY_ENCODINGS
    matches = from_bytes(
        content, cp_isolation=allowed, threshold=np.inf, preemptive_behaviour=False
    )
    match = next((m for name in allowed for m in matches if name in m.could_be_from_charset), None)
    if match is None:
        tried = ENCODINGS[encoding] if encoding else "UTF-8, UTF-16 or Windows-1252"
        raise TableError(
            f"The file is not a workbook, nor text in {tried}. "
            "Choose another encoding, or save the table as CSV in UTF-8."
        )
    return str(match), match.encoding


def _check_is_text(start: str) -> None:
    if (
        _NOT_A_TABLE.match(start)
        or len(re.findall("[\x01-\x08\x0e-\x19]", start)) > len(start) / 50
    ):
        raise TableError(
            "The file is not a table of rows and columns. Save it as CSV, xlsx, xls or ods."
        )
    if len(re.findall("[^\0]\0(?!\0)", start)) > len(start) / 3:
        raise TableError(
            "Every other byte of the file is zero. Choose another encoding, such as "
            f"{ENCODINGS['utf_16_le']}, or save the table as CSV in UTF-8."
        )


def _check_options(
    formats: Mapping[str, str], header: int | None, separator: str | None, encoding: str | None
) -> None:
    options = [("format", name, FORMATS) for name in formats.values()]
    for what, name, known in (
        *options,
        ("separator", separator, SEPARATORS),
        ("encoding", encoding, ENCODINGS),
    ):
        if name is not None and name not in known:
            raise TableError(f"There is no {what} {quoted(name)}. Use one of {', '.join(known)}.")
    if header is not None and not 0 <= header <= limits.SPARE_ROWS:
        raise TableError(f"The header row must be from 1 to {limits.SPARE_ROWS:,}, or 0 for none.")


def _share(progress: Progress | None, start: float, end: float) -> Progress:
    """Report one stage of the work as its share of the whole."""
    return lambda done: progress(start * (1 - done) + end * done) if progress else None


def _assemble(
    body: Body, separator: str | None, formats: Mapping[str, str], progress: Progress
) -> Table:
    layout = body.layout
    notes = [*_notes_on_head(layout), *body.finish()]
    rows = body.row_numbers
    named, units = layout.padded(layout.header), layout.padded(layout.units)
    sources = [partial(body.cells, position) for position in range(layout.width)]
    found = {}
    for done, (j, column, remarks) in enumerate(understand(sources, rows, separator, formats), 1):
        if named[j] or column.n_empty < len(rows):
            found[j] = replace(column, unit=units[j].strip("()[]") or column.unit)
            notes += remarks
        progress(done / layout.width)
    if not found:
        raise TableError("The table has no rows of data.")
    columns = [found[position] for position in sorted(found)]
    totals = find_totals(columns)
    if totals.any():
        where = ", ".join(map(str, rows[totals][:5])) + (", …" if totals.sum() > 5 else "")
        notes.append(f"Left out {counted(int(totals.sum()), 'row')} of totals (row {where}).")
        kept = np.flatnonzero(~totals)
        columns, rows = [_only(column, kept) for column in columns], rows[kept]
    return Table(
        columns=tuple(columns),
        n_rows=len(rows),
        notes=tuple(notes),
        separator=separator,
        header=layout.header.number if layout.header else 0,
        row_numbers=rows,
    )


def _notes_on_head(layout: Layout) -> list[str]:
    notes = []
    if above := (layout.header.number if layout.header else layout.start) - 1:
        notes.append(f"Skipped {counted(above, 'row')} above the table.")
    if layout.row_names:
        notes.append("The header is one name short, so the first column was taken for row labels.")
    if layout.header is None:
        notes.append("The table has no row of names, so its columns are numbered.")
    elif layout.start > layout.header.number + 1:
        notes.append(f"Row {layout.start - 1} was taken for units, not data.")
    return notes


def _only(column: Column, kept: Indices) -> Column:
    """Return a column with only some of its rows, and only the levels that they use."""
    values, levels = column.values[kept], column.levels
    if levels:
        used = np.unique(values[~np.isnan(values)])
        levels = tuple(levels[int(code)] for code in used)
        values = np.where(np.isnan(values), np.nan, np.searchsorted(used, values))
    unreadable = np.flatnonzero(np.isin(kept, column.unreadable))
    return replace(
        column,
        values=values,
        levels=levels,
        samples=tuple(column.samples[row] for row in kept[kept < len(column.samples)]),
        unreadable=unreadable,
        problem=column.problem if len(unreadable) else None,
    )
