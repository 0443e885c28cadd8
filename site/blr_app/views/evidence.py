"""The evidence over the two SDs, and a comparison of degrees or counts."""

import math

import numpy as np

from blr_app.analysis import Analysis, Undefined, evidence_surface, model_sizes, needs
from blr_app.analysis.axis_ranges import around, decades
from blr_app.analysis.evidence_surface import EvidenceSurface
from blr_app.analysis.model_sizes import Score
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style

NEEDS = (needs.one_sd, needs.informative_points)
_BEST = Style("ink", 0, 1.5, edge=1, size=14)
_TIED_LOGS, _TIED_ERRORS = 0.01, 0.001  # About the last digit that the table shows.


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    frame = canvas.steady("frame", evidence_surface.frame(analysis))
    key = (*evidence_surface.signature(analysis), frame)
    found, fresh = canvas.latest("surface", key, lambda: evidence_surface.survey(analysis, frame))
    evidence = None
    if analysis.log_evidence is not None:
        evidence = analysis.prior.belief.evidence(analysis.summary)
    bars = analysis.data.errors is not None
    variables = {
        "landscape": found,
        "surface": found and _surface(canvas.chart("evidence_surface"), analysis, found),
        "surface_fresh": fresh,
        "evidence": evidence,
        "log_errors": analysis.data.log_errors(slice(analysis.n)),
        "noise_name": "a factor on the error bars of" if bars else "noise SD",
        "bars": bars,
        "prior": analysis.prior,
        "weak_prior": analysis.weak_prior,
        "varied": model_sizes.varied(analysis.state),
    }
    try:
        return variables | _comparison(analysis, canvas)
    except Undefined as undefined:
        return variables | {"lacking": undefined.note}


def _surface(chart: Chart, analysis: Analysis, found: EvidenceSurface) -> Chart:
    prior, (across, up) = analysis.prior, found.frame
    units = ", standard units" * (analysis.state.scale == "standard")
    noise = "noise SD σ" if analysis.model.noise_dof is None else "guess at the noise SD"
    noise = noise if analysis.data.errors is None else "factor on the error bars"
    chart.axes(
        Axis(across, f"prior SD{units}", decades(across)),
        Axis(up, noise, decades(up)),
        "The evidence over the prior SD and the noise SD, shaded more where it is higher.",
        hold=False,
    )
    shade = Style("prediction", 0.12, 1, edge=0.45)
    chart.shapes("contours", "Evidence", found.contours.xs, found.contours.ys, shade)
    peaks = np.log10([(p.prior_sd, p.noise_sd) for p in found.peaks if not p.boundary])
    if len(peaks):
        label = "Maximum" if len(found.peaks) == 1 else "Local maximum"
        chart.points("peaks", label, peaks[:, 0], peaks[:, 1], _BEST)
    if prior.sd:
        handle = Style("probe", 0.9, 1, edge=1, marker="diamond", size=16, on_top=True)
        place = math.log10(prior.sd), math.log10(prior.noise_sd)
        chart.points("sds", "Your SDs: drag, or tap anywhere", *place, handle)
    return chart


def _comparison(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state, earlier = analysis.state, canvas.store("sizes", dict[int, Analysis])
    scores, fresh = canvas.latest(
        f"scores by {model_sizes.varied(state)}",
        model_sizes.family(analysis),
        lambda: model_sizes.score(analysis, earlier),
    )
    variables: dict[str, object] = {"lacking": None, "scores": scores, "fresh": fresh}
    variables["now"] = model_sizes.current(state)
    variables["controls"] = canvas.controls(
        analysis, *["compare"] * (len(model_sizes.choices(state)) - 1)
    )
    if scores == []:
        text = "Under this prior the points cannot settle any of these models."
        raise Undefined(text, "Use a weak prior in standard units", **analysis.weak_prior)
    if scores is None:
        return variables
    best = {
        "evidence": _least(scores, [-score.log_evidence for score in scores]),
        "left_out": _least(scores, [score.left_out for score in scores], relative=True),
        "training": _least(scores, [score.training for score in scores], relative=True),
    }
    charts = [_errors(canvas.chart("rival_errors"), analysis, scores, best["left_out"])]
    if best["evidence"]:
        charts.insert(
            0, _evidences(canvas.chart("rival_evidence"), analysis, scores, best["evidence"])
        )
    some_undefined = any(math.isnan(score.left_out) for score in scores)
    return variables | {"best": best, "charts": charts, "some_undefined": some_undefined}


def _least(scores: list[Score], values: list[float], relative: bool = False) -> list[Score]:
    """Return the models that tie for the least value."""
    least = min((value for value in values if not math.isnan(value)), default=math.nan)
    most = least * (1 + _TIED_ERRORS) if relative else least + _TIED_LOGS
    return [score for score, value in zip(scores, values, strict=True) if value <= most]


def _axes(chart: Chart, analysis: Analysis, scores: list[Score], up: Axis) -> list[int]:
    values, name = [score.value for score in scores], model_sizes.varied(analysis.state)
    across = Axis((values[0] - 0.6, values[-1] + 0.6), name, {v: str(v) for v in values})
    text = f"The {up.label} at each {name}. The table below has the numbers."
    _, span = chart.axes(across, up, text, hold=False)
    now = model_sizes.current(analysis.state)
    chart.boxes(
        "current", f"Current {name}", (now - 0.4, now + 0.4), span, Style("posterior", 0.12)
    )
    return values


def _evidences(chart: Chart, analysis: Analysis, scores: list[Score], best: list[Score]) -> Chart:
    heights = [score.log_evidence for score in scores]
    x = _axes(chart, analysis, scores, Axis(around(heights, margin=0.1), "log evidence"))
    chart.line("evidence_line", "", x, heights, Style("prediction", width=1.5))
    chart.points("evidence", "Log evidence", x, heights, Style("prediction"))
    chart.points("best", "Highest", [s.value for s in best], [s.log_evidence for s in best], _BEST)
    return chart


def _errors(chart: Chart, analysis: Analysis, scores: list[Score], best: list[Score]) -> Chart:
    errors = np.array([(score.training, score.left_out) for score in scores]).T
    up = Axis((0, around(0, errors, margin=0.1)[1]), "RMS error")
    wide = np.nanmax(errors) > 20 * np.nanmedian(errors[0]) > 0
    if wide:  # An exact fit's error is rounding, and is drawn at a floor.
        errors = np.log10(np.maximum(errors, np.nanmedian(errors[0]) / 100))
        up = Axis(span := around(errors, margin=0.1), f"{up.label} (log scale)", decades(span))
    x = _axes(chart, analysis, scores, up)
    chart.line("training_line", "", x, errors[0], Style("likelihood", width=1.5, dashed=True))
    chart.points("training", "Training", x, errors[0], Style("likelihood", marker="square"))
    if best:
        left_out = np.array([x, errors[1]])[:, np.isfinite(errors[1])]
        chart.line("left_out_line", "", left_out[0], left_out[1], Style("prediction", width=1.5))
        chart.points("left_out", "Leave-one-out", left_out[0], left_out[1], Style("prediction"))
        lowest = errors[1, [scores.index(score) for score in best]]
        chart.points("best", "Lowest", [score.value for score in best], lowest, _BEST)
    return chart
