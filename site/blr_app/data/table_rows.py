"""Turns the chosen columns of a table into rows that can be fitted."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from blr_app.data import roles
from blr_app.data.dataset import Array, Dataset, Variable
from blr_app.data.store import with_format
from blr_app.errors import InputError
from blr_app.notes import Note
from blr_app.state import State
from blr_app.state.kinds import LARGEST
from blr_app.ui.wording import counted, number
from blr_tables.table import FORMATS, Column, Table, quoted


def from_table(table: Table, state: State) -> Dataset:
    columns = _chosen(table, state)
    names = [column.name for column in columns]
    notes = [*_doubts(columns, state), *map(Note, table.left_out(names))]
    kept = np.ones(table.n_rows, dtype=bool)
    for column in columns:
        kept &= ~np.isnan(column.values)
    for column in columns:
        if column.name in state.logs:
            notes += _drop_unloggable(column, kept, state)
    if not kept.any():
        reasons = " ".join(note.text for note in notes)
        raise InputError(f"No row can be used with these columns. {reasons}")
    values = np.empty((int(kept.sum()), len(columns)), order="F")
    variables = []
    for j, column in enumerate(columns):
        values[:, j], variable = _as_modelled(column, kept, column.name in state.logs)
        variables.append(variable)
        notes += _remarks(column, variable, values[:, j])
    notes += _on_reading(table, names)
    return Dataset(
        values[:, :-1], values[:, -1], tuple(variables[:-1]), variables[-1], tuple(notes)
    )


def _chosen(table: Table, state: State) -> list[Column]:
    """Return the inputs and then the target, or say why they will not do."""
    if state.target is None or state.inputs is None:
        raise InputError("A table needs target and inputs: the names of the columns to use.")
    if state.target in state.inputs:
        raise InputError(f"{quoted(state.target)} cannot be both the target and an input.")
    inputs, target = list(map(table.column, state.inputs)), table.column(state.target)
    for reason in filter(None, (roles.not_a_target(target), *map(roles.not_an_input, inputs))):
        raise InputError(f"{reason} Choose another column, or another format under Columns.")
    for column in map(table.column, state.logs):
        if column.kind != "number":
            raise InputError(f"{quoted(column.name)} has no logarithm, as it is not a number.")
    return [*inputs, target]


def _doubts(columns: list[Column], state: State) -> Iterator[Note]:
    for column in columns:
        if column.doubt:
            answers = tuple(
                (FORMATS[form], {"formats": with_format(state, column.name, form)})
                for form in column.choices
            )
            text = f'{column.doubt} Until then it is read as "{FORMATS[column.format]}".'
            yield Note(text, answers=answers)


def _drop_unloggable(column: Column, kept: NDArray[np.bool_], state: State) -> list[Note]:
    lost = kept & (column.values <= 0)
    kept &= ~lost
    text = (
        f"Left out {counted(int(lost.sum()), 'row')} where {quoted(column.name)} is zero or"
        " negative, and so has no logarithm."
    )
    others = [name for name in state.logs if name != column.name]
    return [Note(text, "Do not log it", {"logs": others})] if lost.any() else []


def _as_modelled(column: Column, kept: NDArray[np.bool_], logged: bool) -> tuple[Array, Variable]:
    values = column.values[kept]
    if column.levels:  # A level with no rows would have a weight that nothing measures.
        codes = values.astype(np.intp)
        used = np.bincount(codes, minlength=len(column.levels)) > 0
        levels = tuple(level for level, there in zip(column.levels, used, strict=True) if there)
        return (np.cumsum(used, dtype=np.float64) - 1)[codes], Variable(column.name, levels)
    if logged:
        return np.log(values), Variable(column.name, logged=True)
    if not 1 / LARGEST < (np.abs(values).max() or 1) < LARGEST:
        raise InputError(
            f"The numbers in {quoted(column.name)} must be between 1e-50 and 1e50 in size."
            " Give them in other units."
        )
    return values, Variable(column.name)


def _remarks(column: Column, variable: Variable, values: Array) -> Iterator[Note]:
    name = quoted(column.name)
    if gone := [level for level in column.levels if level not in variable.levels]:
        listed = ", ".join(map(quoted, gone[:5])) + (", …" if gone[5:] else "")
        yield Note(f"No usable row has {listed} in {name}, so the fit says nothing about that.")
    if len(values) > 1 and values.min() == values.max():
        only = variable.levels[0] if variable.levels else number(variable.from_model(values[0]))
        yield Note(f"{name} is {only} in every row used, so it shows no relation to anything.")


def _on_reading(table: Table, used: list[str]) -> list[Note]:
    """Gather what the reader assumed, unless it concerns only a column that is not in use."""
    texts = [
        text
        for text in table.notes
        if any(quoted(name) in text for name in used)
        or not any(quoted(name) in text for name in table.names)
    ]
    if table.sheets[1:]:
        texts.insert(0, f"This is sheet {quoted(table.sheet or '')}, one of {len(table.sheets)}.")
    return [Note(" ".join(texts))] if texts else []
