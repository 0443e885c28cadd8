"""A report in one HTML file, which loads nothing, runs nothing and prints well."""

import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import quote

from markupsafe import Markup

from blr_app.analysis import Analysis, Undefined
from blr_app.analysis.question import Question
from blr_app.data.scenarios import SCENARIOS
from blr_app.data.store import has_table, is_own_table, table_name
from blr_app.exports.findings import Findings
from blr_app.exports.markup import tree, words
from blr_app.exports.pictures import Picture, drawn, panels, pictures
from blr_app.exports.pieces import Piece, stem
from blr_app.exports.script import prediction_call, script
from blr_app.exports.svg import Panel, svg
from blr_app.state.names import ASSUMPTIONS, SURFACES, TABS
from blr_app.ui.canvas import Canvas
from blr_app.ui.templating import render
from blr_app.views.assumptions import diagnostic

_STYLES = (Path(__file__).parents[1] / "ui" / "palette.css", Path(__file__).with_suffix(".css"))


def report(analysis: Analysis, with_rows: bool = False) -> Iterator[Piece]:
    """The rows of a user's table go into a file beside the report, unless they are asked for."""
    found, state = Findings(analysis), analysis.state
    private, view = is_own_table(state), cache(lambda name: drawn(name, analysis))
    pieces = script(analysis, private and not with_rows, _script_ending(found))
    code = next(pieces)
    program, _, rows = code.text.rpartition("\nmain(")

    def says(name: str, path: str) -> str:
        """Return a passage of a view, so that the report words it as the page does."""
        return words(tree(view(name).fragment.html).find(path))

    def plots(name: str) -> dict[str, Picture]:
        return {each.chart.name: Picture(each.chart.name, (each,)) for each in panels(view(name))}

    text = render(
        "report/page",
        found=found,
        style=Markup("".join(path.read_text("utf-8") for path in _STYLES)),
        table=table_name(state) if has_table(state) else None,
        scenario=None if state.own_data else SCENARIOS[state.scenario],
        private=private,
        says=says,
        plots=plots,
        surfaces=pictures(analysis, [name for name in SURFACES if name in found.on_screen]),
        tabs={name: label for name, label in TABS.items() if name in found.on_screen},
        residuals=_residuals(found),
        script={"name": code.name, "program": program, "rows": rows, "url": quote(code.text)},
        rows_file=None if code.done else f"{stem(state)}-rows.csv",
    )
    remark = " ".join(render("report/remark", private=private, inside=code.done, code=code).split())
    yield Piece(f"{stem(state)}-report.html", text, code.done, remark)
    yield from pieces


def _residuals(found: Findings) -> list[str]:
    """Return a small plot for each assumption."""
    if not found.examination:
        return []
    canvas, drawings = Canvas("assumptions"), []
    for name, title in ASSUMPTIONS.items():
        chart = diagnostic(canvas.chart(name), found.analysis, found.examination, name)
        drawings.append(svg([Panel(chart, title)], 320, 190))
    return drawings


def _script_ending(found: Findings) -> Iterator[str]:
    """Give the lines that print what the report has beyond the weights."""
    level = found.level
    if found.asked and (call := _question_call(found.analysis)):
        unlogged = found.state.ask == "above" and found.data.target.logged
        yield f"ends = np.ravel(fit.{call}.interval({level}))"
        yield f'print("interval of the question:", *{"np.exp(ends)" if unlogged else "ends"})'
    yield f'print("interval of sigma:", *fit.noise.interval({level}))'
    yield "print(fit)"
    if found.ranked and not found.adopted:  # An adopted model's rows lack the other columns.
        state, model = found.state, found.model
        yield "print(blr.compare("
        yield f"    {str(model.formula)!r}, data, errors={model.errors!r}, seen=fit.n,"
        yield f"    scale={state.effect_scale!r}, model_prior={state.model_prior!r},"
        yield "    noise=blr.UnknownNoise(),"
        yield "))"


def _question_call(analysis: Analysis) -> str | None:
    question, data, kind = Question(analysis), analysis.data, analysis.state.ask
    try:
        _ = question.answer
    except Undefined:
        return None
    case = data.case(analysis.at)
    if kind == "difference":
        return f"contrast({case!r}, {data.case(question.versus)!r})"
    if kind == "above":
        return prediction_call(analysis)
    along = data.inputs[question.along].column
    if kind == "slope":
        return f"slope({along!r}, {case!r})"
    del case[along]
    reading = math.log(question.reading) if data.target.logged else question.reading
    return f"invert({reading!r}, {along!r}, {case or None!r})"
