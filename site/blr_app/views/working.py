"""The derivation with the current numbers in it, and a box in which to check a step."""

from blr_app.analysis import Analysis, needs
from blr_app.teaching.notation import step_labels
from blr_app.teaching.working import Working
from blr_app.ui.canvas import Canvas

NEEDS = (needs.conjugate, needs.equal_noise)


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    working, state = Working(analysis), analysis.state
    lacking = working.lacking(state.question)
    return {
        "working": working,
        "steps": step_labels(state.notation),
        "lacking": lacking,
        "trail": None if lacking else marked(analysis, canvas),
        "controls": canvas.controls(analysis, "notation", "at", *["probe"] * bool(state.probe)),
    }


def marked(analysis: Analysis, canvas: Canvas) -> object:
    """Return the verdict on any answer, with its trail. A drag does not wait for a new one."""
    if analysis.state.answer is None:
        return None
    from blr_app.teaching.trail import trail  # Most visits check no answer.

    dragging = canvas.steady("marked state", analysis.state) is not analysis.state
    return canvas.steady("trail", None if dragging else trail(analysis))
