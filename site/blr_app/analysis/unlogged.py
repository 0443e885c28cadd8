"""Predictions of a logged target, in the column's own units.

Quantiles carry over through exp, and means do not, so the centre is a median.
"""

import numpy as np

import blr_core as blr
from blr_app.data.dataset import Array, Dataset
from blr_app.notes import Note
from blr_app.ui.wording import level_name, number, percent
from blr_tables.table import quoted


def unlogged(prediction: blr.Pointwise, level: float) -> list[float]:
    """Return the median and the interval's ends, for a prediction at one point."""
    return [float(np.exp(value[0])) for value in (prediction.median, *prediction.interval(level))]


def note(data: Dataset, at: Array, prediction: blr.Pointwise, level: float) -> Note:
    column, first = data.target.column, data.inputs[0]
    value = level_name(first.levels, at[0]) if first.levels else number(first.from_model(at[0]), 6)
    where = "the chosen inputs" if data.inputs[1:] else f"{first.column} = {value}"
    median, low, high = unlogged(prediction, level)
    texts = [number(value, 3, beside=high - low) for value in (median, low, high)]
    return Note(
        f"In its own units, a new {quoted(column)} at {where} has the median {texts[0]}, and lies"
        f" between {texts[1]} and {texts[2]} with probability {percent(level)}."
    )
