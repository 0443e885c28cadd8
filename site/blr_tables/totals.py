"""Recognise rows that summarise the others, which would pull a fit far off."""

import re
from collections.abc import Sequence

import numpy as np

from blr_tables.table import Column, Floats, Mask

_TOTAL = (
    r"(?:sub-?|grand |sous-)?tota(?:ls?|le|al|ux)|sums?|(?:gesamt|zwischen)?summe|(?:ins)?gesamt"
    r"|(?:gesamt)?ergebnis|suma|soma|somme|итого|合计|合計|[Σ∑]"
)
SUMMARY = re.compile(
    rf"\s*(?:(?:{_TOTAL})\b|(?:overall|mean|average|avg|median|mittelwert|durchschnitt|moyenne"
    r"|m[eé]dia|promedio|variance|(?:std?|standard)\.? ?(?:dev(?:iation)?|err(?:or)?)"
    r"|min|max|minimum|maximum|count|n|sd|std|sem?|var|all)[\s.:=]*$)",
    re.IGNORECASE,
)
"""The start of a label that marks a summary, unless it is somebody's name or a category."""
_MENTION = re.compile(rf"\b(?:{_TOTAL})\b|^world$", re.IGNORECASE | re.MULTILINE)
_CLOSING = re.compile(rf"^{SUMMARY.pattern}|\b(?:mean|average|median)\b", re.IGNORECASE)


def find_totals(columns: Sequence[Column]) -> Mask:
    """Mark the rows whose numbers summarise other rows.

    A label does not suffice among other labels, where "Total" may be a company and "Average" a
    rating, so the arithmetic is checked. The last row is checked even if it has no label.
    """
    n_rows = len(columns[0].values)
    numbers = [column.values for column in columns if column.kind == "number"]
    labelled, totals = np.zeros((2, n_rows), dtype=bool)
    for column in columns:
        if column.levels and _MENTION.search("\n".join(column.levels)):
            codes = [code for code, level in enumerate(column.levels) if _MENTION.search(level)]
            labelled |= np.isin(column.values, codes)
    rows = np.flatnonzero(labelled)
    for values in numbers if len(rows) else ():
        running = np.cumsum(np.where(labelled, 0, np.nan_to_num(values)))
        above, below = np.diff(running[rows], prepend=0), np.diff(running[rows], append=running[-1])
        for sums in (above, below, running[-1:]):
            totals[rows] |= _agree(values[rows], sums)
    if 2 * totals.sum() < len(rows):  # A coincidence.
        totals[:] = False
    end = n_rows
    while end > max(2, n_rows - 12) and any(_names_a_summary(c, end - 1) for c in columns):
        end -= 1
    for start in range(end, n_rows):
        data = [(values, values[:start][~totals[:start]]) for values in numbers]
        rest = range(start, n_rows)
        if any(_summarises(data, row, labelled[row], len(rest) > 1) for row in rest):
            totals[start:] = True
            return totals
    if n_rows > 3 and numbers and not totals[-1]:
        totals[-1] = _last_is_sum(columns, numbers, totals)
    return totals


def _names_a_summary(column: Column, row: int) -> bool:
    code = column.values[row]
    named = column.levels and code == code and _CLOSING.search(column.levels[int(code)])
    return bool(named and np.count_nonzero(column.values == code) == 1)


def _summarises(data: Sequence[tuple[Floats, Floats]], row: int, total: bool, ends: bool) -> bool:
    """Whether most of a row's numbers are rounded statistics, or one of a total tops its column."""
    votes = []
    for values, above in data:
        value, above = float(values[row]), above[~np.isnan(above)]
        if value == value and len(above) > 1:
            if total and value > above.max():
                return True
            found = [above.sum(), above.mean(), np.median(above), above.std(ddof=1)]
            found += [above.min(), above.max()] * ends
            votes.append(
                any(value in np.round(found, places) for places in range(15))
                or _agree(np.array(value), np.array(found)).any()
            )
    return bool(2 * sum(votes) > len(votes))


def _last_is_sum(columns: Sequence[Column], numbers: Sequence[Floats], totals: Mask) -> bool:
    filled = [values for values in numbers if not np.isnan(values[-1])]
    sums = np.array([np.nansum(values[:-1][~totals[:-1]]) for values in filled])
    agree = _agree(np.array([values[-1] for values in filled]), sums)
    # 0, 1, 2, 3 also ends in its sum, so a short or partly matching row needs a blank as well.
    blank = any(np.isnan(c.values[-1]) and not np.isnan(c.values[:-1]).any() for c in columns)
    if blank or np.isnan(columns[0].values[-1]):
        return bool(agree.any() and 2 * agree.sum() >= len(agree))
    return bool(len(totals) > 6 and len(agree) > 1 and agree.all())


def _agree(values: Floats, sums: Floats) -> Mask:
    return np.abs(values - sums) < 1e-4 * np.abs(sums)
