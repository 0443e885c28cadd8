"""Bayesian linear regression in square-root form, on NumPy alone."""

from blr_core.diagnostics.checks import Check, Diagnosis, diagnose
from blr_core.inference.belief import Belief, Evidence, prior
from blr_core.inference.classical import (
    LeastSquares,
    RidgePath,
    least_squares,
    penalty_for,
    ridge,
    ridge_path,
    weight_sd_for,
)
from blr_core.inference.distributions import Joint, Pointwise
from blr_core.inference.evidence import Maximum, best_evidence, evidence_surface, maximize_evidence
from blr_core.inference.summary import Summary, summarize
from blr_core.model.bases import Basis, Fourier, Function, Gaussian, Linear, Polynomial, Sigmoid
from blr_core.model.priors import KnownNoise, Noise, UnknownNoise
from blr_core.numerics.draws import normal_draws, uniform_draws
from blr_core.numerics.special import quantile

__all__ = [
    "Basis",
    "Belief",
    "Check",
    "Diagnosis",
    "Evidence",
    "Fourier",
    "Function",
    "Gaussian",
    "Joint",
    "KnownNoise",
    "LeastSquares",
    "Linear",
    "Maximum",
    "Noise",
    "Pointwise",
    "Polynomial",
    "RidgePath",
    "Sigmoid",
    "Summary",
    "UnknownNoise",
    "best_evidence",
    "diagnose",
    "evidence_surface",
    "least_squares",
    "maximize_evidence",
    "normal_draws",
    "penalty_for",
    "prior",
    "quantile",
    "ridge",
    "ridge_path",
    "summarize",
    "uniform_draws",
    "weight_sd_for",
]
