"""One plain sentence that says what the picture shows."""

from blr_app.analysis import Analysis
from blr_app.analysis.cases import settings
from blr_app.ui.canvas import Canvas


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state, data = analysis.state, analysis.data
    if analysis.trouble:
        return {"n": analysis.n, "mean": None}
    line = analysis.polynomial and analysis.straight and bool(analysis.design.blocks)
    about = analysis.weights if line else analysis.predict(analysis.at[None])
    low, high = about.interval(state.level)
    places = settings(analysis)
    return {
        "n": analysis.n,
        "line": line,
        "contradiction": next(iter(analysis.fit.contradictions), None),
        "target": data.target.name,
        "at": places.pop(state.effect),
        "held": places,
        "mean": about.mean[-1],
        "low": low[-1],
        "high": high[-1],
    }
