"""The controls of the prior and the noise."""

import math
from dataclasses import replace

import numpy as np

from blr_app.analysis import Analysis
from blr_app.state import KEYS, State
from blr_app.state.keys import Key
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


def _steepest(analysis: Analysis) -> int:
    """Return the power of ten that a weight may reach if an input is tiny, or far from zero."""
    data, state = analysis.data, analysis.state
    stretch = np.max(np.hypot(1, data.centres[:-1]) / data.sds[:-1])
    degree = state.degree if "polynomial" in state.basis else 1
    return round(math.log10(data.sds[-1]) + degree * math.log10(stretch))


def _prior_sd(analysis: Analysis) -> Control:
    state, prior = analysis.state, analysis.prior
    size = decade(math.hypot(analysis.data.sds[-1], analysis.data.centres[-1]))
    size = 0 if state.scale == "standard" else size
    steep = _steepest(analysis) if state.own_data and state.scale == "raw" else size
    text = "flat" if prior.flat else "varies" if prior.sd is None else boxed(prior.sd, 4)
    start = State({"scenario": state.scenario}).prior_sd  # Stays within reach once it is left.
    usual = -30 if isinstance(start, str) or state.own_data else decade(start[0])
    high = max(size + 2, steep + 2, usual)
    slider = logarithmic("prior_sd", text, prior.sd, min(size, 0) - 2, high)
    hint = "Chosen by the evidence." if state.prior_sd == "evidence" and prior.sd else ""
    hint += " In standard units." if state.scale == "standard" and not prior.flat else ""
    boxes: tuple[Box, ...] = ()
    if not isinstance(state.prior_sd, str):
        boxes = per_weight(analysis, state.prior_sd)
    return replace(slider, colour="prior", hint=hint, boxes=boxes)


def _noise_sd(analysis: Analysis) -> Control:
    state, sd = analysis.state, analysis.prior.noise_sd
    if state.flat and state.noise == "unknown":
        text = (
            "not yet estimated" if analysis.trouble else f"{boxed(analysis.noise_sd, 4)}, estimated"
        )
        return Control(KEYS["noise_sd"], "reading", text, colour="likelihood")
    size = decade(analysis.data.sds[-1])
    hint = "Chosen by the evidence." if state.noise_sd == "evidence" else ""
    hint += " A guess, which the data revise." if state.noise == "unknown" else ""
    slider = logarithmic("noise_sd", boxed(sd, 4), sd, size - 2, size + 1)
    return replace(slider, colour="likelihood", hint=hint)


def _prior_form(analysis: Analysis) -> Control:
    """Not a key of its own: a menu of the ways in which prior_sd and prior_cov can be given."""
    state, prior, size = analysis.state, analysis.prior, analysis.design.size
    listed = not isinstance(state.prior_sd, str) and state.prior_cov is None
    sd = float(f"{prior.sd or 1:.4g}")
    sds = np.full(size, state.prior_sd if listed else sd)
    base = analysis.weak_prior if prior.flat else {}
    each = listed and len(state.prior_sd) > 1
    cov = {k: v for k, v in base.items() if k != "prior_sd"} | {
        "prior_cov": np.diag(sds**2).tolist()
    }
    options = (
        Option("One SD for all", {"prior_sd": sd} | base, listed and not each),
        Option("An SD for each", base | {"prior_sd": sds.tolist()}, each),
        Option("Full covariance", cov, state.prior_cov is not None),
        Option("By the evidence", base | {"prior_sd": "evidence"}, not listed and bool(prior.sd)),
        Option("Flat", {"prior_sd": "flat"}, prior.flat),
    )
    return Control(_PRIOR_FORM, "menu", options=options)


def _noise_form(analysis: Analysis) -> Control:
    state = analysis.state
    sd = float(f"{min(max(analysis.noise_sd, 1e-30), 1e30):.4g}")
    chosen = state.noise == "known" and state.noise_sd == "evidence"
    options = (
        Option("Known", {"noise": "known", "noise_sd": sd}, state.noise == "known" and not chosen),
        Option("By the evidence", {"noise": "known", "noise_sd": "evidence"}, chosen),
        Option("Unknown", {"noise": "unknown", "noise_sd": sd}, state.noise == "unknown"),
    )
    return Control(KEYS["noise"], "menu", options=options)


def _prior_cov(analysis: Analysis) -> Control:
    size, cov = analysis.design.size, analysis.state.prior_cov or ()
    rows = (" ".join(map(boxed, cov[i : i + size])) for i in range(0, len(cov), size))
    return Control(KEYS["prior_cov"], "matrix", "\n".join(rows), position=min(size, 8))


_PRIOR_FORM: Key[str] = replace(KEYS["prior_sd"], label="Kind of prior", symbol="")
_PRIOR_FORM.name = "prior_form"

CONTROLS: dict[str, Maker] = {
    "prior_sd": _prior_sd,
    "prior_form": _prior_form,
    "prior_cov": _prior_cov,
    "prior_mean": of_boxes("prior_mean", lambda a: per_weight(a, a.state.prior_mean)),
    "noise": _noise_form,
    "noise_sd": _noise_sd,
}
