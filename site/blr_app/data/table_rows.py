"""Whether a table's chosen columns can be fitted, and what to say about the rows that they give."""

from collections.abc import Iterator

from blr_app.data import roles
from blr_app.data.questions import holding, on_reading
from blr_app.errors import InputError
from blr_app.notes import Note
from blr_app.state import State
from blr_app.ui.wording import counted, number
from blr_core.errors import listed, quoted
from blr_core.model.rows import Rows, Selection
from blr_core.model.syntax import column as named
from blr_tables.table import Column, Table


def check(table: Table, selection: Selection) -> None:
    """Say why the columns will not do. One that does not exist is left for the core to point at."""
    for column in _in_use(table, selection):
        if named(column.name) == selection.target.source:
            reason = roles.not_a_target(column)
        else:
            reason = roles.not_an_input(column) if named(column.name) in selection.sources else None
        if reason:
            raise InputError(f"{reason} Choose another column, or another format under Columns.")
        logged = named(column.name, logged=True)
        if column.kind != "number" and logged in (*selection.sources, selection.target.source):
            raise InputError(f"{quoted(column.name)} has no logarithm, as it is not a number.")


def held(table: Table, selection: Selection, state: State) -> Note | None:
    return holding(table, _in_use(table, selection), state)


def notes(table: Table, selection: Selection, rows: Rows) -> list[Note]:
    found = list(map(Note, table.left_out(selection.columns)))
    found += _left_out(rows)
    found += _remarks(table, rows) if len(rows) else []
    return found + on_reading(table, _in_use(table, selection))


def _in_use(table: Table, selection: Selection) -> list[Column]:
    where = selection.where.walk() if selection.where else ()
    names = {*selection.columns, *(node.word for node in where if node.kind == "name")}
    return [column for column in table.columns if column.name in names]


def _left_out(rows: Rows) -> Iterator[Note]:
    """The table itself accounts for missing values, since it knows which could not be read."""
    logged = {v.name: v.column for v in (*rows.inputs, rows.target) if v.logged}
    for each in rows.left_out:
        if each.reason == "undefined" and each.subject in logged:
            name = logged[each.subject]
            text = (
                f"Left out {counted(len(each.rows), 'row')} where {quoted(name)} is zero or"
                " negative, and so has no logarithm."
            )
            yield Note(text, "Do not log it", {"logs": [n for n in logged.values() if n != name]})
        elif each.reason != "missing":
            yield Note(str(each))


def _remarks(table: Table, rows: Rows) -> Iterator[Note]:
    chosen = any(each.reason in ("condition", "chosen") for each in rows.left_out)
    for variable, (low, high) in zip((*rows.inputs, rows.target), rows.ranges, strict=True):
        name, levels = quoted(variable.column), variable.levels
        all_levels = table.column(variable.column).levels if levels and not chosen else ()
        if len(all_levels) > len(levels):
            gone = listed(sorted(set(all_levels) - set(levels)), 5)
            yield Note(f"No usable row has {gone} in {name}, so the fit says nothing about that.")
        if len(rows) > 1 and low == high:
            only = levels[0] if levels else number(variable.from_model(low))
            yield Note(f"{name} is {only} in every row used, so it shows no relation to anything.")
