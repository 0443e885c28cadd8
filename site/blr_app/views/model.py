"""The model, as a formula and as menus. Each edits the other."""

from dataclasses import dataclass
from itertools import islice

import blr_core as blr
from blr_app.analysis import Analysis
from blr_app.data import roles
from blr_app.data.store import has_table, table_of
from blr_app.state import terms
from blr_app.state.keys import TYPED_ERRORS
from blr_app.ui.canvas import Canvas
from blr_app.ui.wording import boxed
from blr_core.model.terms import KINDS, Block, Factor, Term

_MOST_LEVELS = 250


@dataclass(frozen=True)
class Input:
    """`form` is None where no menu has it. `levels` has the reference first."""

    factor: Factor
    name: str
    form: str | None
    is_text: bool
    levels: tuple[str, ...]
    options: dict[str, str]


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    state, formula = analysis.state, analysis.model.formula
    blocks = {block.factor: block for block in analysis.design.blocks}
    taken = {*formula.inputs, *formula.target.source.columns, analysis.model.errors}
    offered = islice(terms.possible_interactions(formula), terms.MOST_OFFERED)
    keys = ("formula", "target", "where", "errors", "noise")
    return {
        "template": "model",
        "id": canvas.name,
        "controls": dict(zip(keys, canvas.controls(analysis, *keys), strict=True)),
        "intercept": formula.intercept,
        "target_form": terms.form_of(formula.target),
        "inputs": [_input(analysis, blocks[factor]) for factor in formula.factors],
        "unused": [name for name in _usable(analysis) if name not in taken],
        "interactions": _labelled([term for term in formula.terms if term.factors[1:]]),
        "group": formula.group,
        "offered": _labelled(list(offered)),
        "forms": terms.FORMS,
        "transforms": terms.TRANSFORMS,
        "whole": state.lead == "answer" or canvas.name == "model",
        "has_table": has_table(state),
        "has_bars": analysis.data.errors is not None,
    }


def _usable(analysis: Analysis) -> list[str]:
    if not has_table(analysis.state):
        return [name for name in analysis.source.names if name != TYPED_ERRORS]
    return [c.name for c in table_of(analysis.state).columns if not roles.not_an_input(c)]


def _input(analysis: Analysis, block: Block) -> Input:
    factor, form = block.factor, terms.form_of(block.factor)
    name = str(factor) if form is None else factor.source.columns[0]
    is_text = isinstance(analysis.source.columns.get(name), blr.Labels)
    given = dict(factor.options)
    names = KINDS[factor.function].options if factor.function and not block.levels else ()
    options = {
        option: boxed(float(given[option])) if option in given else ""
        for option in names
        if option in given or option not in ("low", "high")
    }
    return Input(factor, name, form, is_text, block.levels[:_MOST_LEVELS], options)


def _labelled(products: list[Term]) -> dict[str, str]:
    return {str(t): " × ".join(factor.source.label for factor in t.factors) for t in products}
