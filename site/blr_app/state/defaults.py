"""What the app chooses where a state leaves the prior and the noise open.

No choice is written into the state, so each is made afresh for every change of data or model.
"""

import blr_core as blr
from blr_app.data.sources import generator
from blr_app.data.store import has_table, is_own_table
from blr_app.state.keys import TYPED_ERRORS, as_sd
from blr_app.state.state import NOISE_KEYS, PRIOR_KEYS, State

OF_A_TABLE = {
    "scale": "raw",
    "prior_mean": (0.0,),
    "prior_sd": "flat",
    "noise": "unknown",
    "noise_sd": 1.0,
    "noise_dof": 3.0,
    **dict.fromkeys(("priors", "noise_prior", "noise_tails", "group_prior")),
}
_CONJUGATE = {"scale", "prior_mean", "prior_sd", "prior_cov"}
_RESHAPING = {"formula", "where", "errors", "inputs", "logs"}


def of_error_bars(state: State) -> dict[str, object]:
    """Error bars stand as they are given."""
    name = TYPED_ERRORS if state.errors is None and state.y_sd is not None else state.errors
    return {"errors": name, "noise": "known", "noise_sd": 1.0} if name else {}


def table_defaults_hold(state: State, target: str) -> bool:
    """Tell whether a table's defaults hold, as far as can be told without a fit."""
    if state.defaults:
        return state.defaults == "table"
    if _CONJUGATE & state.given.keys():  # A link that states a prior keeps its scenario's σ.
        return False
    if generator(state):
        return target != (state.target or "y")
    if not has_table(state) or is_own_table(state):
        return is_own_table(state)
    return target != _target_of(State({"scenario": state.scenario}))


def may_be_contradicted(state: State, data: blr.Rows) -> bool:
    """Tell whether the scenario's prior and σ are being tried on points that are not its own.

    Points inside its frame count as its own: a lecturer drags them there to see the prior resist.
    """
    if state.defaults or state.given.keys() & {*PRIOR_KEYS, *NOISE_KEYS}:
        return False
    if not state.own_data and not generator(state):
        return bool(_RESHAPING & state.given.keys())
    ranges = data.ranges
    if generator(state):
        if not state.placed:
            return False
        ranges = [(min(each), max(each)) for each in (state.placed[1::3], state.placed[2::3])]
    scenario = State({"scenario": state.scenario})
    frame = (scenario.x_range, scenario.y_range)
    return len(data.inputs) > 1 or not all(
        span and span[0] <= low and high <= span[1]
        for span, (low, high) in zip(frame, ranges, strict=True)
    )


def noise_guess(fit: blr.Fit) -> float:
    """Return the SD of all rows' residuals; or of y, if too few rows are left to measure that."""
    rows = fit.rows
    spread, summary = float(rows.sds[-1]), fit.regression.summary(len(rows))
    return as_sd(max(summary.residual_sd or spread, 1e-7 * spread), 4)


def _target_of(scenario: State) -> str:
    if scenario.formula:
        return blr.Formula.parse(scenario.formula).target.source.label
    return f"log({scenario.target})" if scenario.target in scenario.logs else scenario.target or ""
