"""What follows from a state: the data, the model and its beliefs. All statistics happen here."""

from blr_app.analysis.analysis import Analysis
from blr_app.notes import Note, Undefined

__all__ = ["Analysis", "Note", "Undefined"]
