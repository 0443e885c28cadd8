"""Bayesian linear regression in square-root form, on NumPy alone."""

from importlib import import_module
from typing import TYPE_CHECKING

from blr_core.diagnostics.checks import Check, Diagnosis, diagnose
from blr_core.diagnostics.problems import (
    Collapsed,
    Contradiction,
    Disagreement,
    LeftOut,
    Redundant,
    RoundingError,
    Undetermined,
)
from blr_core.errors import ModelError
from blr_core.fitting import fit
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
from blr_core.inference.fit import Fit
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

if TYPE_CHECKING:
    from blr_core.inference.comparison import Ranking, compare, ranking_steps
    from blr_core.model.scale_priors import (
        Exponential,
        HalfCauchy,
        HalfNormal,
        HalfStudent,
        InverseGamma,
        Uniform,
    )
else:

    def __getattr__(name: str) -> object:
        """Load what is beyond the conjugate model only when it is first used."""
        if name not in __all__:
            raise AttributeError(f"module 'blr_core' has no attribute {name!r}")
        comparing = name in ("Ranking", "compare", "ranking_steps")
        module = "inference.comparison" if comparing else "model.scale_priors"
        return getattr(import_module(f"blr_core.{module}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Basis",
    "Belief",
    "BestNoise",
    "Check",
    "Collapsed",
    "Conjugate",
    "Contradiction",
    "Diagnosis",
    "Disagreement",
    "Evidence",
    "Exponential",
    "Fit",
    "Formula",
    "Fourier",
    "Function",
    "Gaussian",
    "HalfCauchy",
    "HalfNormal",
    "HalfStudent",
    "InverseGamma",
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
    "Ranking",
    "Redundant",
    "RidgePath",
    "RoundingError",
    "Rows",
    "Sigmoid",
    "Spline",
    "Summary",
    "Undetermined",
    "Uniform",
    "UnknownNoise",
    "best_evidence",
    "compare",
    "diagnose",
    "evidence_surface",
    "fit",
    "least_squares",
    "maximize_evidence",
    "normal_draws",
    "penalty_for",
    "prior",
    "quantile",
    "ranking_steps",
    "ridge",
    "ridge_path",
    "summarize",
    "uniform_draws",
    "weight_sd_for",
]
