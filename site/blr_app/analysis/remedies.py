"""What can be done about each broken assumption: a note, whose answers are the remedies."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from blr_app.analysis import Analysis, groups, offers
from blr_app.data import roles
from blr_app.notes import Note
from blr_app.state import KEYS, State
from blr_app.state.kinds import write
from blr_app.state.state import read, source_of, split
from blr_core.errors import ModelError, quoted
from blr_core.inference.tails import check_size
from blr_core.model.terms import Factor, Term

_MOST_OFFERS = 4
_PIECES = 4


def spline(analysis: Analysis) -> Note:
    formula, data, found = analysis.model.formula, analysis.data, []
    for variable, values in zip(data.inputs, analysis.x[:5000].T, strict=True):
        own = [t for t in formula.terms if [f.source for f in t.factors] == [variable.expression]]
        count = max(
            [_PIECES, *(2 * sum(each == t for each in analysis.design.owners) for t in own)]
        )
        if not own or variable.levels or len(np.unique(values)) < count + 2 or count > 32:
            continue
        curve = Term((Factor(variable.expression, "spline", (("count", count),)),))
        terms = dict.fromkeys(curve if term in own else term for term in formula.terms)
        changes = {"formula": str(replace(formula, terms=tuple(terms))), "n": analysis.state.n}
        found.append((f"Bend {variable.name} with a spline", changes))
    if not found:
        return Note("There is no remedy here: a spline needs an input with more different values.")
    return Note("A spline lets the curve bend.", answers=tuple(found[:_MOST_OFFERS]))


def group_effect(analysis: Analysis) -> Note:
    in_time = "For errors that follow one another in time, the explorer has no remedy."
    if analysis.model.formula.group or not (found := groups.groupings(analysis)):
        return Note(f"{in_time} Expect its intervals to be too narrow.")
    text = f"If rows repeat a person, a site or a batch, give each a group effect. {in_time}"
    return Note(text, answers=tuple(found[:_MOST_OFFERS]))


def heavy_tails(analysis: Analysis) -> Note:
    if analysis.model.tails is not None:
        return Note("The tails are heavy already. For lopsided noise there is no remedy but a log.")
    if analysis.model.formula.group:
        return Note("There is no remedy here: heavy tails with a group effect are not built.")
    try:
        check_size(analysis.n, analysis.design.size)
    except ModelError as refusal:
        return Note(str(refusal))
    clash = offers.conjugate_only(analysis)
    label = f"Use heavy tails{', without ' + ' or '.join(clash) if clash else ''}"
    changes = (offers.without(clash)[1] if clash else {}) | {"noise_tails": 4}
    return Note("Student-t noise gives outliers less say.", answers=((label, changes),))


def log_or_error_bars(analysis: Analysis) -> Note:
    state, data, table = analysis.state, analysis.data, analysis.source.table
    found: list[tuple[str, Mapping[str, object]]] = []
    positive = [
        variable.column
        for variable, (low, _) in zip((*data.inputs, data.target), data.ranges, strict=True)
        if low > 0 and not (variable.logged or variable.levels)
        if variable.column in analysis.source.columns
    ]
    if (target := data.target.column) in positive and data.errors is None:
        logs = [v.column for v in data.inputs if v.logged]
        found.append((f"Take the log of {target}", {"logs": [*logs, target]}))
        if len(data.inputs) == 1 and len(positive) == 2:
            found.append(("Take the log of both", {"logs": positive}))
    used = analysis.model.selection.columns
    for column in table.columns if table and data.errors is None else ():
        if column.name not in used and roles.is_error_bar(column):
            changes = {"errors": column.name, "noise": "unknown", "n": state.n}
            found.append((f"Use {column.name} as error bars", changes))
    if not found:
        return Note(
            f"There is no remedy here. A log needs {quoted(target)} to be plain numbers above 0,"
            " and error bars need a column of each row's noise SD that is not yet in use."
        )
    text = "A log evens out a spread that grows with the target, and error bars a known one."
    return Note(text, answers=tuple(found[:_MOST_OFFERS]))


REMEDIES: dict[str, Callable[[Analysis], Note]] = {
    "linearity": spline,
    "independence": group_effect,
    "normality": heavy_tails,
    "constant_variance": log_or_error_bars,
}


def replaced(old: State, new: State) -> list[str]:
    """Return the value of the key `before`, which leads from the new state back to the old."""
    keys = [k for k in KEYS if old.given.get(k) != new.given.get(k) and k not in ("before", "tab")]
    return [f"{k}:={write(old.given[k])}" if k in old.given else f"{k}:" for k in keys]


def state_before(state: State) -> State:
    values: dict[str, object] = {"before": None}
    for name, _, text in (item.partition(":") for item in state.before):
        if name in KEYS and not source_of(name) and name != "scenario":
            values[name] = read(name, split(name + text).get(name, [])) if text else None
    return state.put(values)
