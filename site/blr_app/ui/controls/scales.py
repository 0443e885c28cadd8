"""The controls of what lies past the conjugate prior: priors on SDs, tails, and the group SD."""

from dataclasses import replace

from blr_app.analysis import Analysis, offers
from blr_app.analysis.axis_ranges import around
from blr_app.state import KEYS
from blr_app.state.keys import as_sd
from blr_app.state.scale_priors import FAMILIES, NO_PRIOR, parts, written
from blr_app.ui.controls.forms import Box, Control, Maker, Option, Track, logarithmic
from blr_app.ui.controls.prior import relabelled
from blr_app.ui.wording import boxed


def _family(key: str, text: str, size: float, default: str) -> Control:
    """A menu of families, each starting wide for an SD of this size, and the numbers of one."""
    now, numbers = parts(text)
    options = [Option(default, {key: NO_PRIOR}, now == NO_PRIOR)]
    for name, family in FAMILIES.items():
        start = [each and as_sd(each, 2) for each in family.start(size)]
        changes: dict[str, object] = {key: written(name, numbers if name == now else start)}
        options.append(Option(family.label, changes, name == now))
    boxes = tuple(map(Box, FAMILIES[now].numbers, numbers)) if now in FAMILIES else ()
    return Control(KEYS[key], "family", options=tuple(options), boxes=boxes)


def _noise_prior(analysis: Analysis) -> Control:
    state, bars = analysis.state, analysis.data.errors is not None
    text = state.noise_prior if offers.has_noise_prior(analysis.model) else NO_PRIOR
    default = (
        "Known, with no prior" if state.noise == "known" else "∝ 1/σ" if state.flat else "The guess"
    )
    found = _family("noise_prior", text, 1 if bars else analysis.data.sds[-1], default)
    found.options[0].changes["noise"] = state.noise
    return found


def _group_prior(analysis: Analysis) -> Control:
    size = analysis.data.sds[-1]
    return _family("group_prior", analysis.state.group_prior, size, "Default: half-t")


def _tails_form(analysis: Analysis) -> Control:
    tails = analysis.model.tails
    options = (
        Option("Normal", {"noise_tails": "normal"}, tails is None),
        Option("Heavy: Student-t", {"noise_tails": tails or 4}, tails is not None),
    )
    return Control(relabelled("noise_tails", "Tails", "tails_form"), "menu", options=options)


def _noise_tails(analysis: Analysis) -> Control:
    tails = analysis.model.tails
    slider = logarithmic("noise_tails", boxed(tails, 4) if tails else "normal", tails, 0, 2)
    return replace(slider, colour="likelihood")


def _group_sd(analysis: Analysis) -> Control:
    key, fixed = KEYS["group_sd"], analysis.state.group_sd
    if not analysis.model.formula.group or (analysis.trouble and isinstance(fixed, str)):
        return Control(key, "reading", "not estimated")
    sd = analysis.fit.group_sd.median if isinstance(fixed, str) else fixed
    top = as_sd(max(around(0, 3.5 * analysis.data.sds[-1], margin=0)[1], sd), 3)
    text = fixed if isinstance(fixed, str) else boxed(sd, 4)
    return Control(key, "slider", text, sd, Track(0, top, as_sd(top / 200, 4)), colour="prior")


def watched(analysis: Analysis) -> int:
    """Return the place of the weight that is watched. Left out, it is the first slope."""
    terms = analysis.design.terms
    first = min(int(analysis.design.intercept), len(terms) - 1)
    return terms.index(analysis.state.watch) if analysis.state.watch in terms else first


def _watch(analysis: Analysis) -> Control:
    terms, now = analysis.design.terms, watched(analysis)
    options = (Option(term, {"watch": term}, i == now) for i, term in enumerate(terms))
    return Control(KEYS["watch"], "menu", options=tuple(options))


def _effect_scale(analysis: Analysis) -> Control:
    scale = analysis.state.effect_scale
    return replace(logarithmic("effect_scale", boxed(scale, 4), scale, -2, 1), colour="prior")


CONTROLS: dict[str, Maker] = {
    "noise_prior": _noise_prior,
    "group_prior": _group_prior,
    "tails_form": _tails_form,
    "noise_tails": _noise_tails,
    "group_sd": _group_sd,
    "watch": _watch,
    "effect_scale": _effect_scale,
}
