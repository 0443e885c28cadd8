"""Writes a table's default columns and prior into a state that leaves them open."""

import math
from collections.abc import Mapping
from contextlib import suppress

from blr_app.analysis import Analysis, automatic, design
from blr_app.analysis.automatic import FLAT, PRIOR_KEYS, WEAK
from blr_app.data import roles, sources
from blr_app.data.store import READING_KEYS, has_table, is_own_table, table_of
from blr_app.errors import REFUSALS
from blr_app.state import State
from blr_app.state.state import OF_THE_COLUMNS

Changes = Mapping[str, object]


def with_columns(state: State) -> State:
    """Name the target and an input, where a table's state does not."""
    if not has_table(state) or (state.target and state.inputs):
        return state
    table = table_of(state)
    try:
        target = state.target or roles.default_target(table, state.inputs or ())
        inputs = state.inputs or (roles.default_input(table, target),)
    except REFUSALS:
        for sheet in table.sheets if state.sheet is None else ():  # The first may be a cover.
            with suppress(*REFUSALS):
                return with_columns(_put(state, {"sheet": sheet}))
        raise
    return _put(state, {"target": target, "inputs": inputs})


def mended(state: State, old: State, changes: Changes) -> State:
    """Let go of the columns that a change has spoilt, unless the change itself names them."""
    if not has_table(state):
        return state
    reread = any(key in changes for key in READING_KEYS)
    if reread and state.pick(READING_KEYS) != old.pick(READING_KEYS):
        state = _put(state, _still_there(state), unless=changes)
    if state.target in (state.inputs or ()) and "inputs" not in changes:
        others = tuple(name for name in state.inputs or () if name != state.target)
        state = _put(state, {"inputs": others or (old.target,)})
    return state


def _still_there(state: State) -> dict[str, object]:
    columns = {column.name: column for column in table_of(state).columns}
    target = columns.get(state.target or "")
    inputs = [n for n in state.inputs or () if n in columns and not roles.not_an_input(columns[n])]
    logs = [name for name in state.logs if name in columns and columns[name].kind == "number"]
    return dict.fromkeys(OF_THE_COLUMNS) | {
        "target": target.name if target and not roles.not_a_target(target) else None,
        "inputs": tuple(inputs) or None,
        "logs": tuple(logs) or None,
    }


def on_arrival(analysis: Analysis) -> Analysis:
    """Choose the prior for a link that gives none. One that was edited by hand is the user's."""
    state = analysis.state
    if not _states_a_prior(state):
        return _with_prior(analysis) if is_own_table(state) or state.prior_auto else analysis
    if not state.prior_auto or automatic.has(state, WEAK):
        return analysis
    return _with_prior(analysis) if automatic.has(state, FLAT) else _disowned(analysis)


def on_change(after: Analysis, earlier: Analysis, changes: Changes) -> Analysis:
    """Choose the prior again when the data or the terms change, unless the user has set one."""
    state, before = after.state, earlier.state
    if changes.get("prior_auto") and state.prior_auto:
        return _with_prior(after)
    if any(changes.get(key) is not None for key in PRIOR_KEYS):
        return _disowned(after)
    if state.prior_auto and not (state.own_data or has_table(state)):
        return Analysis(_put(state, dict.fromkeys((*PRIOR_KEYS, "prior_auto"))), after)
    if state.prior_auto:
        same = _model(state) == _model(before) and changes.keys().isdisjoint(PRIOR_KEYS)
        return after if same else _with_prior(after)
    if not has_table(state):
        return after
    # A noise SD is in the units of the target that it was chosen for.
    retargeted = "scenario" not in changes and _target(state) != _target(before)
    if _states_a_prior(state):
        return _with_new_guess(after) if _guess_is_stale(state, earlier, retargeted) else after
    return _with_prior(after) if is_own_table(state) or retargeted else after


def _model(state: State) -> tuple[object, ...]:
    return sources.signature(state), design.signature(state)


def _target(state: State) -> tuple[object, ...]:
    return state.target, state.target in state.logs


def _states_a_prior(state: State) -> bool:
    return any(key in state.given for key in PRIOR_KEYS)


def _with_prior(analysis: Analysis) -> Analysis:
    blank = dict.fromkeys(PRIOR_KEYS)
    flat = Analysis(_put(analysis.state, blank | FLAT), analysis)
    chosen = automatic.choose(flat.design) | {"prior_auto": True}
    return Analysis(_put(analysis.state, blank | chosen), flat)


def _guess_is_stale(state: State, earlier: Analysis, retargeted: bool) -> bool:
    """Tell whether σ was guessed for another target, or by us for other terms."""
    if isinstance(state.noise_sd, str):
        return False
    if retargeted:
        return state.noise == "unknown" or "noise_sd" not in state.given
    if state.noise == "known" or _model(state) == _model(earlier.state):
        return False
    return math.isclose(state.noise_sd, automatic.noise_guess(earlier.design), rel_tol=0.006)


def _with_new_guess(analysis: Analysis) -> Analysis:
    guess = float(f"{automatic.noise_guess(analysis.design):.3g}")
    return Analysis(_put(analysis.state, {"noise_sd": guess}), analysis)


def _disowned(analysis: Analysis) -> Analysis:
    if "prior_auto" not in analysis.state.given:
        return analysis
    return Analysis(_put(analysis.state, {"prior_auto": None}), analysis)


def _put(state: State, values: Changes, unless: Changes | None = None) -> State:
    """Set keys without dropping any others, as `State.changed` would."""
    new = {key: value for key, value in values.items() if (unless or {}).get(key) is None}
    return State({key: value for key, value in (state.given | new).items() if value is not None})
