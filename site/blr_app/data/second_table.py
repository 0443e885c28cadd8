"""Read a second table, to predict for, in the way that the fitted one was read."""

import numpy as np

from blr_app.data.dataset import Variable
from blr_app.data.questions import holding
from blr_app.data.store import formats_of, has_table, read_file, table_of
from blr_app.errors import InputError
from blr_app.state import State
from blr_tables.errors import NotATable
from blr_tables.table import FORMATS, Column, Table, quoted

Inputs = tuple[Variable, ...]
_TYPED = Column("", "number", np.empty(0))


def read_second(
    content: bytes, reading: State, fitted: State, inputs: Inputs, written: bool = False
) -> tuple[Table, list[str]]:
    """Return the table, and remarks on columns that took the format they were fitted in.

    `reading` holds what the user has said about this file, which comes before all else.
    """
    texts = [v.column for v in inputs if v.levels and not _is_numbered(fitted, v.column)]
    formats = formats_of(fitted) | dict.fromkeys(texts, "text_apart")

    def read() -> Table:
        given = {"formats": formats | formats_of(reading), "written": written}
        try:
            return read_file(content, reading, **given)
        except NotATable:  # A list of groups, perhaps. Its names will tell.
            return read_file(content, reading, header=1, **given)

    table, remarks = read(), []
    for name in (v.column for v in inputs if v.column in table.names):
        if _follows(table.column(name), twin := _twin(fitted, name)):
            formats[name] = twin.format
            remarks.append(f'{quoted(name)} was read as when fitted: "{FORMATS[twin.format]}".')
    return read() if remarks else table, remarks


def check_second(table: Table, reading: State, fitted: State, inputs: Inputs) -> None:
    """Say what must be settled before the table's rows can be predicted."""
    if reading.sheet is None and len(table.sheets) - len(table.hidden_sheets) > 1:
        raise InputError("The workbook has several sheets. Choose the one to predict for.")
    if absent := [v.column for v in inputs if v.column not in table.names]:
        raise InputError(
            f"To predict, the table needs a column named {', '.join(map(quoted, absent[:5]))}."
            f" It has {', '.join(map(quoted, table.names[:12]))}."
        )
    columns = [table.column(variable.column) for variable in inputs]
    if held := holding(table, columns, reading):
        raise InputError(held.text)
    for new in columns:
        name, twin = quoted(new.name), _twin(fitted, new.name)
        if new.kind != twin.kind:
            raise InputError(f"{name} was fitted as a {twin.kind}, and here is a {new.kind}.")
        if new.unit and twin.unit and new.unit != twin.unit:
            raise InputError(f"{name} was fitted in {twin.unit}, and here is in {new.unit}.")


def _twin(fitted: State, name: str) -> Column:
    return table_of(fitted).column(name) if has_table(fitted) else _TYPED


def _is_numbered(fitted: State, name: str) -> bool:
    """Whether groups were fitted from a column of numbers, as in C(grade) or (1 | subject)."""
    return has_table(fitted) and _twin(fitted, name).kind != "text"


def _follows(new: Column, twin: Column) -> bool:
    """Whether the fitted column's format settles a doubt about how to read the new one."""
    if new.format in ("clock", "hours") and twin.format == "minutes":
        return True
    if new.format == "clock" and twin.format == "hours":
        return not (new.values > 24).any()
    return new.question is not None and twin.format in new.question.answers
