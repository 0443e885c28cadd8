"""The controls of the terms: a formula's, or the settings that the chosen bases use."""

from blr_app.analysis import Analysis
from blr_app.state.bases import BASES
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state = analysis.state
    if state.formula or state.lead == "answer":
        from blr_app.views import model

        return model.draw(analysis, canvas)
    used = dict.fromkeys(key for name in state.basis for key in BASES[name].settings)
    keys = ("basis", *used, "intercept", "formula")
    return {"template": "fold", "controls": canvas.controls(analysis, *keys)}
