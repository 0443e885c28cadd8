"""The three main sliders, or the controls that an embedded figure names."""

from blr_app.analysis import Analysis
from blr_app.ui.canvas import Canvas

MAIN = ("n", "prior_sd", "noise_sd")


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state = analysis.state
    keys = MAIN if state.controls is None else state.controls
    return {
        "controls": canvas.controls(analysis, *keys),
        "stepper": "n" in keys and (state.step or state.present or "step" in keys),
        "first": analysis.n == 0,
        "last": analysis.n == len(analysis.data),
    }
