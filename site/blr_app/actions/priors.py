"""What the controls of the prior do, where that is more than setting one key."""

import numpy as np

import blr_core as blr
from blr_app.actions.request import Action, Changes, Request
from blr_app.analysis import Analysis
from blr_app.errors import InputError
from blr_app.state.keys import KEYS, as_sd
from blr_app.state.kinds import UnfitError
from blr_app.state.scale_priors import FAMILIES, parts, written
from blr_app.ui.controls.prior import overall, stated_sds
from blr_app.ui.typed import read_number


def slid(analysis: Analysis, sd: float) -> Changes:
    """Move the prior's slider. SDs that differ are all scaled alike, and correlations stay."""
    state, sds = analysis.state, stated_sds(analysis)
    if state.priors:
        factor = sd / overall(np.array([each for *_, each in state.priors]))
        return {"priors": [(name, m, as_sd(factor * each, 4)) for name, m, each in state.priors]}
    if not analysis.model.plain_noise and isinstance(analysis.model.noise, blr.UnknownNoise):
        return {"priors": [(term, 0.0, sd) for term in analysis.design.terms]}  # None is conjugate.
    if state.flat or sds is None or (state.prior_cov is None and len(state.prior_sd) == 1):
        return {"prior_sd": sd}
    factor = sd / overall(sds)
    if state.prior_cov is not None:
        return {"prior_cov": [float(f"{factor**2 * each:.12g}") for each in state.prior_cov]}
    return {"prior_sd": [as_sd(factor * each, 4) for each in sds.tolist()]}


def _state_prior(analysis: Analysis, request: Request) -> Changes:
    """Open the boxes for priors by name. Until one is typed in, nothing changes."""
    unfold = dict.fromkeys((*analysis.state.unfold, "prior"))
    return {"priors": analysis.state.given.get("priors", ()), "unfold": list(unfold)}


def _type_prior(analysis: Analysis, request: Request) -> Changes:
    """One of a weight's two boxes. An empty SD makes its prior flat, and an empty mean is 0."""
    place, is_sd = divmod(int(request["index"]), 2)
    fit, text = analysis.fit, request["value"].strip()
    priors = {name: (mean, sd) for name, mean, sd in analysis.state.priors}
    for name in [name for name in priors if place in fit.design.weights_of(name)]:
        shared = priors.pop(name)  # A prior for a whole term becomes one for each of its weights.
        priors = {fit.terms[j]: shared for j in fit.design.weights_of(name)} | priors
    now = fit.stated.get(place) or blr.Normal(0, as_sd(100 * fit.design.largest_weight, 1))
    value = None if text in ("", "flat") else read_number(text)
    if is_sd and value is not None and value <= 0:
        raise InputError("A prior SD must be above 0. Leave it empty for a flat prior.")
    if value is None and (is_sd or place not in fit.stated):
        priors.pop(fit.terms[place], None)
    else:
        priors[fit.terms[place]] = (now.mean, value or 0) if is_sd else (value or 0, now.sd)
    return {"priors": [(name, *numbers) for name, numbers in priors.items()]}


def _type_family(analysis: Analysis, request: Request) -> Changes:
    """One of the numbers of a prior on an SD."""
    key = KEYS[request["key"]]
    family, numbers = parts(getattr(analysis.state, key.name))
    numbers[index := int(request["index"])] = read_number(request["value"])
    try:
        return {key.name: key.kind.read([written(family, numbers)])}
    except UnfitError as unfit:
        raise InputError(
            f"{key.label}: {FAMILIES[family].numbers[index]} must {unfit.must}."
        ) from None


ACTIONS: dict[str, Action] = {
    "state_prior": _state_prior,
    "type_prior": _type_prior,
    "type_family": _type_family,
}
