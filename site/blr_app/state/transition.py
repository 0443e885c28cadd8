"""From one state to the next, with the rules that need to know the data and the model."""

from collections.abc import Mapping

from blr_app.analysis import Analysis
from blr_app.data.store import is_own_table
from blr_app.state import KEYS, State, defaults


def arrive(state: State, previous: Analysis | None) -> Analysis:
    """Take a whole state, as a link gives it."""
    return defaults.on_arrival(Analysis(defaults.with_columns(state), previous)).checked()


def advance(now: Analysis, changes: Mapping[str, object]) -> Analysis:
    """Change some keys. Another number of weights drops what was given weight by weight."""
    state = defaults.mended(now.state.changed(changes), now.state, changes)
    after = Analysis(defaults.with_columns(state), now)
    if after.design.size != now.design.size and "scenario" not in changes:
        dropped = {k: v for k, v in _per_weight(after).items() if k not in changes}
        if "prior_cov" in changes:
            dropped.pop("prior_sd", None)
        after = Analysis(after.state.changed(dropped), after)
    return defaults.on_change(after, now, changes).checked()


def _per_weight(analysis: Analysis) -> dict[str, object]:
    state = analysis.state
    dropped: dict[str, object] = {"probe": None, "prior_cov": None}
    if max(state.pair) >= analysis.design.size:
        dropped["pair"] = None
    scenario = State({"scenario": state.scenario})
    for name in ("prior_mean", "prior_sd"):
        if _is_list(getattr(state, name)):
            dropped[name] = KEYS[name].default if _is_list(getattr(scenario, name)) else None
    if is_own_table(state) and (state.prior_cov is not None or "prior_sd" in dropped):
        # The scenario's prior knows nothing of this table's units.
        dropped |= {"prior_sd": "flat", "prior_auto": state.noise == "unknown" or None}
    return dropped


def _is_list(value: object) -> bool:
    return isinstance(value, tuple) and len(value) > 1
