"""Walks back from a wrong answer, asking for earlier steps, to the first one that is wrong."""

from dataclasses import dataclass

from blr_app.analysis import Analysis
from blr_app.teaching.answers import read_answer
from blr_app.teaching.attempt import Attempt, Stage
from blr_app.teaching.checker import Verdict, check, mark
from blr_app.teaching.mistakes import routes
from blr_app.teaching.notation import in_notation
from blr_app.teaching.problem import problem_of
from blr_app.teaching.search import same
from blr_app.teaching.working import Working

_MOST_TO_TYPE = 16


@dataclass(frozen=True)
class Stop:
    """An earlier step that the student is asked for. It has no verdict until they answer."""

    name: str
    label: str
    typed: str
    verdict: Verdict | None


@dataclass(frozen=True)
class Trail:
    """The verdict on the answer, the steps asked for since, and what they have shown."""

    verdict: Verdict
    stops: tuple[Stop, ...] = ()
    finding: str = ""


def earlier_answers(analysis: Analysis) -> dict[str, str]:
    return {name: text for name, _, text in (e.partition(":") for e in analysis.state.earlier)}


def trail(analysis: Analysis) -> Trail:
    """Mark the state's answer, and follow its earlier answers as far as they go."""
    state, working = analysis.state, Working(analysis)
    verdict = check(analysis, state.question, state.answer or "")
    if verdict.kind not in ("mistaken", "wrong"):
        return Trail(verdict)
    given, typed = problem_of(working), earlier_answers(analysis)
    careful, suspect = Attempt(given), routes(state.question, given)[0]
    if not same(careful.result(suspect), working.value(state.question), 1e-6):
        return Trail(verdict)  # These numbers are beyond a calculation by hand.
    stops: dict[Stage, Stop] = {}
    waiting = list(careful.needs[suspect])
    while waiting:
        stage = waiting.pop(0)
        right = careful.result(stage)
        if stage in stops:
            continue
        if right.size > _MOST_TO_TYPE:
            return Trail(verdict, tuple(stops.values()))
        text = typed.get(stage.name, "")
        found = mark(given, [stage], right, text, state.notation) if text else None
        stops[stage] = Stop(stage.name, in_notation(stage.symbol, state.notation), text, found)
        if found is None or found.kind == "unreadable":
            return Trail(verdict, tuple(stops.values()))
        if found.kind != "right":
            suspect, waiting = stage, list(careful.needs[stage])
    finding = _finding(analysis, suspect, stops.get(suspect)) if stops else ""
    return Trail(verdict, tuple(stops.values()), in_notation(finding, state.notation))


def _finding(analysis: Analysis, first: Stage, stop: Stop | None) -> str:
    """Name the first wrong step, and tell whether the answer follows from it."""
    state, given = analysis.state, problem_of(Working(analysis))
    if stop is None:
        return f"The earlier steps are right, so the mistake is in the last. {first.recipe(given)}"
    careful, last = Attempt(given), routes(state.question, given)[0]
    right = careful.result(first)
    theirs = read_answer(stop.typed, right.shape, any_count=True).values
    answer = read_answer(state.answer or "", careful.result(last).shape, any_count=True)
    follows = theirs.size == right.size and answer.fits(
        Attempt(given, taken={first: theirs.reshape(right.shape)}).result(last), 1e-3
    )
    after = "Your answer follows from it, so mend that" if follows else "Mend that"
    return f"The first step that went wrong is {first.symbol}. {after}, and work forward again."
