"""One plain sentence that says what the picture shows."""

from blr_app.analysis import Analysis
from blr_app.ui.canvas import Canvas
from blr_app.views.marks import settings


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state, data = analysis.state, analysis.data
    if analysis.trouble:
        return {"n": analysis.n, "mean": None}
    shown = data.inputs[state.effect]
    line = state.basis == ("linear",) and len(data.inputs) == 1 and not shown.levels
    about = analysis.weights if line else analysis.predict(analysis.at[None])
    low, high = about.interval(state.level)
    places = settings(analysis)
    return {
        "n": analysis.n,
        "line": line,
        "target": data.target.name,
        "at": places.pop(state.effect),
        "held": places,
        "mean": about.mean[-1],
        "low": low[-1],
        "high": high[-1],
    }
