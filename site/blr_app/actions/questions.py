"""What the controls of the Working, Ridge and Evidence views do."""

import blr_core as blr
from blr_app.actions.request import Action, Changes, Query, Request
from blr_app.analysis import Analysis, model_sizes
from blr_app.errors import InputError
from blr_app.state.keys import as_sd
from blr_app.ui.typed import read_number


def _ask(analysis: Analysis, request: Request) -> Changes:
    return {"question": request["value"], "answer": None, "earlier": None}


def _answer(analysis: Analysis, request: Request) -> Changes:
    return {"answer": request["value"].strip() or None, "earlier": None}


def _answer_earlier(analysis: Analysis, request: Request) -> Changes:
    start, typed = f"{request['step']}:", request["value"].strip()
    others = [each for each in analysis.state.earlier if not each.startswith(start)]
    return {"earlier": others + [start + typed] * bool(typed) or None}


def _assigned(analysis: Analysis, request: Request) -> object:
    from blr_app.teaching.homework import assigned  # Few visits are to a homework.

    return assigned(analysis, request["student"], request["problem"]).state.text


def _with_penalty(analysis: Analysis, penalty: float) -> Changes:
    """Change the prior SD to give this λ. σ must hold still, even if the evidence chose it."""
    if penalty == 0:
        return {"prior_sd": "flat"}
    if not 1e-90 <= penalty <= 1e90:
        raise InputError(f"λ needs 0 or a number from 1e-90 to 1e90, and has {penalty:g}.")
    prior = analysis.prior
    changes: Changes = {
        "prior_sd": as_sd(blr.weight_sd_for(penalty, prior.noise_sd) / prior.unit, 10)
    }
    if analysis.state.noise_sd == "evidence":
        changes["noise_sd"] = as_sd(prior.noise_sd, 10)
    return changes


def _type_penalty(analysis: Analysis, request: Request) -> Changes:
    return _with_penalty(analysis, read_number(request["value"]))


def _move_penalty(analysis: Analysis, request: Request) -> Changes:
    """The slider and the plot both give log₁₀ λ."""
    place = min(max(float(request["x" if "x" in request else "value"]), -90), 90)
    return _with_penalty(analysis, float(f"{10**place:.3g}"))


def _move_sds(analysis: Analysis, request: Request) -> Changes:
    return {"prior_sd": as_sd(10 ** request["x"], 3), "noise_sd": as_sd(10 ** request["y"], 3)}


def _choose_rival(analysis: Analysis, request: Request) -> Changes:
    place = float(request["x"])
    nearest = min(model_sizes.values(analysis.state), key=lambda value: abs(value - place))
    return model_sizes.changes_for(analysis.state, nearest)


def _fresh_numbers(analysis: Analysis, request: Request) -> Changes:
    from blr_app.teaching import exercise  # Most visits have no exercise.

    return exercise.fresh(analysis)


ACTIONS: dict[str, Action] = {
    "ask": _ask,
    "answer": _answer,
    "answer_earlier": _answer_earlier,
    "fresh_numbers": _fresh_numbers,
    "type_penalty": _type_penalty,
    "move_penalty": _move_penalty,
    "move_sds": _move_sds,
    "choose_rival": _choose_rival,
}
QUERIES: dict[str, Query] = {"assigned": _assigned}
