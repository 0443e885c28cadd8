"""The controls of a question to the fit."""

from dataclasses import replace
from typing import TYPE_CHECKING

from blr_app.analysis import Analysis
from blr_app.state import KEYS
from blr_app.ui.controls.forms import Control, Maker, Option, of_boxes
from blr_app.ui.controls.picture import case_boxes
from blr_app.ui.controls.prior import relabelled
from blr_app.ui.wording import boxed

if TYPE_CHECKING:
    from blr_app.analysis.question import Question


def _question(analysis: Analysis) -> "Question":
    from blr_app.analysis.question import Question  # A first visit asks none.

    return Question(analysis)


def _ask(analysis: Analysis) -> Control:
    """A threshold is in the units of one question's answer."""
    options = (
        Option(label, {"ask": name, "threshold": None}, name == analysis.state.ask)
        for name, label in KEYS["ask"].kind.choices.items()
    )
    return Control(KEYS["ask"], "menu", options=tuple(options))


def _about(analysis: Analysis) -> Control:
    numeric = [(j, v.column) for j, v in enumerate(analysis.data.inputs) if not v.levels]
    along = _question(analysis).along if numeric else None
    options = (Option(name, {"about": name, "threshold": None}, j == along) for j, name in numeric)
    return Control(KEYS["about"], "menu", options=tuple(options))


def _case(analysis: Analysis) -> Control:
    """The boxes of `at`, without that of any input which a calibration looks for."""
    sought = _question(analysis).along if analysis.state.ask == "input" else None
    boxes = enumerate(case_boxes(analysis, analysis.at))
    return Control(_CASE, "boxes", boxes=tuple(replace(b, hidden=j == sought) for j, b in boxes))


def _number(name: str) -> Maker:
    def make(analysis: Analysis) -> Control:
        value = getattr(_question(analysis), name)
        return Control(KEYS[name], "box", "" if value is None else boxed(value))

    return make


_CASE = relabelled("at", "The case")

CONTROLS: dict[str, Maker] = {
    "ask": _ask,
    "about": _about,
    "case": _case,
    "versus": of_boxes("versus", lambda a: case_boxes(a, _question(a).versus)),
    "threshold": _number("threshold"),
    "reading": _number("reading"),
}
