"""Tests of whether the data contradict a stated noise SD or a prior."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from blr_core.arguments import Array
from blr_core.diagnostics.problems import Contradiction
from blr_core.inference.belief import Belief
from blr_core.inference.summary import Summary
from blr_core.numerics.special import chi_squared_tails, f_tail
from blr_core.numerics.triangular import largest_first, triangle

if TYPE_CHECKING:
    from blr_core.inference.fit import Fit

_WILD = 1e-5  # A tail probability so small that chance is no explanation.
# With many rows any σ is refuted. Only a ratio s/σ beyond these matters to an interval.
_TOO_WIDE, _TOO_TIGHT = 1.5, 0.1


def against_noise(summary: Summary, sd: float) -> float | None:
    """Return s/σ if the residuals rule this σ out. Exact fits, as in homework, rule nothing out."""
    s, spare = summary.residual_sd, summary.n - summary.rank
    if s is None or _TOO_TIGHT < s / sd < _TOO_WIDE or summary.exact:
        return None
    return s / sd if min(chi_squared_tails(spare * (s / sd) ** 2, spare)) < _WILD else None


def against_prior(
    summary: Summary, rows: Array, target: Array, sd: float, dof: float | None
) -> float | None:
    """Return how far the data lie from the prior rows @ w ~ N(target, I), if they rule it out.

    The distance is what the prior adds to the least sum of squares. It is χ² for a known noise SD
    `sd`, and F for one estimated with `dof` degrees of freedom.
    """
    data, size = summary.reduced, summary.size
    overlap = len(data.rows) + len(rows) - size
    if overlap <= 0:
        return None
    both = [np.column_stack([data.rows, data.target]) / sd, np.column_stack([rows, target])]
    distance = float(triangle(largest_first(np.vstack(both)))[size, size]) ** 2
    if not overlap + 10 < distance < math.inf:
        return None
    mean = distance / overlap
    tail = f_tail(mean, overlap, dof) if dof else chi_squared_tails(distance, overlap)[1]
    return math.sqrt(mean) if tail < _WILD else None


def contradictions(fit: Fit) -> tuple[Contradiction, ...]:
    """Return what the rows of a proper fit rule out: what was said of σ, and then the prior."""
    posterior, found = fit.posterior, []
    if isinstance(posterior, Belief):
        summary, known = fit.summary, posterior.dof is None
        factor = against_noise(summary, fit.noise_sd) if known else None
    else:
        summary, known = posterior.whitened, posterior.assumed.fixed is not None
        factor = posterior.against_noise()
    if factor:
        found.append(Contradiction("noise" if fit.rows.errors is None else "errors", factor))
    rows, target = fit.prior_rows
    sd, dof = fit.noise_sd, None
    if summary.residual_sd and (not known or (found and found[0].factor > 1)):
        sd, dof = summary.residual_sd, summary.n - summary.rank
    if len(rows):
        if fit.model.is_conjugate and not known:  # The prior widens with σ.
            shrink = min(fit.prior.noise_sd / sd, 1)
            rows, target = rows * shrink, target * shrink
        if factor := against_prior(summary, rows, target, sd, dof):
            found.append(Contradiction("prior", factor))
    return tuple(found)
