"""The import preview: a file's cells beside their reading, and the means to read it otherwise.

The Columns view shows it for the table on screen. A dialog shows it for a draft: a file that could
not be opened as it stood, or a second table.
"""

from dataclasses import replace

import numpy as np

from blr_app.analysis import Analysis
from blr_app.data import roles
from blr_app.data.questions import Asking, asking
from blr_app.data.second_table import check_second, read_second
from blr_app.data.store import read_file
from blr_app.data.years import as_dates
from blr_app.errors import REFUSALS
from blr_app.state import State
from blr_app.ui.templating import render
from blr_app.ui.wording import counted, number
from blr_tables.errors import NotATable, OtherFile
from blr_tables.options import ENCODINGS, SEPARATORS
from blr_tables.read import is_workbook
from blr_tables.table import FORMATS, Column, Question, Table
from blr_tables.text import encoding_question

_COLUMNS_A_PAGE = 25
_CELLS_SHOWN = 3


def described(table: Table, state: State) -> dict[str, object]:
    """Return the variables of templates/preview.html."""
    pages = -(-len(table.columns) // _COLUMNS_A_PAGE) or 1
    page = min(state.page, pages)
    shown = table.columns[(page - 1) * _COLUMNS_A_PAGE : page * _COLUMNS_A_PAGE]
    hidden = dict.fromkeys(table.hidden_sheets, " (hidden)")
    return {
        "table": table,
        "rows": [_row(column, state) for column in shown],
        "asked": table.question and laid_out(asking(table.question, None, state)),
        "formats": FORMATS,
        "sheets": {name: name + hidden.get(name, "") for name in table.sheets},
        "encodings": ENCODINGS,
        "separators": SEPARATORS,
        "page": page,
        "pages": pages,
    }


def laid_out(note: Asking) -> dict[str, object]:
    """Return a question with each answer's reading of the cells at issue, side by side."""
    question = note.question
    rows = list(question.examples)
    answers = [
        {
            "label": label,
            "changes": changes,
            "chosen": value == question.chosen,
            "cells": _read(question.readings[value], rows) if rows else [],
        }
        for value, (label, changes) in zip(question.answers, note.answers, strict=True)
    ]
    cells = list(question.examples.values())
    return {"text": note.text, "open": not question.chosen, "cells": cells, "answers": answers}


def of_a_draft(name: str, content: bytes, draft: State, fitted: Analysis | None) -> object:
    """Return the dialog's `html`, and the `state` to use if the draft is `ready`.

    `offer` says whether the dialog should open "now", "later" on request, or "never".
    """
    table, problem, offer = None, "", "never"
    try:
        if fitted:
            inputs = fitted.data.inputs
            table = read_second(content, draft, fitted.state, inputs)[0]
            if draft.sheet is None and table.sheets[1:]:
                draft, offer = draft.changed({"sheet": table.sheet}), "now"
            check_second(table, draft, fitted.state, inputs)
        elif (table := read_file(content, draft)).question:
            offer = "now"
        else:
            roles.default_input(table, roles.default_target(table))
    except OtherFile as error:
        table, problem = Table((), 0), str(error)
    except REFUSALS as error:
        problem, offer = str(error), "later" if isinstance(error, NotATable) else "now"
    table = table or _unread(content, draft)
    ready = not problem and not table.question
    asked = (table.question, *(column.question for column in table.columns))
    problem = "" if problem in [question.text for question in asked if question] else problem
    about = {"title": name, "problem": problem, "ready": ready, "second": bool(fitted)}
    html = render("import", state=draft, **about, **described(table, draft))
    return {"html": html, "state": draft.text, "ready": ready, "offer": offer}


def _unread(content: bytes, draft: State) -> Table:
    """Return what can be shown of a file that could not be read: its sheets, or its first lines."""
    table = Table((), 0, sheet=draft.sheet, separator=draft.separator)
    if is_workbook(content):
        from blr_tables.workbook import sheet_names

        return replace(table, sheets=tuple(sheet_names(content)))
    encoding = draft.encoding if draft.encoding in ENCODINGS else None
    question: Question | None = None
    lines = content[:20_000].decode(encoding or "utf_8", "replace").splitlines()[:8]
    if "\ufffd" in content[:100_000].decode(encoding or "utf_8", "replace")[:-2]:
        question = encoding_question(content)
    top = [(row, [line]) for row, line in enumerate(lines, 1)]
    return replace(table, encoding=encoding, top=top, question=question)


def _row(column: Column, state: State) -> dict[str, object]:
    first = list(range(min(_CELLS_SHOWN, len(column.samples))))
    read = ["?"] * len(first) if column.question else _read(column, first)
    return {
        "column": column,
        "cells": list(zip(column.samples, read, strict=False)),
        "range": "" if column.question else _range(column),
        "missing": len(column.values) - roles.profile(column).count,
        "obstacle": roles.not_an_input(column),
        "questions": [laid_out(asking(each, column.name, state)) for each in column.questions],
    }


def _read(column: Column, rows: list[int]) -> list[str]:
    return _texts(column, column.values[rows].tolist())


def _texts(column: Column, values: list[float]) -> list[str]:
    if column.kind == "date":
        return [text.replace("T", " ") or "missing" for text in as_dates(np.array(values))]
    return [
        "missing" if v != v else column.levels[int(v)] if column.levels else number(v, 10)
        for v in values
    ]


def _range(column: Column) -> str:
    about = roles.profile(column)
    if not about.count or column.levels:
        return counted(len(column.levels), "group") if about.count else "none"
    if column.kind == "date":
        return " to ".join(_texts(column, [about.low, about.high]))
    return f"{number(about.low, 6)} to {number(about.high, 6)} {column.unit}"
