"""The question that holds a fit, with what each answer would make of it."""

from contextlib import suppress
from dataclasses import replace

from blr_app.analysis import Analysis
from blr_app.analysis.results import results
from blr_app.data import store
from blr_app.data.questions import Asking
from blr_app.errors import REFUSALS
from blr_app.state.transition import advance
from blr_app.ui.wording import counted, number
from blr_app.views.preview import laid_out
from blr_tables.columns import n_read
from blr_tables.table import Column


def with_effects(analysis: Analysis, note: Asking) -> dict[str, object]:
    """Other columns that are held count as the answers that keep most of their rows."""
    if note.column is None:
        return laid_out(note)
    table, effects = store.table_of(analysis.state), []
    for reading, (_, changes) in zip(note.question.readings.values(), note.answers, strict=True):
        settled = tuple(reading if c.name == note.column else _fullest(c) for c in table.columns)
        store.assume(analysis.state.changed(changes), replace(table, columns=settled))
        effects.append("no fit")
        with suppress(*REFUSALS):
            after = advance(analysis, changes)
            same = after.state.target == analysis.state.target
            effects[-1] = _effect(after, note.column) if same else "not a target"
    return laid_out(note) | {"effects": effects}


def _fullest(column: Column) -> Column:
    return max(column.question.readings.values(), key=n_read) if column.question else column


def _effect(analysis: Analysis, column: str) -> str:
    """Describe the weight of the column's first term, or else of the first input."""
    found = results(analysis)
    if found["mean"] is None:
        return "no fit"
    terms, design = found["terms"], analysis.design
    made_of = [[design.blocks[n].factor.source.columns for n, _ in p] for p in design.products]
    own = (j for j, sources in enumerate(made_of) if any(column in each for each in sources))
    j = next(own, min(int(design.intercept), len(terms) - 1))
    mean, (low, high) = number(found["mean"][j], 3), (number(v, 3) for v in found["intervals"][j])
    return f"{terms[j]}: {mean} ({low} to {high}), from {counted(found['n'], 'row')}"
