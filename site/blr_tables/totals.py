"""Recognise rows that summarise the others, which would pull a fit far off."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from blr_tables.table import Column, Floats

_TOTAL = (
    r"(?:sub-?|grand |sous-)?tota(?:ls?|le|al|ux)|sums?|(?:gesamt|zwischen)?summe|(?:ins)?gesamt"
    r"|(?:gesamt)?ergebnis|suma|soma|somme|итого|合计|合計|[Σ∑]"
)
SUMMARY = re.compile(
    rf"\s*(?:(?:{_TOTAL})\b|(?:overall|mean|average|avg|median|mittelwert|durchschnitt|moyenne"
    r"|m[eé]dia|promedio|variance|(?:std?|standard)\.? ?(?:dev(?:iation)?|err(?:or)?))\W*$)",
    re.IGNORECASE,
)
"""The start of a label that marks a summary."""
STATISTIC = re.compile(r"(?:min|max|minimum|maximum|count|n|sd|std|sem?|var|all)\W*", re.IGNORECASE)
"""Labels that mark a summary, but might also be somebody's name or a category."""

_MENTION = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)


def find_totals(columns: Sequence[Column]) -> NDArray[np.bool_]:
    """Mark the rows whose numbers are the sums of other rows.

    A label does not suffice among the data, where "Total" may be a company or a category, so
    the sums are checked. The last row is checked even if it has no label.
    """
    n_rows = len(columns[0].values)
    numbers = [column.values for column in columns if column.kind == "number"]
    labelled = np.zeros(n_rows, dtype=bool)
    for column in columns:
        if column.levels and _MENTION.search("\n".join(column.levels)):
            codes = [code for code, level in enumerate(column.levels) if _MENTION.search(level)]
            labelled |= np.isin(column.values, codes)
    totals = np.zeros(n_rows, dtype=bool)
    if labelled.any():
        rows = np.flatnonzero(labelled)
        for values in numbers:
            running = np.cumsum(np.where(labelled, 0, np.nan_to_num(values)))
            above = np.diff(running[rows], prepend=0)
            below = np.diff(running[rows], append=running[-1])
            for sums in (above, below, running[-1:]):
                totals[rows] |= _agree(values[rows], sums)
        if 2 * totals.sum() < len(rows):  # A coincidence.
            totals[:] = False
    if n_rows > 3 and numbers and not labelled[-1]:
        totals[-1] = _last_is_sum(columns, numbers, totals)
    return totals


def _last_is_sum(
    columns: Sequence[Column], numbers: Sequence[Floats], totals: NDArray[np.bool_]
) -> bool:
    filled = [values for values in numbers if not np.isnan(values[-1])]
    sums = np.array([np.nansum(values[:-1][~totals[:-1]]) for values in filled])
    agree = _agree(np.array([values[-1] for values in filled]), sums)
    # 0, 1, 2, 3 also ends in its sum, so a short or partly matching row needs a blank as well.
    blank = any(np.isnan(c.values[-1]) and not np.isnan(c.values[:-1]).any() for c in columns)
    if blank:
        return bool(agree.any() and 2 * agree.sum() >= len(agree))
    return bool(len(totals) > 6 and len(agree) > 1 and agree.all())


def _agree(values: Floats, sums: Floats) -> NDArray[np.bool_]:
    return np.abs(values - sums) < 1e-4 * np.abs(sums)
