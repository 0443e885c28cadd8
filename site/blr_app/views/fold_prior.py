"""The controls of the prior."""

from dataclasses import replace

from blr_app.analysis import Analysis
from blr_app.ui.canvas import Canvas
from blr_app.ui.screen import has_sliders


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state = analysis.state
    controls = canvas.controls(analysis, "prior_form")
    if "priors" in state.values and not state.prior_off:
        controls += canvas.controls(analysis, "priors")
    if not state.flat:
        controls += [] if has_sliders(state) else canvas.controls(analysis, "prior_sd")
        controls += canvas.controls(analysis, "scale", "prior_mean")
    if state.prior_cov is not None:
        controls += canvas.controls(analysis, "prior_cov")
    elif not isinstance(state.prior_sd, str) and len(state.prior_sd) > 1:
        controls.append(replace(canvas.controls(analysis, "prior_sd")[0], form="boxes"))
    if analysis.model.formula.group:
        controls += canvas.controls(analysis, "group_prior")
    return {"template": "fold", "controls": controls}
