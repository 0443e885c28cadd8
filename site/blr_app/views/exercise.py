"""One step of the working as a question, with the working itself held back until asked for."""

from blr_app.analysis import Analysis, needs
from blr_app.teaching import exercise
from blr_app.teaching.notation import step_labels
from blr_app.teaching.working import Working
from blr_app.ui.canvas import Canvas
from blr_app.views.working import marked

NEEDS = (needs.conjugate, needs.equal_noise)


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    working, state = Working(analysis), analysis.state
    return {
        "dimensions": working.value(state.question).ndim,
        "working": working,
        "givens": exercise.givens(working),
        "labels": step_labels(state.notation),
        "steps": exercise.shown_steps(working),
        "renewable": exercise.renewable(analysis),
        "trail": marked(analysis, canvas),
    }
