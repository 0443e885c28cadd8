"""Ask what a format alone does not settle: odd cells, limits, codes, midnight and letter case."""

import re
import unicodedata
from dataclasses import dataclass, field, replace

import numpy as np

from blr_tables.cells import MISSING_TEXT, UNDETECTED, kinds_of, numeral, shape_of
from blr_tables.columns import NUMBER_FORMATS, Cells, read_groups, read_numbers
from blr_tables.table import FORMATS, TREATMENTS, Column, Mask, Question, counted, quoted

_PLAINLY_MISSING = (-99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999)
_CODE = re.compile(r"-9+|99+(\.9+)?|-99+\.9+")
_MOST_GROUPS = 5_000
_TURNS = {12: "noon", 24: "midnight", 365: "New Year", 366: "New Year"}
_NOTES = {
    "omit": "values beyond a limit, such as {cell}, count as missing ({count})",
    "limit": "values beyond a limit, such as {cell}, count as that limit ({count})",
    "half": "values below a limit count as half of it, and any above as the limit ({count})",
    "missing": "{cell} was read as a missing value ({count})",
    "keep": "{cell} was read as a real value, and not as missing ({count})",
    "merge": "labels that differ only in capitals or a full stop, such as {cell}, are one group",
}


@dataclass
class Interview:
    """`words` are the user's answers so far: keys of `FORMATS` and of `TREATMENTS`."""

    cells: Cells
    words: list[str]
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return quoted(self.cells.name)

    @property
    def format(self) -> str | None:
        return next((word for word in self.words if word in FORMATS), None)

    def ask(
        self, text: str, readings: dict[str, Column], rows: Mask | None = None, usual: str = ""
    ) -> Column:
        """Return the reading that was chosen. With none chosen or `usual`, the column is held.

        `rows` are those in question: by default, where the readings differ. `text` may name the
        first one's {cell}, and their {count}.
        """
        if rows is None:
            values = np.nan_to_num([each.values for each in readings.values()], nan=-np.inf)
            rows = np.any(values != values[0], axis=0)
        word = next((word for word in readings if word in self.words), usual)
        if rows.any() and all(question.chosen for question in self.questions):
            cells = {self.cells.cell(row): row for row in np.flatnonzero(rows)[50::-1].tolist()}
            examples = dict(sorted((row, cell[:200]) for cell, row in cells.items())[:3])
            say = {"cell": quoted(examples[min(examples)]), "count": counted(rows.sum(), "row")}
            kept = [each for each in self.words if each not in readings]
            full = {w: w if w in FORMATS else "_".join([*kept, w]) for w in readings}
            labels = {full[w]: (FORMATS | TREATMENTS)[w] for w in readings}
            read = {full[w]: column for w, column in readings.items()}
            text = f"{self.name} {text.format(**say)}"
            self.questions.append(Question(text, "formats", labels, full.get(word), read, examples))
            if word in _NOTES:
                self.notes.append(f"In {self.name}, {_NOTES[word].format(**say)}.")
        return readings.get(word) or next(iter(readings.values()))


def treat(talk: Interview, column: Column) -> Column:
    if column.kind == "text":
        return _letter_case(talk, _named_na(talk, column))
    column = _odd_cells(talk, column)
    if column.format in ("clock", "hours", "day"):
        return _wraps(talk, column)
    return _century(talk, column) if column.kind == "date" else _limits(talk, _codes(talk, column))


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
    slips = set(kinds_of(texts)) <= {"text"}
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
    """Look at each end of the column for codes such as -999 or 99 that lie apart."""
    values = column.values
    if not any(_CODE.fullmatch(f"{end.reduce(values):.10g}") for end in (np.fmin, np.fmax)):
        return column
    known = np.unique(values[~np.isnan(values)])
    codes = [end for end in (*known[:3], *known[-9:]) if _CODE.fullmatch(f"{end:.10g}")]
    kin = {end: np.isin(values, (end, end - 1, end - 2) if end > 0 else end) for end in codes}
    coded, usual = np.zeros(len(values), dtype=bool), "missing"
    for end, rows in kin.items():  # 997 and 998 go with 999. Codes further out are set aside.
        rest = values[~np.isnan(values) & ~np.any([kin[c] for c in kin if abs(c) >= abs(end)], 0)]
        rest = rest[~np.isin(rest, _PLAINLY_MISSING)]
        if len(rest) >= (1 if end in _PLAINLY_MISSING else 4) and (
            np.abs(rest - end).min() > np.ptp(rest) or (end < -9 and rest.min() >= 0)
        ):
            coded, usual = coded | rows, usual if end in _PLAINLY_MISSING else ""
    if not coded.any():
        return column
    text = "holds {cell}, far from its other values ({count}). Does it mean missing?"
    return talk.ask(text, {"missing": _with(column, coded, np.nan), "keep": column}, coded, usual)


def _wraps(talk: Interview, column: Column) -> Column:
    """Ask about times that would be in order, or close together, if they ran on past the end."""
    known = np.isfinite(column.values)
    values = column.values[known]
    if len(values) < 2 or values.min() < 0 or (column.format != "day" and values.max() > 25):
        return column
    period = 12 if values.min() >= 1 and 10 <= values.max() < 13 else 24  # A 12-hour clock.
    if column.format == "day":
        period = max(365, int(values.max()))
    turns = np.cumsum(np.round(-np.diff(values, prepend=values[0]) / period))
    onward = values + period * (turns - turns.min())
    steps = np.diff(onward)
    if not ((steps >= 0).all() or (steps <= 0).all() or np.ptp(onward) < period / 2):
        return column
    (run_on := column.values.copy())[known] = onward
    unit = "days" if column.format == "day" else "hours"
    readings = {"restart": column, "onward": replace(column, values=run_on, unit=unit)}
    return talk.ask(f"seems to pass {_TURNS[period]}, at {{cell}}. Does time run on?", readings)


def _century(talk: Interview, column: Column) -> Column:
    """Spreadsheets take the year 55 for 1955, and most programs take it for 2055."""
    short = talk.cells.where(s for s, form in talk.cells.stamps.items() if len(form.year) == 2)
    if column.format == "serial" or not short.any():
        return column
    if not (late := short & (column.values >= 2030)).any():
        talk.notes.append(f"Two-digit years in {talk.name} were read as 1969 to 2029.")
    readings = {"past": _with(column, late, column.values - 100), "future": column}
    return talk.ask("holds dates like {cell}. Which century is that?", readings, late)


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
