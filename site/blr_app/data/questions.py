"""The reader's questions and notes as the page puts them, and the answers as changes of state."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from blr_app.data.store import with_format
from blr_app.notes import Note
from blr_app.state import State
from blr_app.ui.typed import read_number
from blr_tables.table import Column, Question, Table, quoted


@dataclass(frozen=True, eq=False, kw_only=True)
class Asking(Note):
    """A question about `column`, or else about the whole file."""

    question: Question
    column: str | None


def asking(question: Question, column: str | None, state: State) -> Asking:
    answers = tuple(
        (label, {question.option: value if column is None else with_format(state, column, value)})
        for value, label in question.answers.items()
    )
    return Asking(question.text, answers=answers, question=question, column=column)


def holding(table: Table, columns: Sequence[Column], state: State) -> Asking | None:
    """Return the first question that must be answered before these columns can be used."""
    if table.question:
        return asking(table.question, None, state)
    return next((asking(c.question, c.name, state) for c in columns if c.question), None)


def on_reading(table: Table, columns: Sequence[Column]) -> list[Note]:
    """Gather what the reader assumed about the file and about the columns in use."""
    texts = [*table.notes, *(note for column in columns for note in column.notes)]
    if table.sheets[1:]:
        texts.insert(0, f"This is sheet {quoted(table.sheet or '')}, one of {len(table.sheets)}.")
    return [Note(" ".join(texts))] if texts else []


def reading_changes(state: State, request: Mapping[str, Any]) -> dict[str, object]:
    """Return what a control of the preview asks for. An empty value leaves it to the reader."""
    if "json" in request:
        return dict(json.loads(request["json"]))
    if "column" in request:
        return {"formats": with_format(state, request["column"], request["value"])}
    key, value = request["key"], request["value"]
    if key == "header":
        return {key: read_number(value) if value.strip() else None}
    rows_move = {"header": None} if key in ("sheet", "turn") else {}
    return {key: None if value == "" else value} | rows_move
