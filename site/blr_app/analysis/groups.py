"""Which columns could give a group effect, and the three poolings of the groups that are shown."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from blr_app.analysis import Analysis, offers
from blr_app.analysis.estimates import Estimates
from blr_app.data.dataset import Array
from blr_core.inference.groups import MOST_GROUPS
from blr_core.model.syntax import column as named
from blr_core.model.terms import Term
from blr_tables.table import Column

MOST_SHOWN = 24
_counts: WeakKeyDictionary[Column, int] = WeakKeyDictionary()


def groupings(analysis: Analysis) -> list[tuple[str, dict[str, object]]]:
    """Return a button's label and changes for each column that could name groups, text first."""
    table, model = analysis.source.table, analysis.model
    formula, found = model.formula, []
    clash = offers.conjugate_only(analysis)
    clash |= {"heavy tails": {"noise_tails": "normal"}} if model.tails else {}
    _, freeing = offers.without(clash) if clash else ("", {})
    for column in sorted(table.columns if table else (), key=lambda c: c.kind != "text"):
        name = column.name
        others = tuple(term for term in formula.terms if not _is_grouping(term, column))
        rest = replace(formula, terms=others)
        if name in (*rest.inputs, *formula.target.source.columns, model.errors):
            continue
        rows_in_each = 1 if model.errors and column.kind == "text" else 1.5
        if 2 <= _count(column) <= min(MOST_GROUPS, len(column.values) / rows_in_each):
            label = f"Group by {name}{', without ' + ' or '.join(clash) if clash else ''}"
            found.append((label, freeing | {"formula": str(replace(rest, group=name))}))
    return found


def _is_grouping(term: Term, column: Column) -> bool:
    """Tell whether a term gives each of the column's levels a weight, which the effect replaces."""
    first = term.factors[0]
    levels = column.kind == "text" or first.function == "C"
    return len(term.factors) == 1 and first.source == named(column.name) and levels


def _count(column: Column) -> int:
    """Return how many values it has, or 0 if they are not texts or whole numbers."""
    if column not in _counts:
        whole = column.kind == "number" and not (column.values % 1 > 0).any()
        _counts[column] = len(np.unique(column.values)) if whole else len(column.levels)
    return _counts[column]


def place(analysis: Analysis) -> int:
    """Return which of the inputs is the grouping."""
    return next(j for j, variable in enumerate(analysis.data.inputs) if variable.grouping)


def in_groups(analysis: Analysis, codes: ArrayLike) -> Array:
    """Return the case at which the page predicts, once in each of these groups."""
    rows = np.tile(analysis.at, (np.size(codes), 1))
    rows[:, place(analysis)] = codes
    return rows


def shown(analysis: Analysis) -> list[int]:
    """Return groups from the highest to the lowest. Of many, evenly spread ones and the chosen."""
    groups, chosen = analysis.fit.groups, int(analysis.at[place(analysis)])
    order = np.argsort(-groups.pooling(in_groups(analysis, np.arange(len(groups)))).none.mean)
    kept = order == chosen
    count = len(order) if len(order) <= MOST_SHOWN else MOST_SHOWN - 1
    kept[np.linspace(0, len(order) - 1, count).round().astype(np.intp)] = True
    codes: list[int] = order[kept].tolist()
    return codes


def poolings(analysis: Analysis, codes: list[int]) -> dict[str, Estimates]:
    """What a group's own rows cannot tell is NaN."""
    found, level = analysis.fit.groups.pooling(in_groups(analysis, codes)), analysis.state.level
    told = np.where(np.isfinite(found.none.scale), 1, np.nan)
    return {
        "none": Estimates(found.none.mean * told, np.array(found.none.interval(level)) * told),
        "partial": Estimates.of(found.partial, level),
        "complete": Estimates(found.complete.mean, None),
    }
