"""Refuse a zipped workbook that would exhaust memory, before calamine opens it.

calamine holds a sheet as a full rectangle, so one far-away cell can ask for gigabytes. Running
out of memory in Rust ends the whole interpreter, and no exception could report it.
"""

import io
import re
import zipfile
from collections.abc import Callable, Iterator

from blr_tables import limits
from blr_tables.errors import TableError

# A cell that is not self-closing, as one with only a style is, and where it says it stands.
_XLSX_CELL = re.compile(rb"""c (?:[^<>]*? )??r=["']([A-Za-z]+)(\d+)["'][^<>]*(?<!/)><(?!/)""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*)?>")
_ODS_REPEAT = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,12})""")


def check_archive(content: bytes, progress: Callable[[float], None]) -> None:
    """Check the unpacked size of a workbook, and the extent of each of its sheets."""
    packed = io.BytesIO(content)
    with zipfile.ZipFile(packed) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > limits.MAX_UNPACKED:
            raise TableError(
                f"The workbook unpacks to more than the limit of {limits.MAX_UNPACKED // 10**6} "
                "MB. Save the sheet that you need as CSV."
            )
        if any(
            member.filename.endswith(".bin") and "sheets/" in member.filename for member in members
        ):
            raise TableError("Binary workbooks (xlsb) cannot be read. Save it as xlsx or CSV.")
        for member in sorted(members, key=lambda member: member.header_offset):
            # Reading each part to its end also proves that its stated size is true.
            pieces = _pieces(archive, member)
            measure = _ods_extent if member.filename == "content.xml" else _xlsx_extent
            for rows, columns in measure(pieces):
                limits.check_shape(rows, columns, limits.MAX_SHEET_CELLS)
                progress(packed.tell() / len(content))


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


def _xlsx_extent(pieces: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    """Yield the rows and columns that the filled cells span so far."""
    rows, columns = 0, set[int]()
    for piece in pieces:
        if found := _XLSX_CELL.findall(piece):
            letters, numbers = map(set, zip(*found, strict=True))
            rows = max(rows, *map(int, numbers))
            columns.update(map(_column_number, letters))
            yield rows, max(columns) - min(columns) + 1


def _column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**place for place, code in enumerate(letters.upper()[::-1][:8]))


def _ods_extent(pieces: Iterator[bytes]) -> Iterator[tuple[int, int]]:
    """The same for OpenDocument, where rows and cells say how often they repeat."""
    row = column = height = width = 0
    for piece in pieces:
        for tag, attributes in _ODS_TAG.findall(piece):
            repeat = b"-repeated" in attributes and _ODS_REPEAT.search(attributes)
            count = int(repeat[1]) if repeat else 1
            if tag == b"table":
                yield height, width
                row = height = width = 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value" in attributes or b"formula" in attributes:
                    height, width = row, max(width, column)
        yield height, width
