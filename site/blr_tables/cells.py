"""What one cell looks like.

A cell's *shape* is its text with every digit written as 1, so "$65,548" is "$11,111". A column
of a million cells has a few dozen shapes. Patterns are matched against those, not against cells.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from blr_tables.dates import CLOCK, stamp

Cell = str | float
"""Text, or a number that a workbook stored as one."""

MISSING_TEXT = frozenset(
    ("", "NA", "N/A", "n/a", "NaN", "nan", "NaT", "<NA>", "NULL", "null", "#N/A", "\\N", "?", ".")
)
"""The marks that mean "missing" even among words, where "None" or "-" may be a category."""
DITTOS = frozenset(('"', "''", "”", "“", "„", "〃", "ditto"))
PLUS_MINUS = re.compile(r" *(?:±|\+/-|\+-) *")
UNDETECTED = re.compile(r" *(?:ND|(?i:< ?(?!na)[a-z]{2,4}|b[dq]l|blo?[dq]|trace|not detected)) *")
VALUES = ("number", "measure", "date", "clock")
"""The kinds of cell that only data hold. A measure is a number with a word: "12 kg"."""
UNIT = re.compile(
    r"[(\[].*[)\]]|.{0,7}[%°/^²³$€£].{0,7}|units?:?|-|1|[kMGmµμncdh]?(m|g|s|[lL]|Pa|Hz|[NJWVAKΩ]|Wh"
    r"|mol|bar|eV)[23]?|min|h|hours?|days?|y(ea)?rs?|deg ?[CF]?|[CF]|pp[mb]|lbs?|ft|in|mph|rpm|psi"
    r"|k?cal|dB|pcs|count|USD|EUR|GBP|CHF|sec|rad"
)

_MISSING = re.compile(
    r"[-–—.…*?_/:]*|[-+]?nan|<?n[./ ]?[adv]\.?>?|nat|nil|null|none|missing|unknown|\\n|k\.? ?a\.?"
    r"|#(n/[ad]|nv|div/[01]!|name\?|(value|ref|num|null|wert|zahl|spill|calc)!)|[$€£] *-|- *[$€£]",
    re.IGNORECASE,
)
_CURRENCY = r"[A-Z]{0,2}[$€£¥₹₩₽₺₪₫₱฿]|USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|Rs\.?|kr\.?"
_NUMBER = re.compile(
    rf"""\ *'?(?:(?P<bound>[<>≤≥])=?\ *)?
    (?P<open>\()?(?P<sign>[-+])?\ *(?P<currency>{_CURRENCY})?\ *
    (?P<late_open>\()?(?P<late_sign>[-+])?
    (?P<digits>(?P<mantissa>[.,]?[01]+(?:[.,'\ ][01]+)*[.,]?)(?:[eEdD][-+]?1+)?)
    (?P<minus>-(?!\ *[^\W\d_]))?(?P<early_close>\))?\ *
    (?P<unit>(?:[%‰°$€£¥₹₩₽₺₪₫₱฿]|[^\W\d_])(?:[%°/$]|[^\W\d_]){{0,7}}1?\.?)?(?P<close>\))?\ *""",
    re.VERBOSE,
)
# Groups of three, or the Indian 12,34,567. The first group never starts with a zero.
_GROUPED = r"1{{1,3}}(?P<mark>[{0}' ])(?:111(?P=mark)|11,)*111"
_MANTISSAS = {
    "point": re.compile(rf"(?:[01]*|{_GROUPED.format(',')})(?:\.(?:111 )*1*)?"),
    "comma": re.compile(rf"(?:[01]*|{_GROUPED.format('.')})(?:,(?:111 )*1*)?"),
}
_LEADING_ZERO = re.compile(r"0(?<![0-9.,]0)(?=[.,][0-9]{3})")
_SHAPE = bytes.maketrans(b"023456789\0", b"1111111110")
_FANCY = "−–‑’\u00a0\u202f\u2009\u3000\t０１２３４５６７８９．，－％￥"
_PLAIN = dict(zip(_FANCY, "---'     0123456789.,-%¥", strict=True))
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\ufeff]")


@dataclass(frozen=True)
class Numeral:
    """How to read every cell of one shape as a number."""

    digits: slice
    negative: bool
    unit: str
    formats: frozenset[str]
    """Which of "point" and "comma" can read it."""
    marks: int
    """How many points and commas it has."""
    bound: int
    """-1 for a value below a limit, as "<5" is, 1 for one above, and otherwise 0."""


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else repr(cell).removesuffix(".0")


def tidy(text: str) -> str:
    """Return a name or a category without the differences that a reader cannot see."""
    if text.isascii() and text.isalnum():
        return text
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", text).split()))


def plain(text: str) -> str:
    """Write typographic signs, spaces and digits as ASCII."""
    if "\t" in text or not text.isascii():
        for fancy, simple in _PLAIN.items():
            text = text.replace(fancy, simple)
    return text


def translate(text: str, table: bytes) -> str:
    """Exchange ASCII characters. One "€" would put `str.translate` on its slow path."""
    return text.encode(errors="replace").translate(table).decode()


def shape_of(text: str) -> str:
    """Write digits as 1, but keep the zero of "0,125", which shows that the comma is decimal."""
    return translate(_LEADING_ZERO.sub("\0", text), _SHAPE)


def is_missing(shape: str) -> bool:
    return _MISSING.fullmatch(shape.strip()) is not None and not UNDETECTED.fullmatch(shape)


@lru_cache(maxsize=4096)
def numeral(shape: str) -> Numeral | None:
    """Return how to read this shape as a number, if it is one."""
    match = _NUMBER.fullmatch(shape) if len(shape) < 100 else None
    if match is None:
        return None
    opens = sum(bool(match[key]) for key in ("open", "late_open"))
    closes = sum(bool(match[key]) for key in ("early_close", "close"))
    signs = [match[key] for key in ("sign", "late_sign", "minus") if match[key]]
    mantissa = match["mantissa"]
    formats = frozenset(name for name, form in _MANTISSAS.items() if form.fullmatch(mantissa))
    if opens != closes or opens + len(signs) > 1 or not formats:
        return None
    unit = (match["currency"] or "") + re.sub("^(st|nd|rd)$", "th", match["unit"] or "")
    digits, marks = slice(*match.span("digits")), mantissa.count(".") + mantissa.count(",")
    bound = 0 if not match["bound"] else -1 if match["bound"] in "<≤" else 1
    return Numeral(digits, bool(opens) or "-" in signs, unit, formats, marks, bound)


def is_currency(unit: str) -> bool:
    return re.fullmatch(_CURRENCY, unit) is not None


def kinds_of(cells: Iterable[str]) -> tuple[str, ...]:
    """Return for each cell one of `VALUES`, "text", or "" if it gives no value of its own."""
    lines = "".join([cell[:200].replace("\n", "\v") + "\n" for cell in cells])
    return tuple(map(_kind_of_shape, shape_of(plain(lines)).split("\n")[:-1]))


@lru_cache(maxsize=4096)
def _kind_of_shape(shape: str) -> str:
    if is_missing(shape) or shape in DITTOS or UNDETECTED.fullmatch(shape):
        return ""
    if stamp(shape):
        return "date"
    if CLOCK.fullmatch(shape):
        return "clock"
    if form := numeral(PLUS_MINUS.split(shape)[0]):
        return "" if form.bound else "measure" if form.unit[-1:].isalpha() else "number"
    return "text"
