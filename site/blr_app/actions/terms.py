"""What the menus and buttons that build a formula do. Each writes the key `formula`."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import TypeVar

import blr_core as blr
from blr_app.actions.request import Action, Changes, Request
from blr_app.analysis import Analysis
from blr_app.errors import InputError
from blr_app.state import terms
from blr_app.ui.typed import read_number
from blr_core.model.terms import OPTIONS, Factor

T = TypeVar("T")


def _named(among: tuple[T, ...], text: str) -> T:
    """Controls name a factor or a term by its text, so that a late request changes no other."""
    for each in among:
        if str(each) == text:
            return each
    raise InputError(f"{text} is not in the model any more.")


def _factor(formula: blr.Formula, request: Request) -> Factor:
    return _named(formula.factors, request["factor"])


def _add_input(formula: blr.Formula, request: Request) -> blr.Formula:
    return terms.added(formula, terms.in_form(request["value"], ""))


def _swap_input(formula: blr.Formula, request: Request) -> blr.Formula:
    return terms.swapped(formula, _factor(formula, request), terms.in_form(request["value"], ""))


def _remove_input(formula: blr.Formula, request: Request) -> blr.Formula:
    return terms.swapped(formula, _factor(formula, request), None)


def _choose_form(formula: blr.Formula, request: Request) -> blr.Formula:
    old = _factor(formula, request)
    return terms.swapped(formula, old, terms.in_form(old.source.columns[0], request["value"]))


def _choose_target_form(formula: blr.Formula, request: Request) -> blr.Formula:
    name = formula.target.source.columns[0]
    return replace(formula, target=terms.in_form(name, request["value"]))


def _set_option(formula: blr.Formula, request: Request) -> blr.Formula:
    old, name, value = _factor(formula, request), request["option"], request["value"]
    if name in OPTIONS:
        wants, holds, _ = OPTIONS[name]
        value = read_number(value) if value.strip() else None
        if value is not None and not holds(value):
            raise InputError(f"{name.title()} must be {wants}.")
    return terms.swapped(formula, old, terms.with_option(old, name, value))


def _add_interaction(formula: blr.Formula, request: Request) -> blr.Formula:
    offered = tuple(islice(terms.possible_interactions(formula), terms.MOST_OFFERED))
    return terms.added(formula, *_named(offered, request["value"]).factors)


def _remove_term(formula: blr.Formula, request: Request) -> blr.Formula:
    return terms.removed(formula, _named(formula.terms, request["term"]))


def _writing(edit: Callable[[blr.Formula, Request], blr.Formula]) -> Action:
    def act(analysis: Analysis, request: Request) -> Changes:
        return {"formula": str(edit(analysis.model.formula, request))}

    return act


ACTIONS: dict[str, Action] = {
    "add_input": _writing(_add_input),
    "swap_input": _writing(_swap_input),
    "remove_input": _writing(_remove_input),
    "choose_form": _writing(_choose_form),
    "choose_target_form": _writing(_choose_target_form),
    "set_option": _writing(_set_option),
    "add_interaction": _writing(_add_interaction),
    "remove_term": _writing(_remove_term),
    "remove_group": _writing(lambda formula, request: replace(formula, group=None)),
}
