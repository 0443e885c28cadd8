"""The derivation with the current numbers in it, and a box in which to check a step."""

from blr_app.analysis import Analysis, needs
from blr_app.state.names import STEPS
from blr_app.teaching.checker import check
from blr_app.teaching.working import Working
from blr_app.ui.canvas import Canvas

NEEDS = (needs.conjugate, needs.equal_noise)


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    working, state = Working(analysis), analysis.state
    lacking = working.lacking(state.question)
    marked = state.answer is not None and not lacking
    return {
        "working": working,
        "steps": STEPS,
        "lacking": lacking,
        "verdict": check(analysis, state.question, state.answer or "") if marked else None,
        "controls": canvas.controls(analysis, "notation", "at", *["probe"] * bool(state.probe)),
    }
