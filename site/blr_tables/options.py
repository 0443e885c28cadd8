"""What the user can say about how a file is read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from blr_tables import limits
from blr_tables.errors import TableError
from blr_tables.table import FORMATS, TREATMENTS, quoted

SEPARATORS: dict[str, str] = {
    "tab": "Tab",
    "semicolon": "Semicolon",
    "bar": "Vertical bar",
    "comma": "Comma",
    "space": "Spaces",
    "aligned": "Two or more spaces",
    "none": "None (one column)",
}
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


@dataclass(frozen=True)
class Options:
    """What is left as None is worked out, or asked about."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header: int | None = None
    """The row of names, counted from 1, or 0 for none."""
    turn: bool | None = None
    """Whether the file's rows are the table's columns."""
    formats: Mapping[str, str] = field(default_factory=dict)
    """By column name, keys of `FORMATS` and `TREATMENTS`. Absent names are ignored."""
    written: bool = False
    """Whether to fill `Table.written`, which takes time and memory."""

    def __post_init__(self) -> None:
        words = [word for each in self.formats.values() for word in each.split("_")]
        given = [("separator", self.separator, SEPARATORS), ("encoding", self.encoding, ENCODINGS)]
        for what, name, known in (*given, *(("format", w, FORMATS | TREATMENTS) for w in words)):
            if name is not None and name not in known:
                raise TableError(
                    f"There is no {what} {quoted(name)}. Use one of {', '.join(known)}."
                )
        if self.header is not None and not 0 <= self.header <= limits.SPARE_ROWS:
            raise TableError(
                f"The header row must be from 1 to {limits.SPARE_ROWS:,}, or 0 for none."
            )
