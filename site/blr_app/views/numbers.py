"""The posterior in numbers."""

import numpy as np

from blr_app.analysis import Analysis, Undefined
from blr_app.ui.canvas import Canvas

_BESIDE_THE_SLIDERS = 4  # The Weights view lists them all.


def draw(analysis: Analysis, canvas: Canvas) -> dict[str, object]:
    if analysis.trouble:
        raise Undefined("There is no posterior to put in numbers.")
    weights, whole = analysis.weights, analysis.state.views is not None
    most = analysis.design.size if whole else _BESIDE_THE_SLIDERS
    low, high = weights.interval(analysis.state.level)
    columns = (weights.mean, weights.sd, weights.scale, low, high)
    rows = zip(analysis.design.terms, *(column[:most].tolist() for column in columns), strict=False)
    return {
        "n": analysis.n,
        "whole": whole,
        "rows": list(rows),
        "more": analysis.design.size - most,
        "log_evidence": analysis.log_evidence,
        "dof": weights.dof,
        "noise_sd": analysis.noise_sd,
        "heavy": bool(np.isinf(weights.sd).any()),
        "mixed": None if analysis.model.is_conjugate else analysis.fit,
    }
