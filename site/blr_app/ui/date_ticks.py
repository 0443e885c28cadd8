"""Ticks for an axis of dates, which a model sees as decimal years."""

import calendar
from datetime import datetime, timedelta

from blr_app.analysis.axis_ranges import Span

_MOST = 4  # As many whole dates as stand side by side on a phone.
_MINUTE, _HOUR, _DAY = 60, 3600, 86_400
_SECONDS = {
    "%H:%M:%S": (1, 2, 5, 15, 30),
    "%H:%M": (_MINUTE, 2 * _MINUTE, 5 * _MINUTE, 15 * _MINUTE, 30 * _MINUTE, _HOUR, 2 * _HOUR),
    "%d %b %Hh": (3 * _HOUR, 6 * _HOUR, 12 * _HOUR),
    "%Y-%m-%d": (_DAY, 2 * _DAY, 4 * _DAY, 7 * _DAY, 14 * _DAY, 21 * _DAY),
}
_MONTHS = {"%b %Y": (1, 2, 3, 6), "%Y": (12, 24)}


def date_ticks(span: Span) -> dict[float, str] | None:
    """Name a few round moments. None where whole years will do, or no calendar reaches."""
    length = span[1] - span[0]
    if length >= 6 or not 1000 < span[0] < 9000:
        return None
    start = _moment(span[0])
    for form, steps in _SECONDS.items():
        for step in steps:
            if length * _year_seconds(start.year) < _MOST * step:
                every = timedelta(seconds=step)
                first = start - (start - datetime.min) % every
                return _named([first + i * every for i in range(_MOST + 1)], form, span)
    form, step = next(
        (f, s) for f, steps in _MONTHS.items() for s in steps if 12 * length < _MOST * s
    )
    month = (12 * start.year + start.month - 1) // step * step
    months = range(month, month + (_MOST + 1) * step, step)
    return _named([datetime(m // 12, m % 12 + 1, 1) for m in months], form, span)


def _named(moments: list[datetime], form: str, span: Span) -> dict[float, str]:
    ticks = {_decimal_year(moment): moment.strftime(form) for moment in moments}
    return {place: text for place, text in ticks.items() if span[0] <= place <= span[1]}


def _year_seconds(year: int) -> int:
    return (365 + calendar.isleap(year)) * _DAY


def _moment(year: float) -> datetime:
    return datetime(int(year), 1, 1) + timedelta(seconds=year % 1 * _year_seconds(int(year)))


def _decimal_year(moment: datetime) -> float:
    gone = moment - datetime(moment.year, 1, 1)
    return moment.year + gone.total_seconds() / _year_seconds(moment.year)
