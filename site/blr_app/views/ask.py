"""One question to the fit, answered in a sentence and as a density with the probability shaded."""

import math

import numpy as np

from blr_app.analysis import Analysis, Undefined, needs
from blr_app.analysis.axis_ranges import around
from blr_app.analysis.cases import settings
from blr_app.analysis.question import Answer, Question
from blr_app.ui.canvas import Canvas
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Colour, Style
from blr_app.ui.wording import number, percent

NEEDS = (needs.posterior,)
_CONTROLS = {
    "difference": ("case", "versus", "threshold"),
    "slope": ("about", "case", "threshold"),
    "above": ("case", "threshold"),
    "input": ("reading", "about", "case", "threshold"),
}


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    question, kind, data = Question(analysis), analysis.state.ask, analysis.data
    numeric = sum(not variable.levels for variable in data.inputs)
    keys = [key for key in _CONTROLS[kind] if key != "about" or numeric > 1]
    keys = [key for key in keys if key != "case" or kind != "input" or data.inputs[1:]]
    variables: dict[str, object] = {"menu": canvas.controls(analysis, "ask")[0], "controls": []}
    try:
        answer = question.answer
    except Undefined as undefined:  # The controls stay, since they are the way out.
        usable = keys if numeric or kind in ("difference", "above") else []
        return variables | {
            "lacking": undefined.note,
            "controls": canvas.controls(analysis, *usable),
        }
    case, along = settings(analysis), ""
    other = settings(analysis, question.versus) if kind == "difference" else case
    if kind in ("slope", "input"):
        along = data.inputs[question.along].column
        if kind == "input" or (analysis.straight and not data.inputs[question.along].logged):
            del case[question.along]
    same = [text for text in case if text in other]
    name = {
        "difference": f"difference in {data.target.name}",
        "slope": f"slope of {data.target.name} along {along}",
        "above": f"new {data.target.column}",
        "input": along,
    }[kind]
    return variables | {
        "lacking": None,
        "controls": canvas.controls(analysis, *keys),
        "answer": answer,
        "bounded": math.isfinite(answer.interval[1] - answer.interval[0]),
        "first": [text for text in case if text not in same],
        "second": [text for text in other if text not in same],
        "held": same,
        "along": along,
        "reading": question.reading,
        "target": data.target,
        "ratio": np.exp([answer.estimate, *answer.interval]) if data.target.logged else None,
        "contradiction": next(iter(analysis.fit.contradictions), None),
        "chart": _density(canvas.chart("asked"), analysis, answer, name),
    }


def _density(chart: Chart, analysis: Analysis, answer: Answer, name: str) -> Chart:
    x, height, cut = answer.x, answer.density, answer.threshold
    colour: Colour = "prediction" if analysis.state.ask == "above" else "posterior"
    _, (_, top) = chart.axes(
        Axis((x[0], x[-1]), name),
        Axis((0, around(0, height, margin=0.08)[1]), "density"),
        f"The density of the {name}, around {number(answer.estimate)}.",
    )
    low, high = answer.interval
    within = f"{percent(analysis.state.level)} interval"
    shaded = (low <= x) & (x <= high) if cut is None else x >= cut
    if shaded.any():
        label = within if cut is None else f"Above {number(cut, 6)}"
        chart.band("shaded", label, x[shaded], 0 * x[shaded], height[shaded], Style(colour, 0.3))
    chart.line("density", "", x, height, Style(colour, width=2.5))
    if cut is not None:
        chart.segments("cut", "", (cut, cut), (0, top), Style("probe", width=1.5, dashed=True))
        chart.segments("interval", within, answer.interval, (top / 30,) * 2, Style("ink", width=3))
    chart.points("estimate", "Estimate", answer.estimate, top / 30, Style("ink", size=9))
    return chart
