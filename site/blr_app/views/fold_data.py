"""The controls of the data. Those that stand beside a formula are not repeated here."""

from blr_app.analysis import Analysis
from blr_app.data.store import has_table
from blr_app.ui.canvas import Canvas
from blr_app.ui.screen import has_sliders


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state = analysis.state
    keys = [] if has_sliders(state) else ["n"]
    if state.lead != "answer":
        keys += ["target", "inputs"] if has_table(state) and not state.formula else []
        keys += ["where", "errors"] if has_table(state) else ["where"]
    return {"controls": canvas.controls(analysis, *keys, "step", "seed")}
