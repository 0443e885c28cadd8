"""One step of the working as a question, with the working itself held back until asked for."""

from blr_app.analysis import Analysis, needs
from blr_app.state.names import STEPS
from blr_app.teaching import exercise
from blr_app.teaching.checker import check
from blr_app.teaching.working import Working
from blr_app.ui.canvas import Canvas

NEEDS = (needs.conjugate, needs.equal_noise)


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    working, state = Working(analysis), analysis.state
    return {
        "dimensions": working.value(state.question).ndim,
        "working": working,
        "givens": exercise.givens(working),
        "labels": STEPS,
        "steps": exercise.steps(working),
        "renewable": exercise.renewable(analysis),
        "verdict": state.answer and check(analysis, state.question, state.answer),
    }
