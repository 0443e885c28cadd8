"""Dates and times as decimal years, so that time is continuous and a season has period 1."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from blr_tables.table import Floats

Integers = NDArray[np.int64]

ORDERS = ("dmy", "mdy", "ymd")

DAY = 86_400
_MONTH_NAMES = (  # English, German, French, Spanish, Portuguese, Italian and Dutch
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dezembro dicembre",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in (3, 4, None)
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>11?):(?P<minute>11)(?::(?P<second>11)(?:[.,](?P<part>1{1,9}))?)?"
    r" ?(?P<half>[ap]m)? ?(?:Z|UTC|GMT)?"
    r"(?:(?P<zone>[-+])(?P<zone_hour>11):?(?P<zone_minute>11)?)?)?"
)
CLOCK = re.compile(r" *-?[01]{1,5}(:1[01]){1,2}(?P<part>[.,]1+)? ?(?P<half>[ap]m)? *", re.I)
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_ORDINAL = r"(?P<day>11?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>1111|11)"
_PATTERNS = tuple(
    re.compile(rf" *{_WEEKDAY}{date}{_TIME} *", re.IGNORECASE)
    for date in (
        r"(?P<year>1111)(?P<mark>[-/.])(?P<month>11?)(?P=mark)(?P<day>11?)",
        r"(?P<year>1111)(?P<month>11)(?P<day>11)(?=[T ]1)",
        r"(?P<year>1111)年(?P<month>11?)月(?P<day>11?)日",
        r"(?P<a>11?)(?P<mark>[-/])(?P<b>11?)(?P=mark)(?P<c>1111|11)",
        r"(?P<a>11?)(?P<mark>\.) ?(?P<b>11?)\. ?(?P<c>1111)",
        r"(?P<a>11)(?P<mark>\.)(?P<b>11)\.(?P<c>11)",
        rf"{_ORDINAL}[-/ ]?{_NAME}[-/, ]*{_YEAR}",
        rf"{_NAME}[-/ ]{_ORDINAL}[-/, ]+{_YEAR}",
        rf"(?P<year>1111)[-/ ]{_NAME}(?:[-/ ](?P<day>11?))?",
        rf"{_NAME}[-/ ]{_YEAR}",
        rf"{_ORDINAL}[-/ ]?{_NAME}",
        rf"{_NAME}[-/ ]{_ORDINAL}",
        r"(?P<year>1111)[-/M](?P<month>11)",
        r"(?P<month>11?)[-/](?P<year>1111)",
        r"(?P<year>1111)[- ]?Q(?P<quarter>1)",
        r"Q(?P<quarter>1)[-/ ](?P<year>1111)",
    )
)


@dataclass(frozen=True)
class Stamp:
    """Where the parts of a date stand in every cell of one shape."""

    match: re.Match[str]

    def part(self, name: str) -> str:
        return self.match.groupdict().get(name) or ""

    @property
    def orders(self) -> tuple[str, ...]:
        """The orders in which people write this shape, or none if it has only one reading."""
        if not self.part("a"):
            return ()
        if self.part("mark") == ".":
            return ("dmy",)
        return ORDERS if self.part("mark") == "-" else ("dmy", "mdy")

    @property
    def year(self) -> str:
        return self.part("year") or self.part("c")

    @property
    def may_be_day(self) -> bool:
        """Whether it has no year, or only a number that could as well be a day, as Mar 10 has."""
        return len(self.year) < 4 and not self.part("a") and not (self.year and self.part("day"))


@lru_cache(maxsize=4096)
def stamp(shape: str) -> Stamp | None:
    """Return how to read this shape as a date, if it is one."""
    if "1" not in shape or len(shape) > 60 or re.fullmatch("1+ ?[a-z]{3}", shape):  # As "5 mag".
        return None
    for pattern in _PATTERNS:
        if match := pattern.fullmatch(shape.replace("0", "1")):
            found = Stamp(match)
            if not found.part("name") or found.part("name").lower() in _MONTHS:
                return found
    return None


def read_seconds(cells: Sequence[str], form: Stamp, order: str, in_year: int = 0) -> Floats:
    """Return cells of one shape as seconds from 1970, or NaN. `in_year` is for those with none."""
    codes = np.frombuffer("".join(cells).encode("ascii", "replace"), np.uint8)
    digits = codes.reshape(len(cells), -1)
    groups = {name: name for name, text in form.match.groupdict().items() if text}
    if "a" in groups:
        groups |= {part: "abc"[order.index(part[0])] for part in ("day", "month", "year")}
    if in_year and "year" in groups:
        groups["day"] = groups.pop("year")

    def field(name: str, default: int = 0) -> Integers:
        if name not in groups:
            return np.full(len(cells), default, np.int64)
        start, stop = form.match.span(groups[name])
        powers = 10 ** np.arange(stop - start, dtype=np.int64)[::-1]
        return (digits[:, start:stop].astype(np.int64) - ord("0")) @ powers

    year, day, hour = field("year", in_year), field("day", 1), field("hour")
    month = field("month", _MONTHS.get(form.part("name").lower(), 0))
    if "quarter" in groups:
        month = 3 * field("quarter") - 2
    if "year" in groups and len(form.part(groups["year"])) <= 2:
        year += np.where(year < 69, 2000, 1900)
    if half := form.part("half").lower():
        hour = hour % 12 + 12 * (half == "pm")
    zone = (60 * field("zone_hour") + field("zone_minute")) * int(form.part("zone") + "1")
    clock = 3600 * hour + 60 * (field("minute") - zone) + field("second")
    seconds = _midnight(year, month, day) + clock + field("part") / 10 ** len(form.part("part"))
    return np.where((hour <= 24) & (field("minute") < 60), seconds, np.nan)


def read_clock(text: str) -> float:
    """Return "1:30" as 1.5: a number in the unit of the first field, whether hours or minutes."""
    text = text.strip().lower()
    first, *rest = map(float, text.strip("- apm").replace(",", ".").split(":"))
    if text.endswith("m"):
        first = first % 12 + 12 * text.endswith("pm")
    parts = sum(part / 60**place for place, part in enumerate(rest, 1))
    return (first + parts) * (-1 if text[0] == "-" else 1) if max(rest) < 60 else np.nan


def read_compact(numbers: Floats, dotted: bool) -> Floats:
    """Return numbers such as 20240131, 202401 and, if `dotted`, 2024.01 as decimal years."""
    if dotted:
        numbers = np.where(numbers < 3000, np.round(100 * numbers.clip(0, 3000), 6), numbers)
    whole = np.where((numbers > 0) & (numbers < 1e8) & (numbers == np.floor(numbers)), numbers, 0)
    digits = np.where(whole < 1e6, 100 * whole + 1, whole).astype(np.int64)
    return decimal_years(_midnight(digits // 10_000, digits // 100 % 100, digits % 100))


def read_serials(days: Floats) -> Floats:
    """Return a spreadsheet's count of days, in which 1 January 1970 is 25,569, as decimal years."""
    return decimal_years((np.where((days > 0) & (days < 400_000), days, np.nan) - 25_569) * DAY)


def _midnight(year: Integers, month: Integers, day: Integers) -> Floats:
    """Return the seconds from 1970 to the start of each day, or NaN if there is no such day."""
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1).astype("timedelta64[D]")
    exists = (month >= 1) & (month <= 12) & (days.astype("datetime64[M]") == months)
    return np.where(exists & (year >= 1000) & (year < 3000), DAY * days.astype(np.int64), np.nan)


def decimal_years(seconds: Floats) -> Floats:
    years = np.nan_to_num(seconds).astype(np.int64).astype("datetime64[s]").astype("datetime64[Y]")
    edges = (years, years + np.timedelta64(1, "Y"))
    start, end = (edge.astype("datetime64[s]").astype(np.int64) for edge in edges)
    result: Floats = 1970 + years.astype(np.int64) + (seconds - start) / (end - start)
    return result
