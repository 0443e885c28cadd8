"""Look through a zipped workbook before calamine opens it.

calamine holds a sheet as a full rectangle, so one far-away cell can ask for gigabytes. Running
out of memory in Rust ends the whole interpreter, and no exception could report it. Nor does it
tell of hidden rows or of formulas with no value, and it reads a sheet again to find merged cells.
"""

import html
import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from blr_tables import limits
from blr_tables.errors import OtherFile, TableError

# A cell that is not self-closing, as one with only a style is, and where it says it stands.
_XLSX_CELL = re.compile(rb"""c (?:[^<>]*? )??r=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)><(?!/)""")
# Twelve columns of under a million rows are within the limit, and need no counting.
_FAR_CELL = re.compile(rb""" r=(?!"[A-L]?\d{1,6}")""")
# In xls, the record that opens a worksheet, and that of a row with the flag for "hidden".
_XLS_SHEET = b"\x09\x08\x10\x00\x00\x06\x10\x00"
_XLS_HIDDEN_ROW = re.compile(rb"\x08\x02\x10\x00.{12}[ -?`-\x7f\xa0-\xbf\xe0-\xff]\x01", re.DOTALL)
_HIDDEN_ROW = re.compile(rb"""<row [^<>]*hidden=["'][1t]""")
_NO_VALUE = re.compile(
    rb"""<c (?![^<>]*t="str")[^<>]*><f(?:[^<>]*/>|[^<]*</f>)(?:<v ?/>|<v></v>)?</c>"""
)
_MERGE = re.compile(rb"""mergeCell ref=["']([A-Z]+)(\d+):([A-Z]+)(\d+)""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*)?>")

Merge = tuple[tuple[int, int], tuple[int, int]]


@dataclass
class Extras:
    """What calamine does not say about a sheet."""

    hidden_rows: int = 0
    unsaved_formulas: int = 0
    merges: list[Merge] = field(default_factory=list)


def survey(content: bytes, progress: Callable[[float], None]) -> dict[str, Extras]:
    """Check a workbook's unpacked size and the extent of its sheets, and return their extras."""
    packed, extras = io.BytesIO(content), defaultdict[str, Extras](Extras)
    with zipfile.ZipFile(packed) as archive:
        members, names = archive.infolist(), archive.namelist()
        if sum(member.file_size for member in members) > limits.MAX_UNPACKED:
            raise OtherFile(
                f"The workbook unpacks to more than the limit of {limits.MAX_UNPACKED // 10**6} "
                "MB. Save the sheet that you need as CSV."
            )
        if "xl/workbook.bin" in names:
            raise OtherFile("Binary workbooks (xlsb) cannot be read. Save it as xlsx or CSV.")
        sheets = _sheets_by_part(archive) if "xl/workbook.xml" in names else {}
        for member in sorted(members, key=lambda member: member.header_offset):
            # Reading each part to its end also proves that its stated size is true.
            pieces, name = _pieces(archive, member), member.filename
            found = extras[sheets.get(name.rpartition("/")[2], "")]
            for extent in _ods(pieces, extras) if name == "content.xml" else _xlsx(pieces, found):
                try:
                    limits.check_shape(*extent, limits.MAX_SHEET_CELLS)
                except TableError as error:  # Opening any sheet of an ods opens them all.
                    raise OtherFile(str(error)) from None
                progress(packed.tell() / len(content))
    return extras


def survey_xls(content: bytes, names: Sequence[str]) -> dict[str, Extras]:
    sheets = zip(names, content.split(_XLS_SHEET)[1:], strict=False)
    return {name: Extras(len(_XLS_HIDDEN_ROW.findall(records))) for name, records in sheets}


def _attribute(tag: bytes, name: bytes, default: str = "") -> str:
    found = re.search(rb"""[\s:]%b=(["'])(.*?)\1""" % name, tag)
    return html.unescape(found[2].decode()) if found else default


def _sheets_by_part(archive: zipfile.ZipFile) -> dict[str, str]:
    links = re.findall(rb"<[^<>]*Target=[^<>]*>", archive.read("xl/_rels/workbook.xml.rels"))
    parts = {_attribute(tag, b"Id"): _attribute(tag, b"Target").rpartition("/")[2] for tag in links}
    sheets = re.findall(rb"<(?:\w+:)?sheet [^<]*>", archive.read("xl/workbook.xml"))
    return {parts.get(_attribute(tag, b"id"), ""): _attribute(tag, b"name") for tag in sheets}


def _pieces(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Yield a part's XML a few megabytes at a time, cut before a closing tag."""
    rest = b""
    with archive.open(member) as stream:
        while more := stream.read(4_000_000):
            piece = rest + more
            cut = piece.rfind(b"</")
            piece, rest = (piece[:cut], piece[cut:]) if cut > 0 else (piece, b"")
            yield piece
    yield rest


def _xlsx(pieces: Iterator[bytes], extras: Extras) -> Iterator[tuple[int, int]]:
    """Yield the rows and columns that the filled cells span so far."""
    rows, columns = 0, {1}
    for piece in pieces:
        if b'hidden="1' in piece or b'hidden="t' in piece:
            extras.hidden_rows += len(_HIDDEN_ROW.findall(piece))
        extras.unsaved_formulas += len(_NO_VALUE.findall(piece)) if b"<f" in piece else 0
        for left, top, right, bottom in _MERGE.findall(piece) if b"mergeCell " in piece else ():
            first = int(top) - 1, _column_number(left) - 1
            extras.merges.append((first, (int(bottom) - 1, _column_number(right) - 1)))
        near = not _FAR_CELL.search(piece)
        if found := _XLSX_CELL.findall(piece[-9000:] if near else piece):
            letters, numbers = map(set, zip(*found, strict=True))
            rows = max(rows, *map(int, numbers))
            columns.update(map(_column_number, letters))
        yield rows, max(columns)


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[::-1][:8]))


def _ods(pieces: Iterator[bytes], extras: dict[str, Extras]) -> Iterator[tuple[int, int]]:
    """The same for OpenDocument, where rows and cells say how often they repeat."""
    row = column = height = width = 0
    sheet = Extras()
    for piece in pieces:
        for tag, said in _ODS_TAG.findall(piece):
            count = int(_attribute(said, rb"number-\w+-repeated")) if b"-repeated=" in said else 1
            if tag == b"table":
                yield height, width
                row = height = width = 0
                sheet = extras[_attribute(said, b"name")]
            elif tag == b"table-row":
                row, column = row + count, 0
                if count < 9999 and _attribute(said, b"visibility", "visible") != "visible":
                    sheet.hidden_rows += count
            else:
                if b"-spanned=" in said:
                    down = int(_attribute(said, b"number-rows-spanned", "1"))
                    across = int(_attribute(said, b"number-columns-spanned", "1"))
                    sheet.merges.append(((row - 1, column), (row + down - 2, column + across - 1)))
                column += count
                if b"value" in said or b"formula" in said:
                    height, width = row, max(width, column)
        yield height, width
