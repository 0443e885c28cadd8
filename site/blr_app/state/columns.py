"""A state's choice of columns: filled in for a new table, and mended when a change spoils it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import blr_core as blr
from blr_app.data import roles
from blr_app.data.store import READING_KEYS, has_table, table_of
from blr_app.errors import REFUSALS
from blr_app.state.state import BASIS_KEYS, OF_THE_COLUMNS, State, source_of
from blr_core.model.syntax import column
from blr_core.model.terms import Factor, Term

Changes = Mapping[str, object]


def with_columns(state: State) -> State:
    """Name the target and an input, where a table's state does not."""
    if not has_table(state) or state.formula or (state.target and state.inputs):
        return state
    table = table_of(state)
    try:
        target = state.target or roles.default_target(table, state.inputs or ())
        inputs = state.inputs or (roles.default_input(table, target),)
    except REFUSALS:
        visible = [sheet for sheet in table.sheets if sheet not in table.hidden_sheets]
        for sheet in visible if state.sheet is None else ():  # The first may be a cover.
            with suppress(*REFUSALS):
                return with_columns(state.put({"sheet": sheet}))
        raise
    errors = state.errors or (None if state.target else roles.own_error_bars(table, target))
    return state.put({"target": target, "inputs": inputs, "errors": errors})


def named_by(formula: blr.Formula, data: blr.Rows) -> dict[str, object]:
    """Return the keys that come nearest to a table's formula, for controls to show and change."""
    return {
        "target": formula.target.source.columns[0],
        "inputs": tuple(v.column for v in data.inputs if v.column in formula.inputs),
        "logs": tuple(v.column for v in (*data.inputs, data.target) if v.logged),
        "intercept": formula.intercept,
    }


def mended(state: State, old: State, formula: blr.Formula, changes: Changes) -> State:
    """Drop the columns that a change makes unusable, unless the change itself names them."""
    reread = has_table(state) and any(key in changes for key in READING_KEYS)
    if reread and old.pick(READING_KEYS) != state.pick(READING_KEYS):
        kept = _still_there(state, formula)
        state = state.put({k: v for k, v in kept.items() if changes.get(k) is None})
    if has_table(state) and old.target and changes.get("target") and "errors" not in changes:
        before, after = (roles.own_error_bars(table_of(state), s.target) for s in (old, state))
        state = state.put({"errors": after}) if state.errors == before else state
    same_data = not any(map(source_of, changes))
    if (
        old.formula
        and same_data
        and "formula" in changes
        and not state.formula
        and has_table(state)
    ):
        named = {key: getattr(old, key) or None for key in ("target", "inputs", "logs")}
        return state.put({k: v for k, v in named.items() if k not in changes})
    spoilt = reread and not state.formula
    if old.formula and same_data and "formula" not in changes and not spoilt:
        return _rewritten(state, old, formula, changes)
    if has_table(state) and state.target in (state.inputs or ()) and "inputs" not in changes:
        others = tuple(name for name in state.inputs or () if name != state.target)
        return state.put({"inputs": others or (old.target,)})
    return state


def _still_there(state: State, formula: blr.Formula) -> dict[str, object]:
    columns = {column.name: column for column in table_of(state).columns}
    kept: dict[str, object] = dict.fromkeys(OF_THE_COLUMNS)
    if state.errors not in columns:
        kept["errors"] = None
    if state.formula and columns.keys() >= {*formula.inputs, *formula.target.source.columns}:
        return kept
    target = columns.get(state.target or "")
    inputs = [n for n in state.inputs or () if n in columns and not roles.not_an_input(columns[n])]
    logs = [name for name in state.logs if name in columns and columns[name].kind == "number"]
    if state.formula or not target:
        kept |= dict.fromkeys(("formula", "where", "without"))
    return kept | {
        "target": target.name if target and not roles.not_a_target(target) else None,
        "inputs": tuple(inputs) or None,
        "logs": tuple(logs) or None,
    }


def _rewritten(state: State, old: State, formula: blr.Formula, changes: Changes) -> State:
    """Carry a change of target, inputs, logs or intercept into the formula. A basis replaces it."""
    naming = ("target", "inputs", "logs") if has_table(state) else ("logs",)
    if changes.keys().isdisjoint({*naming, *BASIS_KEYS}):
        return state
    new = {key: getattr(state if key in changes else old, key) for key in naming}
    if not changes.keys().isdisjoint(set(BASIS_KEYS) - {"intercept"}):
        return state.put({key: value or None for key, value in new.items()} | {"formula": None})
    target = new.get("target") or formula.target.source.columns[0]
    inputs = [name for name in new.get("inputs") or formula.inputs if name != target]

    def logged(factor: Factor) -> Factor:
        name = factor.source.columns[0]
        plain = factor.source in (column(name), column(name, logged=True))
        return replace(factor, source=column(name, name in new["logs"])) if plain else factor

    kept = [
        term
        for term in formula.terms
        if all(name in inputs for factor in term.factors for name in factor.source.columns)
    ]
    group = formula.group if formula.group in inputs else None
    there = replace(formula, terms=tuple(kept), group=group).inputs
    kept += [Term((Factor(column(name)),)) for name in inputs if name not in there]
    same = target == formula.target.source.columns[0]
    written = blr.Formula(
        logged(formula.target if same else Factor(column(target))),
        tuple(Term(tuple(map(logged, term.factors))) for term in kept),
        state.intercept if "intercept" in changes else formula.intercept,
        group,
    )
    return state.put(dict.fromkeys((*naming, "intercept")) | {"formula": str(written)})
