"""The controls of the noise."""

from blr_app.analysis import Analysis
from blr_app.ui.canvas import Canvas
from blr_app.ui.screen import has_sliders


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    guessed = analysis.model.noise_dof and not analysis.state.flat
    keys: tuple[str, ...] = ("noise", "noise_dof") if guessed else ("noise",)
    if not has_sliders(analysis.state):
        keys += ("noise_sd",)
    keys += ("noise_prior",) * (analysis.state.noise == "unknown")
    keys += ("tails_form", "noise_tails") if analysis.model.tails else ("tails_form",)
    if analysis.state.lead == "answer" and analysis.data.errors is not None:
        keys = keys[1:]  # That one stands beside the error bars.
    return {"template": "fold", "controls": canvas.controls(analysis, *keys)}
