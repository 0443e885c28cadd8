"""The controls of the noise."""

from blr_app.analysis import Analysis
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    guessed = analysis.model.noise_dof and not analysis.state.flat
    keys = ("noise", "noise_dof") if guessed else ("noise",)
    return {"template": "fold", "controls": canvas.controls(analysis, *keys)}
