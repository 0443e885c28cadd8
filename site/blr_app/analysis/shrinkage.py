"""Ridge regression as the posterior mean: λ, and the path of the weights as λ changes."""

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

import blr_core as blr
from blr_app.analysis.analysis import Analysis
from blr_app.analysis.axis_ranges import Span
from blr_app.analysis.design import FEATURES
from blr_app.analysis.estimates import Estimates
from blr_app.data.dataset import Array
from blr_app.notes import Undefined


def one_sd(analysis: Analysis) -> float | None:
    """Return the prior SD that all weights share, or None if the prior is flat."""
    prior = analysis.prior
    if prior.sd is None and not prior.flat:
        raise Undefined("This needs a prior with one SD for all weights.", "Use one SD", prior_sd=1)
    return prior.sd


def penalty(analysis: Analysis) -> float:
    """Return the λ for which the posterior mean minimises ‖y − Ψw‖² + λ‖w − m‖².

    Ψ, w and m are the working ones. Standardising y as well would leave λ as it is.
    """
    sd, prior = one_sd(analysis), analysis.prior
    return 0.0 if sd is None else blr.penalty_for(prior.unit * sd, prior.noise_sd)


def in_raw_terms(analysis: Analysis) -> blr.Summary:
    """Return the summary for ψ in the data's own units, whatever units the fit is worked in."""
    factor = analysis.summary.factor.copy()
    factor[:, :-1] = factor[:, :-1] @ np.linalg.inv(analysis.design.to_data)
    return replace(analysis.summary, factor=factor)


def about_prior(analysis: Analysis) -> blr.Summary:
    """Return the summary of y − Ψm, for the ψ to which a prior SD would apply."""
    standardised_unasked = analysis.prior.flat and analysis.state.scale == "raw"
    summary = in_raw_terms(analysis) if standardised_unasked else analysis.summary
    factor = summary.factor.copy()
    factor[:, -1] -= factor[:, :-1] @ analysis.prior.mean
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


def path(analysis: Analysis) -> Path:
    prior, summary = analysis.prior, analysis.summary
    if summary.rank == 0:
        raise Undefined("With no points to pull on them, the weights stay at the prior mean.")
    about = about_prior(analysis)
    places, offsets = _offsets(_Same(about.factor.tobytes(), about))
    start = np.ones(summary.size) * analysis.state.prior_mean
    standard = analysis.state.scale == "standard"

    def in_prior_units(weights: Array) -> Array:
        working = analysis.design.to_working(weights) if standard else weights
        return start + (working - prior.mean) / prior.unit

    fitted = analysis.least_squares
    return Path(
        places,
        start + offsets / prior.unit,
        in_prior_units(analysis.weights.mean),
        prior.belief.effective_parameters(summary),
        None if fitted is None else in_prior_units(fitted),
        usual_weight(about) / prior.unit,
    )


def usual_weight(summary: blr.Summary) -> float:
    """Return the size of weights that would together make a curve as large as y."""
    terms = float(np.linalg.norm(summary.factor[:, :-1])) / math.sqrt(summary.n)
    return summary.y_scale / (terms or 1)


@dataclass(frozen=True)
class _Same:
    """A summary that equals another with the same numbers, so that it can key a cache."""

    numbers: bytes
    summary: blr.Summary = field(compare=False)


@lru_cache(maxsize=4)
def _offsets(same: _Same) -> tuple[Array, Array]:
    low, high = _penalties_that_matter(same.summary)
    places = np.linspace(low, high, min(max(round(10 * (high - low)), 80), 240) + 1)
    return places, blr.ridge_path(same.summary, 10.0**places).weights


def _penalties_that_matter(summary: blr.Summary) -> Span:
    """Outside the eigenvalues of ΨᵀΨ, and two decades more, the weights hardly move."""
    sizes = np.log10(np.linalg.svd(summary.reduced.rows, compute_uv=False) + 1e-100)
    high = math.ceil(2 * sizes[0]) + 2
    return max(math.floor(2 * sizes[-1]) - 2, high - 60), high


def confidence(analysis: Analysis) -> Estimates | None:
    """Return least squares with its confidence intervals, which take σ as known if it is."""
    if analysis.least_squares is None:
        return None
    found = analysis.classical
    if analysis.state.noise == "known":
        noise = blr.KnownNoise(analysis.noise_sd)
        flat = blr.prior(FEATURES, weight_sd="flat", noise=noise, inputs=analysis.design.size)
        found = analysis.in_data_units(flat.update(analysis.summary).weights)
    if found is None:
        return Estimates(analysis.least_squares, None)
    return Estimates.of(found, analysis.state.level)
