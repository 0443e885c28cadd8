"""What follows from a state: its rows, its model, and the fit that `blr_core` makes of them."""

from blr_app.analysis.analysis import Analysis
from blr_app.notes import Note, Undefined

__all__ = ["Analysis", "Note", "Undefined"]
