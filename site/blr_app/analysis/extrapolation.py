"""The warning that a prediction rests on the model's shape and not on rows."""

import numpy as np

import blr_core as blr
from blr_app.data.dataset import Array
from blr_app.notes import Note
from blr_app.ui.wording import number
from blr_core.diagnostics.extrapolation import extent_of
from blr_core.errors import quoted


def notes(fit: blr.Fit, at: Array) -> list[Note]:
    if fit.n == 0:
        return []
    if fit.regression.unsupported(at[None])[0]:
        return [
            Note("The data cannot support this prediction: it needs a weight that is set aside.")
        ]
    extent = extent_of(fit.rows, fit.n)
    causes = []
    for j in np.flatnonzero(extent.outside(at[None])[0])[:3]:
        variable = fit.rows.inputs[j]
        value, low, high = (
            number(variable.from_model(v[j]), 6) for v in (at, extent.low, extent.high)
        )
        causes.append(f"{quoted(variable.column)} is {value}, outside the {low} to {high} seen")
    if not causes and extent.unlike(at[None])[0]:
        causes = ["each input is in range, but no row combines them like this"]
    return [Note(f"The prediction is an extrapolation: {'; '.join(causes)}.")] if causes else []
