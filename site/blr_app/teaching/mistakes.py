"""The textbook's formulas as they come out with the usual slips in them."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from blr_app.data.dataset import Array
from blr_app.teaching.working import Working

SLIPS = {
    "prior_not_inverted": "S where S⁻¹ belongs",
    "prior_sd": "the prior SD where its square η belongs",
    "no_prior": "the prior is left out",
    "no_prior_mean": "the prior mean is left out",
    "noise_sd": "σ where σ² belongs",
    "noise_not_inverted": "σ² where 1/σ² belongs",
    "not_divided": "the division by σ² is missing",
    "not_inverted": "the matrix has not been inverted",
    "no_noise_term": "the noise term is missing",
    "noise_term_sd": "σ is added where σ² belongs",
    "noise_term": "the noise term is added, which belongs to a new observation",
    "only_noise": "the doubt about the weights is missing",
    "not_widened": "the factor ν/(ν − 2) is missing",
    "root": "the square root has been taken",
    "averaged": "the sum is divided by N",
    "halved": "the sum is halved",
    "no_half": "the ½ before the squares is missing",
    "no_constant": "the constant term is missing",
    "no_volume": "the term ½ log|SA| is missing",
    "sign": "the sign is reversed",
    "base_ten": "the logarithm is to base 10, not e",
    "upside_down": "the ratio is upside down",
}

_IN_PRIOR = ("prior_not_inverted", "prior_sd", "no_prior")
_IN_A = (*_IN_PRIOR, "noise_sd", "noise_not_inverted", "not_divided")
_IN_MEAN = (*_IN_A, "no_prior_mean", "not_inverted")
_IN_COVARIANCE = (*_IN_A, "not_inverted", "not_widened")
_IN_LOG = ("noise_sd", "no_half", "no_constant", "sign", "base_ten")

# The slips to look for in each step.
POSSIBLE: dict[str, tuple[str, ...]] = {
    "gram": ("averaged",),
    "moment": ("averaged",),
    "squared_error": ("averaged", "halved", "root"),
    "log_likelihood": _IN_LOG,
    "least_squares": ("not_inverted",),
    "precision": _IN_A,
    "information": (*_IN_A, "no_prior_mean"),
    "mean": _IN_MEAN,
    "noise_variance": ("root",),
    "covariance": _IN_COVARIANCE,
    "predictive_mean": _IN_MEAN,
    "curve_variance": (*_IN_COVARIANCE, "noise_term", "root"),
    "predictive_variance": (
        *_IN_COVARIANCE,
        *("no_noise_term", "noise_term_sd", "only_noise", "root"),
    ),
    "penalty": ("noise_sd", "prior_sd", "upside_down", "root"),
    "log_evidence": (*_IN_LOG[1:], "no_volume"),
}


@dataclass(frozen=True, eq=False)
class Attempt:
    """A hand calculation that makes these slips. Each step is a method."""

    right: Working
    slips: tuple[str, ...]

    def value(self, step: str) -> Array:
        """Return a step's result, or NaN where the slips leave it without one."""
        try:
            with np.errstate(all="ignore"):
                value: Array = np.asarray(getattr(self, step)(), dtype=float)
                value = np.sqrt(value) if "root" in self.slips else value
                value = value / self._either("averaged", self.right.n, 1)
                value = value / self._either("base_ten", math.log(10), 1)
        except np.linalg.LinAlgError:
            return np.array(np.nan)
        return value * self._either("sign", -1, 1)

    def gram(self) -> Array:
        return self.right.gram

    def moment(self) -> Array:
        return self.right.moment

    def squared_error(self) -> float:
        return self.right.squared_error / self._either("halved", 2, 1)

    def log_likelihood(self) -> float:
        constant = -self.right.n / 2 * math.log(2 * math.pi * self._variance)
        misfit = self.right.squared_error / self._variance / self._either("no_half", 1, 2)
        return self._either("no_constant", 0, constant) - misfit

    def least_squares(self) -> Array:
        return self._inverted(self.right.gram) @ self.right.moment

    def precision(self) -> Array:
        return self._prior_precision + self._weight * self.right.gram

    def information(self) -> Array:
        pull = self._either("no_prior_mean", 0, 1) * self._prior_precision @ self.right.prior_mean
        return pull + self._weight * self.right.moment

    def mean(self) -> Array:
        return self._inverted(self.precision()) @ self.information()

    def noise_variance(self) -> float:
        return self.right.noise_variance

    def covariance(self) -> Array:
        revised = self.right.noise_variance / self.right.variance
        return self._inverted(self.precision()) * revised * self._widening

    def predictive_mean(self) -> float:
        return float(self.right.psi @ self.mean())

    def curve_variance(self) -> float:
        spread = float(self.right.psi @ self.covariance() @ self.right.psi)
        return spread + self._either("noise_term", self._noise_term, 0)

    def predictive_variance(self) -> float:
        spread = self._either("only_noise", 0, self.curve_variance())
        return spread + self._either("no_noise_term", 0, self._noise_term)

    def penalty(self) -> Array:
        ratio: Array = self._variance * self._prior_precision[0, 0]
        return 1 / ratio if "upside_down" in self.slips else ratio

    def log_evidence(self) -> float:
        constant, misfit, volume = self.right.evidence_terms
        kept = self._either("no_constant", 0, constant) + self._either("no_volume", 0, volume)
        return kept + misfit * self._either("no_half", 2, 1)

    def _either(self, slip: str, slipped: float, right: float) -> float:
        return slipped if slip in self.slips else right

    def _inverted(self, matrix: Array) -> Array:
        return matrix if "not_inverted" in self.slips else np.asarray(np.linalg.inv(matrix), float)

    @property
    def _variance(self) -> float:
        return math.pow(self.right.variance, self._either("noise_sd", 0.5, 1))

    @property
    def _weight(self) -> float:
        """What ΨᵀΨ and Ψᵀy are multiplied by."""
        power = self._either("not_divided", 0, self._either("noise_not_inverted", 1, -1))
        return math.pow(self._variance, power)

    @property
    def _widening(self) -> float:
        return self._either("not_widened", 1, self.right.widening)

    @property
    def _noise_term(self) -> float:
        power = self._either("noise_term_sd", 0.5, self._either("noise_sd", 0.5, 1))
        return math.pow(self.right.noise_variance, power) * self._widening

    @cached_property
    def _prior_precision(self) -> Array:
        right = self.right
        if right.flat or "no_prior" in self.slips:
            return np.zeros((right.size, right.size))
        matrix = right.prior_cov if "prior_not_inverted" in self.slips else right.prior_precision
        has_sds = right.state.prior_cov is None
        return np.sqrt(np.abs(matrix)) if "prior_sd" in self.slips and has_sds else matrix
