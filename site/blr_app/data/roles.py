"""What each column of a table can be used for, and which ones a new table starts with."""

import re
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from blr_app.errors import InputError
from blr_app.state.keys import MOST_WEIGHTS
from blr_tables.table import Column, Table, quoted

_LABEL = re.compile(r"index|idx|obs|case|nr|no\.?|#|row\w*|column ?1|unnamed.*", re.I)
_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.])?id|id[ _.].*|(student|subject|patient|user)id)|.*[a-z]I[Dd]"
)
_ERROR = r"(sigma|σ|err|errors?|se|sem|sd|std|stdev|stderr|unc|uncertainty)"
_ERROR_BAR = re.compile(rf"([xy]|.+[ _.])?{_ERROR}|{_ERROR}([xy]|[ _.].+)|[dΔδ][xy]|.*±", re.I)
_AS_ERROR_BAR = 4


@dataclass(frozen=True)
class Profile:
    """How many cells of a column hold a value, and the least and greatest of them."""

    count: int
    low: float
    high: float


_profiles: WeakKeyDictionary[Column, Profile] = WeakKeyDictionary()


def profile(column: Column) -> Profile:
    """Views ask at each move of a slider, so each column is gone through only once."""
    if column not in _profiles:
        values = column.values
        ends = (float(end.reduce(values, initial=np.nan)) for end in (np.fmin, np.fmax))
        _profiles[column] = Profile(len(values) - int(np.count_nonzero(np.isnan(values))), *ends)
    return _profiles[column]


def not_a_target(column: Column) -> str | None:
    """Return why a column cannot be predicted, if it cannot."""
    if column.kind == "text":
        return f"{quoted(column.name)} is text, and the target must be a number."
    return not_an_input(column)


def not_an_input(column: Column) -> str | None:
    """Return why nothing can be predicted from a column, if so."""
    name, levels, count = quoted(column.name), len(column.levels), profile(column).count
    if not count:
        return f"{name} has no values."
    if levels > MOST_WEIGHTS:
        return f"{name} has {levels:,} different texts, and the limit is {MOST_WEIGHTS} weights."
    if levels >= 8 and levels > 0.6 * count:
        return f"{name} has {levels} different texts in {count} rows: labels, not groups."
    return None


def default_target(table: Table, inputs: tuple[str, ...] = ()) -> str:
    """Return the last column of numbers that is no error bar, identifier or constant."""
    numbers = [c for c in table.columns if c.kind == "number" and not not_a_target(c)]
    plain = [column for column in table.columns if not not_an_input(column) and not _aside(column)]
    # With too little else to fit, as in strain,sigma, the name does not mean an error bar.
    harmless = 0 if plain[1:] else _AS_ERROR_BAR
    if free := [column for column in reversed(numbers) if column.name not in inputs]:
        return min(free, key=lambda column: max(_aside(column), harmless)).name
    raise InputError(f"The table has no column of numbers to predict. {_found(table)}")


def default_input(table: Table, target: str) -> str:
    """Return the first other column of numbers that is not a row number, or the next best."""
    usable = (c for c in table.columns if c.name != target and not not_an_input(c))
    best = None
    for column in usable:
        if best is None or _drawback(column) < _drawback(best):
            best = column
        if not _drawback(best):
            break
    if best is None:
        raise InputError(
            f"The table needs a second column, of numbers, dates or groups, to predict"
            f" {quoted(target)} from. {_found(table)}"
        )
    return best.name


def own_error_bars(table: Table, name: str | None) -> str | None:
    """Return the column of error bars that cells like 2.1 ± 0.2 gave, if all are above zero."""
    bars = table.column(name).errors if name and name in table.names else None
    return bars if bars and profile(table.column(bars)).low > 0 else None


def is_error_bar(column: Column) -> bool:
    """Tell whether a column is named as error bars are, and could serve as them."""
    return _aside(column) == _AS_ERROR_BAR and profile(column).low > 0


def _aside(column: Column) -> int:
    """Return how surely a column is not a measurement, or 0 if it may well be one."""
    values, about = column.values, profile(column)
    if about.low == about.high:
        return 6
    if column.kind != "number":
        return 0
    counts = _LABEL.fullmatch(column.name) and (np.diff(values) > 0).all()
    if (counts or _IDENTIFIER.fullmatch(column.name)) and not (values % 1 > 0).any():
        return 5
    return _AS_ERROR_BAR if about.low >= 0 and _ERROR_BAR.fullmatch(column.name) else 0


def _drawback(column: Column) -> int:
    if aside := _aside(column):
        return aside
    if column.kind != "number":
        return 1 if column.kind == "date" else 3
    values = column.values
    return 2 if values[0] in (0, 1) and len(values) > 2 and (np.diff(values) == 1).all() else 0


def _found(table: Table) -> str:
    kinds = {"number": "numbers", "date": "dates", "text": "text"}
    about = ((c.name, kinds[c.kind] if profile(c).count else "empty") for c in table.columns[:6])
    listed = ", ".join(f"{quoted(name)} ({kind})" for name, kind in about)
    return " ".join([f"It has {listed}{', …' if table.columns[6:] else '.'}", *table.notes])
