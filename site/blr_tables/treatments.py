"""What a format alone does not settle: odd cells, limits, codes, midnight and letter case."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from blr_tables.cells import MISSING_TEXT, UNDETECTED, numeral, shape_of
from blr_tables.columns import NUMBER_FORMATS, read_groups, read_numbers
from blr_tables.layout import kind_of
from blr_tables.questions import Interview
from blr_tables.table import Column, Mask

_PLAINLY_MISSING = (-99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999)
_CODE = re.compile(r"-9+|99+(\.9+)?|-99+\.9+")
_MOST_GROUPS = 5_000
_PERIODS = {"clock": 24, "hours": 24, "day": 365}


def treat(talk: Interview, column: Column) -> Column:
    if column.kind == "text":
        return _letter_case(talk, _named_na(talk, column))
    column = _odd_cells(talk, column)
    if column.format in _PERIODS:
        return _wraps(talk, column, _PERIODS[column.format])
    return _limits(talk, _codes(talk, column)) if column.kind == "number" else column


def _with(column: Column, rows: Mask, values: object) -> Column:
    return replace(column, values=np.where(rows, np.asarray(values), column.values))


def _odd_cells(talk: Interview, column: Column) -> Column:
    """A rare slip is left out and counted. Leaving out a kind of cell could bias the fit."""
    cells = talk.cells
    shapes = [s for s in cells.groups if column.kind == "date" or not UNDETECTED.fullmatch(s)]
    filled = cells.where(shapes) | ~np.isnan(cells.numbers)
    if not (odd := filled & np.isnan(column.values)).any():
        return column
    readings = {"skip": replace(column, unreadable=np.flatnonzero(odd))}
    if column.format in (*NUMBER_FORMATS, "either") and len(cells.units) == 2 and "" in cells.units:
        bare = read_numbers(cells, column.format, any_unit=True)
        readings["bare"] = replace(bare, unreadable=np.flatnonzero(filled & np.isnan(bare.values)))
    others = odd & ~cells.where(cells.stamps if column.kind == "date" else ())
    texts = [cells.cell(row) for row in np.flatnonzero(others)[:1000].tolist()]
    slips = all(kind_of(text) == "text" for text in texts)
    rare = slips and odd.sum() <= max(1, filled.sum() // 20) and len(set(texts)) == len(texts)
    text = f"holds {{cell}}, which is not a {column.kind} like the others ({{count}}). What now?"
    if talk.format or rare:
        return talk.ask(text, readings, odd, "skip") if len(readings) > 1 else readings["skip"]
    return talk.ask(text, readings | {"text": read_groups(cells)}, odd)


def _limits(talk: Interview, column: Column) -> Column:
    """A word such as "<LOD" takes the column's lowest stated limit, or else its lowest value."""
    cells, forms = talk.cells, talk.cells.numerals.items()
    below, above = (cells.where(s for s, form in forms if form.bound == side) for side in (-1, 1))
    words = cells.where(filter(UNDETECTED.fullmatch, cells.groups))
    if not (rows := below | above | words).any():
        return column
    lowest = np.fmin.reduce(column.values[below] if below.any() else column.values)
    at_limit = _with(column, words, lowest)
    readings = {"omit": _with(column, rows, np.nan), "limit": at_limit}
    if (below | words).any() and lowest > 0:
        readings["half"] = _with(at_limit, below | words, at_limit.values / 2)
    text = "has values beyond a detection limit, such as {cell} ({count}). What should they be?"
    return talk.ask(text, readings, rows)


def _codes(talk: Interview, column: Column) -> Column:
    """Look at each end of the column for a code such as -999 or 99 that lies apart."""
    values = column.values
    coded, usual = np.zeros(len(values), dtype=bool), "missing"
    for end in (float(np.fmin.reduce(values)), float(np.fmax.reduce(values))):
        if _CODE.fullmatch(f"{end:.10g}"):
            rows = np.isin(values, (end, end - 1, end - 2) if end > 0 else end)  # 997 to 999.
            rest, plain = values[~rows & ~coded & ~np.isnan(values)], end in _PLAINLY_MISSING
            if len(rest) >= (1 if plain else 4) and (
                np.abs(rest - end).min() > np.ptp(rest) or (end < -9 and rest.min() >= 0)
            ):
                coded, usual = coded | rows, usual if plain else ""
    if not coded.any():
        return column
    text = "holds {cell}, far from its other values ({count}). Does it mean missing?"
    return talk.ask(text, {"missing": _with(column, coded, np.nan), "keep": column}, coded, usual)


def _wraps(talk: Interview, column: Column, period: int) -> Column:
    """Ask about times that would be in order, or close together, if they ran on past the end."""
    known = np.isfinite(column.values)
    values = column.values[known]
    if len(values) < 2 or values.min() < 0 or values.max() > period + 1:
        return column
    period += period == 365 and values.max() > 365
    turns = np.cumsum(np.round(-np.diff(values, prepend=values[0]) / period))
    onward = values + period * (turns - turns.min())
    steps = np.diff(onward)
    if not ((steps >= 0).all() or (steps <= 0).all() or np.ptp(onward) < period / 2):
        return column
    (run_on := column.values.copy())[known] = onward
    end, unit = ("midnight", "hours") if period == 24 else ("New Year", "days")
    readings = {"restart": column, "onward": replace(column, values=run_on, unit=unit)}
    return talk.ask(f"seems to pass {end}, at {{cell}}. Does time run on?", readings)


def _named_na(talk: Interview, column: Column) -> Column:
    """NA is a name among codes such as EU, and wherever the user has said that words are text."""
    if "NA" not in talk.cells.texts or all(numeral(shape_of(level)) for level in column.levels):
        return column
    codes = all(re.fullmatch("[A-Z]{2,5}", level) for level in column.levels)
    readings = {"missing": column, "keep": read_groups(talk.cells, MISSING_TEXT - {"NA"})}
    rows = np.isnan(column.values) & ~np.isnan(readings["keep"].values)
    usual = "keep" if codes or talk.format else "missing"
    return talk.ask("holds {cell}. Does that mean missing?", readings, rows, usual)


def _letter_case(talk: Interview, column: Column) -> Column:
    """Male, male and "male." are one group. Whether Aa and aa are, only the user knows."""
    levels = column.levels if len(column.levels) <= _MOST_GROUPS else ()
    keys = [unicodedata.normalize("NFKC", level).casefold().rstrip(".") for level in levels]
    if len(set(keys)) == len(keys):
        return column
    codes = np.nan_to_num(column.values, nan=len(keys)).astype(np.intp)
    commonest: dict[str, str] = {}
    for code in np.argsort(-np.bincount(codes)[: len(keys)], kind="stable").tolist():
        commonest.setdefault(keys[code], levels[code])
    merged = {level: float(code) for code, level in enumerate(sorted(commonest.values()))}
    values = np.array([*(merged[commonest[key]] for key in keys), np.nan])[codes]
    rows = np.array([*(level not in merged for level in levels), False])[codes]
    twins = {key for key, level in zip(keys, levels, strict=True) if level not in merged}
    words = any(len(set(key)) > 2 for key in twins) and all(
        level in (level.lower(), level.upper(), level.title(), level.capitalize())
        for key, level in zip(keys, levels, strict=True)
        if key in twins
    )
    readings = {"merge": replace(column, values=values, levels=tuple(merged)), "apart": column}
    text = "holds {cell}, and the same label with other capitals or stops. Are they one group?"
    return talk.ask(text, readings, rows, "merge" if words else "")
