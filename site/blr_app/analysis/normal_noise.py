"""The fit that a model with heavy tails is compared with."""

from functools import lru_cache

import blr_core as blr
from blr_app.analysis.analysis import Analysis


@lru_cache(maxsize=1)  # The data plot and the Outliers view both ask.
def with_normal_noise(analysis: Analysis) -> blr.Fit | None:
    """Return the same model's fit with normal noise, if it has heavy tails and that fit exists."""
    if analysis.model.tails is None or analysis.n == 0:
        return None
    fit = analysis.fit.changed(tails=None)
    return None if fit.obstacle else fit
