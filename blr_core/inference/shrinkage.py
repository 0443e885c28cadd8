"""Ridge regression as the posterior mean: λ, and the path of the weights as λ changes."""

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.classical import penalty_for, ridge_path
from blr_core.inference.fit import Fit
from blr_core.inference.summary import Summary


def penalty(fit: Fit) -> float:
    """Return the λ for which the posterior mean minimises ‖y − Ψw‖² + λ‖w − m‖².

    Ψ, w and m are the working ones. Standardising y as well would leave λ as it is.
    """
    sd, prior = fit.prior.sd, fit.prior
    return 0.0 if sd is None else penalty_for(prior.unit * sd, prior.noise_sd)


def in_raw_terms(fit: Fit) -> Summary:
    """Return the summary for ψ in the data's own units, whatever units the fit is worked in."""
    factor = fit.summary.factor.copy()
    factor[:, :-1] = factor[:, :-1] @ np.linalg.inv(fit.design.to_data)
    return replace(fit.summary, factor=factor)


def about_prior(fit: Fit) -> Summary:
    """Return the summary of y − Ψm, for the ψ to which a prior SD would apply."""
    standardised_unasked = fit.prior.flat and not fit.model.conjugate.standard
    summary = in_raw_terms(fit) if standardised_unasked else fit.summary
    factor = summary.factor.copy()
    factor[:, -1] -= factor[:, :-1] @ fit.prior.mean
    return replace(summary, factor=factor)


@dataclass(frozen=True, eq=False)
class Path:
    """A row of `weights` for each log₁₀ λ in `places`, and `now` for the current λ.

    All are in the prior's units. `usual` is the size of a weight that could explain y alone.
    """

    places: Array
    weights: Array
    now: Array
    effective_parameters: float
    least_squares: Array | None
    usual: float


def path(fit: Fit) -> Path:
    prior, summary = fit.prior, fit.summary
    about = about_prior(fit)
    places, offsets = _offsets(_Same(about.factor.tobytes(), about))
    start = np.ones(summary.size) * fit.model.conjugate.mean
    standard = fit.model.conjugate.standard

    def in_prior_units(weights: Array) -> Array:
        working = fit.design.to_working(weights) if standard else weights
        return start + (working - prior.mean) / prior.unit

    fitted = fit.least_squares
    return Path(
        places,
        start + offsets / prior.unit,
        in_prior_units(fit.weights.mean),
        prior.belief.effective_parameters(summary),
        None if fitted is None else in_prior_units(fitted),
        usual_weight(about) / prior.unit,
    )


def usual_weight(summary: Summary) -> float:
    """Return the size of weights that would together make a curve as large as y."""
    terms = float(np.linalg.norm(summary.factor[:, :-1])) / math.sqrt(summary.n)
    return summary.y_scale / (terms or 1)


@dataclass(frozen=True)
class _Same:
    """A summary that equals another with the same numbers, so that it can key a cache."""

    numbers: bytes
    summary: Summary = field(compare=False)


@lru_cache(maxsize=4)
def _offsets(same: _Same) -> tuple[Array, Array]:
    low, high = _penalties_that_matter(same.summary)
    places = np.linspace(low, high, min(max(round(10 * (high - low)), 80), 240) + 1)
    return places, ridge_path(same.summary, 10.0**places).weights


def _penalties_that_matter(summary: Summary) -> tuple[float, float]:
    """Outside the eigenvalues of ΨᵀΨ, and two decades more, the weights hardly move."""
    sizes = np.log10(np.linalg.svd(summary.reduced.rows, compute_uv=False) + 1e-100)
    high = math.ceil(2 * sizes[0]) + 2
    return max(math.floor(2 * sizes[-1]) - 2, high - 60), high
