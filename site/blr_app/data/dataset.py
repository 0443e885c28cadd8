"""The rows that a model is fitted to, with what the page knows about them besides."""

from collections.abc import Callable
from dataclasses import dataclass

from blr_app.notes import Note
from blr_core.arguments import Array as Array
from blr_core.model.rows import Rows
from blr_core.model.rows import Variable as Variable


@dataclass(frozen=True, eq=False)
class Dataset(Rows):
    """Every usable row, seen or not."""

    notes: tuple[Note, ...] = ()
    held: Note | None = None
    """A question about the table. Until it is answered, these rows are only a guess."""
    truth: Callable[[Array], Array] | None = None
    true_weights: tuple[float, ...] | None = None
