"""The remedies for the assumption under examination; once one is applied, before and after."""

from collections.abc import Iterator
from dataclasses import dataclass

from blr_app.analysis import Analysis, Note, needs
from blr_app.analysis.remedies import REMEDIES, state_before
from blr_app.errors import REFUSALS, InputError
from blr_app.state.names import ASSUMPTIONS
from blr_app.ui.canvas import Canvas
from blr_app.views.assumptions import diagnostic
from blr_core.diagnostics.remedied import unlogged_elpd
from blr_core.diagnostics.residuals import Examination, examine

NEEDS = (needs.points, needs.built)


@dataclass(frozen=True, eq=False)
class Side:
    analysis: Analysis
    found: Examination
    elpd: float | None


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state = analysis.state
    if not state.before:
        remedies = [(name, ASSUMPTIONS[name], each(analysis)) for name, each in REMEDIES.items()]
        return {"template": "remedies", "remedies": remedies}
    key = (analysis.model, analysis.data, analysis.n, state.before)
    sides, fresh = canvas.latest("sides", key, lambda: _sides(analysis))
    if not isinstance(sides, list):
        return {"sides": None, "lacking": sides}
    old, new = sides
    charts = [
        diagnostic(canvas.chart(name), side.analysis, side.found, state.assumption)
        for name, side in (("before_remedy", old), ("after_remedy", new))
    ]
    scored = old.analysis.n == new.analysis.n and old.elpd is not None and new.elpd is not None
    given = old.analysis.state.given
    return {
        "sides": sides,
        "charts": charts,
        "fresh": fresh,
        "names": ASSUMPTIONS,
        "scored": scored and old.analysis.data.target.column == new.analysis.data.target.column,
        "back": {k: given.get(k) for k in (item.partition(":")[0] for item in state.before)},
    }


def _sides(analysis: Analysis) -> Iterator[list[Side] | Note | None]:
    try:
        both = Analysis(state_before(analysis.state), analysis), analysis
        sides = []
        for each in both:
            if not each.n:
                raise InputError("It has seen no points.")
            found = None
            for found in examine(each.fit):  # noqa: B007  # The last step gives the result.
                yield None
            assert found
            sides.append(Side(each, found, None if each.trouble else unlogged_elpd(each.fit)))
        yield sides
    except REFUSALS as refusal:
        text = f"The fit before the remedy no longer works. {refusal}"
        yield Note(text, "Forget it", {"before": None})
