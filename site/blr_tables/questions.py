"""Take the user's answers about a column, and record the questions that remain."""

from dataclasses import dataclass, field

import numpy as np

from blr_tables.columns import Cells
from blr_tables.table import FORMATS, TREATMENTS, Column, Mask, Question, counted, quoted

_NOTES = {
    "omit": "values beyond a limit, such as {cell}, count as missing ({count})",
    "limit": "values beyond a limit, such as {cell}, count as that limit ({count})",
    "half": "values below a limit count as half of it, and any above as the limit ({count})",
    "missing": "{cell} was read as a missing value ({count})",
    "keep": "{cell} was read as a real value, and not as missing ({count})",
    "merge": "labels that differ only in capitals or a full stop, such as {cell}, are one group",
}


@dataclass
class Interview:
    """`words` are the user's answers so far: keys of `FORMATS` and of `TREATMENTS`."""

    cells: Cells
    words: list[str]
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return quoted(self.cells.name)

    @property
    def format(self) -> str | None:
        return next((word for word in self.words if word in FORMATS), None)

    def ask(
        self, text: str, readings: dict[str, Column], rows: Mask | None = None, usual: str = ""
    ) -> Column:
        """Return the reading that was chosen. With none chosen or `usual`, the column is held.

        `rows` are those in question: by default, where the readings differ. `text` may name the
        first one's {cell}, and their {count}.
        """
        if rows is None:
            values = np.nan_to_num([each.values for each in readings.values()], nan=-np.inf)
            rows = np.any(values != values[0], axis=0)
        word = next((word for word in readings if word in self.words), usual)
        if rows.any() and all(question.chosen for question in self.questions):
            cells = {self.cells.cell(row): row for row in np.flatnonzero(rows)[50::-1].tolist()}
            examples = dict(sorted((row, cell[:200]) for cell, row in cells.items())[:3])
            say = {"cell": quoted(examples[min(examples)]), "count": counted(rows.sum(), "row")}
            kept = [each for each in self.words if each not in readings]
            full = {w: w if w in FORMATS else "_".join([*kept, w]) for w in readings}
            labels = {full[w]: (FORMATS | TREATMENTS)[w] for w in readings}
            read = {full[w]: column for w, column in readings.items()}
            text = f"{self.name} {text.format(**say)}"
            self.questions.append(Question(text, "formats", labels, full.get(word), read, examples))
            if word in _NOTES:
                self.notes.append(f"In {self.name}, {_NOTES[word].format(**say)}.")
        return readings.get(word) or next(iter(readings.values()))
