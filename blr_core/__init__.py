"""Bayesian linear regression in square-root form, on NumPy alone."""

from blr_core.diagnostics.checks import Check, Diagnosis, diagnose
from blr_core.diagnostics.problems import (
    Contradiction,
    LeftOut,
    Redundant,
    RoundingError,
    Undetermined,
)
from blr_core.errors import ModelError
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
from blr_core.inference.distributions import Joint, NoiseSD, Pointwise
from blr_core.inference.evidence import Maximum, best_evidence, evidence_surface, maximize_evidence
from blr_core.inference.fit import Fit, fit
from blr_core.inference.summary import Summary, summarize
from blr_core.model.bases import (
    Basis,
    Fourier,
    Function,
    Gaussian,
    Linear,
    Polynomial,
    Sigmoid,
    Spline,
)
from blr_core.model.columns import Labels
from blr_core.model.formula import Formula
from blr_core.model.model import Model
from blr_core.model.noise import BestNoise, KnownNoise, Noise, UnknownNoise
from blr_core.model.priors import Conjugate, Normal
from blr_core.model.rows import Rows
from blr_core.numerics.draws import normal_draws, uniform_draws
from blr_core.numerics.special import quantile

__all__ = [
    "Basis",
    "Belief",
    "BestNoise",
    "Check",
    "Conjugate",
    "Contradiction",
    "Diagnosis",
    "Evidence",
    "Fit",
    "Formula",
    "Fourier",
    "Function",
    "Gaussian",
    "Joint",
    "KnownNoise",
    "Labels",
    "LeastSquares",
    "LeftOut",
    "Linear",
    "Maximum",
    "Model",
    "ModelError",
    "Noise",
    "NoiseSD",
    "Normal",
    "Pointwise",
    "Polynomial",
    "Redundant",
    "RidgePath",
    "RoundingError",
    "Rows",
    "Sigmoid",
    "Spline",
    "Summary",
    "Undetermined",
    "UnknownNoise",
    "best_evidence",
    "diagnose",
    "evidence_surface",
    "fit",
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
