"""Marks a typed answer to one step of the working, and says what is wrong with a wrong one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np

from blr_app.analysis import Analysis
from blr_app.data.dataset import Array
from blr_app.errors import InputError
from blr_app.state.names import STEPS
from blr_app.teaching.answers import Answer, WrongCount, read_answer
from blr_app.teaching.attempt import Attempt, Mistake, Stage
from blr_app.teaching.mistakes import STAGES, routes
from blr_app.teaching.mistakes.kernel import FROM_KERNEL
from blr_app.teaching.notation import in_notation
from blr_app.teaching.observations import entries, observations
from blr_app.teaching.problem import Problem, problem_of
from blr_app.teaching.search import Outcome, Search, chance, same
from blr_app.teaching.working import Working

_EXACT = 1e-9
_CARRIED = 1e-3  # What rounding in the last few sums may add up to.
_NEAR = 0.05
# How often a match may come about by chance, to be accepted, named, or named without a doubt.
_PLAUSIBLE, _UNLIKELY, _DOUBTED = 0.25, 0.03, 0.01
_MOST_NAMED = 4


@dataclass(frozen=True)
class Verdict:
    """`text` is for the student. Each of `mistakes` would give their answer on its own."""

    kind: Literal["right", "mistaken", "wrong", "unreadable"]
    text: str
    mistakes: tuple[str, ...] = ()


def check(analysis: Analysis, step: str, text: str) -> Verdict:
    """Mark `text` as the value of a step in `STEPS`. Raise `Undefined` if it has none here."""
    if step not in STEPS:
        raise InputError(f'"{step}" is not a step. Use one of {", ".join(STEPS)}.')
    working = Working(analysis)
    right, given = working.value(step), problem_of(working)
    verdict = mark(given, routes(step, given), right, text, analysis.state.notation)
    if verdict.kind in ("mistaken", "wrong"):
        answer = read_answer(text, right.shape, any_count=True)
        if answer.fits(working.in_data_units(step)):
            return Verdict("right", "Right, in the data's own units.")
    return verdict


def mark(given: Problem, ways: Sequence[Stage], right: Array, text: str, notation: str) -> Verdict:
    """Mark `text` as the value of any stage, which each of `ways` leads to."""
    return _marked(given, tuple(ways), tuple(right.flat), right.shape, text, notation)


@lru_cache(maxsize=32)  # A search can take a second, and every step of the walk back asks again.
def _marked(
    given: Problem,
    ways: tuple[Stage, ...],
    values: tuple[float, ...],
    shape: tuple[int, ...],
    text: str,
    notation: str,
) -> Verdict:
    right = np.reshape(values, shape)
    try:
        with np.errstate(all="ignore"):
            verdict = _read_and_judge(text, Search(given, ways, right), ways[0])
    except InputError as error:
        return Verdict("unreadable", str(error))
    mistakes = tuple(in_notation(each, notation) for each in verdict.mistakes)
    return replace(verdict, text=in_notation(verdict.text, notation), mistakes=mistakes)


def _read_and_judge(text: str, search: Search, stage: Stage) -> Verdict:
    try:
        answer = read_answer(text, search.right.shape)
    except WrongCount as error:  # Some mistakes give too many numbers, or too few.
        answer = read_answer(text, search.right.shape, any_count=True)
        if found := [each for each in search.singles if answer.fits(each.value)]:
            return _naming(found, [str(error)])
        if other := _another_stage(answer, search, stage):
            return other
        raise
    return _judge(answer, search, stage)


def _judge(answer: Answer, search: Search, stage: Stage) -> Verdict:
    """Take the simplest account that gives the very digits which were typed."""
    right = search.right
    if answer.fits(right):
        return Verdict("right", "Right.")
    usable, too_rough = _roundings(answer, search)
    by_rounding = any(map(answer.fits, usable))
    wrong = ~np.any([answer.close(right, _CARRIED), *map(answer.close, usable)], axis=0)
    where = [entries(wrong.reshape(right.shape))] if right.size > 1 and wrong.any() else []
    recipe = _recipe(stage, search.given)

    def named(found: Sequence[Outcome], luck: float) -> Verdict:
        rivals = _rivals(answer, found, search) if luck <= _DOUBTED else []
        found, sure = [*found, *rivals], luck <= _DOUBTED and not rivals
        return _naming(found, [*where * (not wrong.all()), *[recipe] * (not sure)], sure=sure)

    found, luck = _matches(answer, right, search.singles, _EXACT)
    if found and by_rounding:
        also = "So does the right method with rounding on the way. Keep more digits, to tell which."
        return _naming(found, [also], "Close.", sure=False)
    if found:  # 26.67 tells no more than 80/3 does, and small numbers lead to that in many ways.
        unrounded = Answer(found[0].value.ravel(), answer.slack)
        return named(found, max(luck, _matches(unrounded, right, search.singles, _EXACT)[1]))
    if by_rounding or answer.fits(right, _CARRIED) or answer.cuts_off(right):
        moved = not _near(answer.values, right.ravel())
        advice = " It has moved your answer a long way, so keep more digits." * moved
        return Verdict("right", f"Right, but for rounding on the way.{advice}")
    if other := _another_stage(answer, search, stage):
        return other
    for outcomes, share in _less_simple(search):
        found, luck = _matches(answer, right, outcomes, share)
        if found and luck <= _UNLIKELY:
            return named(found, luck)
    # A simple number tells little, but two common mistakes in the last stage are worth a mention.
    late = [pair for pair in search.pairs(common=2) if not pair.depth]
    seldom = chance(answer, right, [pair.value for pair in late], _EXACT) <= _UNLIKELY
    if found := [pair for pair in late if (answer if seldom else answer.exact).fits(pair.value)]:
        return named(found, 1)
    if too_rough:
        text = "Not close enough. The right method gives this with two digits kept on the way."
        return Verdict("wrong", f"{text} Keep five significant digits until the end.")
    seen = observations(answer, right, stage, Attempt(search.given))
    return Verdict("wrong", " ".join(["Not right.", *where, *seen, recipe]))


def _rivals(answer: Answer, found: Sequence[Outcome], search: Search) -> list[Outcome]:
    """Return the pairs of common mistakes that give this answer too, with none of those found."""
    known = {mistake.text for each in found for mistake in each.mistakes}
    others = (p for p in search.pairs(common=2) if known.isdisjoint(m.text for m in p.mistakes))
    return [pair for pair in others if answer.fits(pair.value)]


def _recipe(stage: Stage, given: Problem) -> str:
    by_kernel = FROM_KERNEL.get(stage) if given.suits_the_kernel else None
    return " ".join(each.recipe(given) for each in (stage, by_kernel) if each)


def _less_simple(search: Search) -> Iterator[tuple[list[Outcome], float]]:
    """Yield ever larger sets of outcomes, each with how closely an answer has to match."""
    yield search.singles, _CARRIED
    yield search.rounded_singles(), _EXACT
    yield search.pairs(common=2), _EXACT
    if search.right.size > 1:  # One number does not tell enough to choose among so many.
        yield search.pairs(common=1), _EXACT


def _roundings(answer: Answer, search: Search) -> tuple[list[Array], bool]:
    """Return the values that pass as rounded, and whether the answer is a rougher one.

    The further rounding leads, the surer it must be that nothing else led there.
    """
    if not answer.precise:
        return [], False
    right, fine, rough = search.right, search.rounded(roughly=False), search.rounded(roughly=True)
    luck = chance(answer, right, fine + rough, _EXACT)
    usable = [v for v in fine if _near(v, right) or (luck <= _UNLIKELY and answer.fits(v))]
    usable += [v for v in rough if _near(v, right) and luck <= _PLAUSIBLE]
    return usable, luck <= _DOUBTED and any(map(answer.fits, rough))


def _near(value: Array, right: Array) -> bool:
    return bool(abs(value - right).max() <= _NEAR * abs(right).max())


def _matches(
    answer: Answer, right: Array, outcomes: Sequence[Outcome], share: float
) -> tuple[list[Outcome], float]:
    """Return the outcomes that fit, and how likely it is that one would fit by chance."""
    found = [each for each in outcomes if answer.fits(each.value, share)]
    if not found:
        return [], 0.0
    luck = chance(answer, right, [each.value for each in outcomes], share)
    if luck > _UNLIKELY:  # Then a rare mistake has to be a late one, and give exactly this.
        found = [each for each in found if each.common or each.depth <= 1]
        kept = [each.value for each in found if each.common or answer.exact.fits(each.value)]
        found = [each for each in found if any(same(each.value, v, _EXACT) for v in kept)]
    return found, luck


def _another_stage(answer: Answer, search: Search, asked: Stage) -> Verdict | None:
    """Say so if the value of some other stage was given in place of the one asked for."""
    careful = Attempt(search.given)
    values = {each: careful.result(each) for each in STAGES.values()}
    found = [each for each, value in values.items() if each is not asked and answer.fits(value)]
    telling = chance(answer, search.right, list(values.values()), _EXACT) <= _UNLIKELY
    on_the_way = (each for each in careful.needs[asked] if answer.exact.fits(values[each]))
    other = found[0] if found and telling else next(on_the_way, None)
    if other is None:
        return None
    recipe = asked.recipe(search.given)
    return Verdict("wrong", f"Not right. That is the value of {other.symbol}. {recipe}")


def _naming(
    found: Sequence[Outcome], more: Sequence[str], start: str = "Not right.", sure: bool = True
) -> Verdict:
    """Name the commonest first, and a mistake only once although it could be made in two places."""
    ranked = sorted(
        found, key=lambda o: (len(o.mistakes), not o.common, o.mistakes[0].stage is not None)
    )
    named: dict[frozenset[str], str] = {}
    routes = (found[0].route, FROM_KERNEL.get(found[0].route))  # Others only reword the first.
    for each in (each for each in ranked if each.route in routes):
        words = ", and ".join(_worded(mistake, each.route) for mistake in each.mistakes)
        named.setdefault(frozenset(mistake.text for mistake in each.mistakes), words)
    names = tuple(named.values())[:_MOST_NAMED]
    one = "This mistake gives" if len(found[0].mistakes) == 1 else "Two mistakes together give"
    lead = f"{one if len(names) == 1 else 'Each of these gives'} your answer"
    if not sure or len(names) < len(named):
        lead = "One possible cause" if len(names) == 1 else "Some possible causes"
    text = f"{lead}: {'; or '.join(names)}."
    return Verdict("mistaken", " ".join([start, text, *more]), names)


def _worded(mistake: Mistake, asked: Stage) -> str:
    if mistake.stage is None or mistake.stage is asked or mistake.stage.symbol in mistake.text:
        return mistake.text
    return f"{mistake.text} (in finding {mistake.stage.symbol})"
