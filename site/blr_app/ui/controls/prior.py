"""The controls of the prior and the noise."""

import math
from dataclasses import replace

import numpy as np

from blr_app.analysis import Analysis, offers
from blr_app.data.dataset import Array
from blr_app.state import KEYS, State
from blr_app.state.keys import Key, as_sd
from blr_app.ui.controls.forms import (
    Box,
    Control,
    Maker,
    Option,
    decade,
    logarithmic,
    of_boxes,
    per_weight,
)
from blr_app.ui.wording import boxed


def stated_sds(analysis: Analysis) -> Array | None:
    """Return the SDs that the conjugate prior states, or stated before it was made flat."""
    state, size = _as_stated(analysis), analysis.design.size
    if state.prior_cov is not None:
        return np.sqrt(state.prior_cov[:: math.isqrt(len(state.prior_cov)) + 1])
    if isinstance(state.prior_sd, str):
        return None
    return np.array(state.prior_sd * size if len(state.prior_sd) == 1 else state.prior_sd)


def overall(sds: Array) -> float:
    """Return the geometric mean, which is where the slider stands for several SDs."""
    return float(np.exp(np.log(sds).mean()))


def _as_stated(analysis: Analysis) -> State:
    state = analysis.state
    if not state.prior_off:
        return state
    return state.put({"prior_off": None}).under(
        {"prior_sd": "flat"} if analysis.table_defaults else {}
    )


def _prior_sd(analysis: Analysis) -> Control:
    state, prior = analysis.state, analysis.prior
    size = decade(math.hypot(analysis.data.sds[-1], analysis.data.centres[-1]))
    size = 0 if state.scale == "standard" else size
    steep = (
        decade(analysis.design.largest_weight) if state.own_data and state.scale == "raw" else size
    )
    text = "flat" if prior.flat else "varies" if prior.sd is None else boxed(prior.sd, 4)
    start = State({"scenario": state.scenario}).prior_sd  # Stays within reach once it is left.
    usual = -30 if isinstance(start, str) or state.own_data else decade(start[0])
    sds = None if prior.flat or prior.sd else stated_sds(analysis)
    sds = np.array([sd for *_, sd in state.priors]) if state.priors else sds
    place = prior.sd if sds is None else overall(sds)
    high = max(size + 2, steep + 2, usual)
    slider = logarithmic(
        "prior_sd", "by name" if state.priors else text, place, min(size, 0) - 2, high
    )
    hint = "Chosen by the evidence." if state.prior_sd == "evidence" and prior.sd else ""
    hint += " In standard units." if state.scale == "standard" and not prior.flat else ""
    boxes: tuple[Box, ...] = ()
    if not isinstance(state.prior_sd, str):
        boxes = per_weight(analysis, state.prior_sd)
    return replace(slider, colour="prior", hint=hint, boxes=boxes)


def _noise_sd(analysis: Analysis) -> Control:
    state, sd, guessed = analysis.state, analysis.prior.noise_sd, analysis.model.noise_dof
    key = KEYS["noise_sd"] if analysis.data.errors is None else _ERROR_FACTOR
    if (state.flat and guessed) or offers.has_noise_prior(analysis.model):
        text = (
            "not yet estimated" if analysis.trouble else f"{boxed(analysis.noise_sd, 4)}, estimated"
        )
        return Control(key, "reading", text, colour="likelihood")
    size = decade(analysis.data.sds[-1]) if analysis.data.errors is None else 0
    hint = "Chosen by the evidence." if state.noise_sd == "evidence" else ""
    hint += " A guess, which the data revise." if guessed else ""
    slider = logarithmic("noise_sd", boxed(sd, 4), sd, size - 2, size + 1)
    return replace(slider, key=key, colour="likelihood", hint=hint)


def _prior_form(analysis: Analysis) -> Control:
    """Not a key of its own: a menu of the ways in which a prior can be given."""
    stated, sds = _as_stated(analysis), stated_sds(analysis)
    form = "flat" if stated.flat else "evidence" if sds is None else "one"
    form = "each" if sds is not None and len(stated.prior_sd) > 1 else form
    form = "named" if "priors" in stated.values else "cov" if stated.prior_cov else form
    if sds is None:
        sds = np.full(analysis.design.size, as_sd(analysis.prior.sd or analysis.wide_sd, 4))
    sds = np.array([as_sd(sd) for sd in sds.tolist()])
    choices: dict[str, tuple[str, dict[str, object]]] = {
        "flat": ("Flat", {"prior_off": True}),
        "named": ("For terms by name", {"priors": []}),
        "one": ("One SD for all", {"prior_sd": as_sd(overall(sds), 4)}),
        "each": ("An SD for each", {"prior_sd": sds.tolist()}),
        "cov": ("Full covariance", {"prior_cov": np.diag(sds**2).tolist()}),
        "evidence": ("By the evidence", {"prior_sd": "evidence"}),
    }
    choices[form] = choices[form][0], {"prior_off": None}  # The way back from a flat prior.
    now = "flat" if analysis.state.prior_off else form
    options = tuple(Option(*choice, name == now) for name, choice in choices.items())
    return Control(_PRIOR_FORM, "menu", options=options)


def _noise_form(analysis: Analysis) -> Control:
    state, guessed = analysis.state, analysis.state.noise == "unknown"
    bars, best = analysis.data.errors is not None, state.noise_sd == "evidence"
    # Under a table's defaults the app's own guess follows the model, and is not written down.
    own = analysis.table_defaults and not isinstance(state.given.get("noise_sd"), float)
    sd = None if own or bars else as_sd(analysis.noise_sd, 4)
    known, unknown = ("As given", "Up to a factor") if bars else ("Known", "Unknown")
    options = (
        Option(known, {"noise": "known", "noise_sd": sd}, not guessed and not best),
        Option("By the evidence", {"noise": "known", "noise_sd": "evidence"}, best and not guessed),
        Option(unknown, {"noise": "unknown", "noise_sd": sd}, guessed),
    )
    return Control(KEYS["noise"], "menu", options=options)


def _prior_cov(analysis: Analysis) -> Control:
    size, cov = analysis.design.size, analysis.state.prior_cov or ()
    rows = (" ".join(map(boxed, cov[i : i + size])) for i in range(0, len(cov), size))
    return Control(KEYS["prior_cov"], "matrix", "\n".join(rows), position=min(size, 8))


def _priors(analysis: Analysis) -> Control:
    """A mean and an SD for each weight. NaN leaves both boxes empty, for a flat prior."""
    stated, boxes = analysis.fit.stated, []
    for place, term in enumerate(analysis.design.terms):
        numbers = (stated[place].mean, stated[place].sd) if place in stated else (math.nan,) * 2
        boxes += [Box(term, number) for number in numbers]
    return Control(KEYS["priors"], "priors", boxes=tuple(boxes))


def relabelled(name: str, label: str, as_name: str = "") -> Key[object]:
    key = replace(KEYS[name], label=label, symbol="")
    key.name = as_name or name
    return key


_PRIOR_FORM = relabelled("prior_sd", "Kind of prior", "prior_form")
_ERROR_FACTOR = relabelled("noise_sd", "Error bars times")

CONTROLS: dict[str, Maker] = {
    "prior_sd": _prior_sd,
    "prior_form": _prior_form,
    "prior_cov": _prior_cov,
    "priors": _priors,
    "prior_mean": of_boxes("prior_mean", lambda a: per_weight(a, a.state.prior_mean)),
    "noise": _noise_form,
    "noise_sd": _noise_sd,
}
