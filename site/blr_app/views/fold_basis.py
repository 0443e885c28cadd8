"""The controls of the basis: only the settings that the chosen bases use."""

from blr_app.analysis import Analysis
from blr_app.state.bases import BASES
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    if analysis.state.formula:
        return {"template": "fold", "controls": canvas.controls(analysis, "formula", "intercept")}
    used = dict.fromkeys(key for name in analysis.state.basis for key in BASES[name].settings)
    return {"template": "fold", "controls": canvas.controls(analysis, "basis", *used, "intercept")}
