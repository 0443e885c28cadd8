"""The derivation with the current numbers in it, one named step at a time."""

import math
from functools import cached_property

import numpy as np

import blr_core as blr
from blr_app.analysis import needs
from blr_app.analysis.analysis import Analysis
from blr_app.data.dataset import Array
from blr_app.notes import Note, Undefined
from blr_app.state.keys import as_sd
from blr_core.inference.shrinkage import in_raw_terms, penalty

_ROUNDING = 1e-13


class Working:
    """Each name in `names.STEPS` is a property, which raises `Undefined` if there is no such thing.

    y and σ are always in the data's units. So is ψ, unless a normal prior is given in standard
    units: then `standard` is set, powers are of the standardised inputs, and m and S are scaled
    up to suit y. Results come from the core's stable factors, not from inverting A.
    """

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.state, self.design = analysis, analysis.state, analysis.design
        self.n, self.size = analysis.n, analysis.design.size
        self.flat, self.unknown = analysis.prior.flat, analysis.prior.belief.dof is not None
        self.standard = analysis.design.standardised and not self.flat

    def value(self, step: str) -> Array:
        return np.asarray(getattr(self, step), dtype=float)

    def lacking(self, step: str) -> Note | None:
        """Return the reason why a step has no value, if it has none."""
        try:
            getattr(self, step)
        except Undefined as undefined:
            return undefined.note
        return None

    def in_data_units(self, step: str) -> Array:
        """Return a step's value as the other views show it, for ψ in the data's own units."""
        value, to_data = self.value(step), self.design.to_data
        if not self.standard or step not in ("least_squares", "mean", "covariance"):
            return value
        return to_data @ value if value.ndim == 1 else to_data @ value @ to_data.T

    # What is given

    def some_rows(self, most: int) -> Array:
        """Return the first rows of Ψ and its last."""
        rows = [*range(min(self.n, most) - 1), -1]
        return self.design.features(self.analysis.x[rows], raw=not self.standard)

    @cached_property
    def standardised(self) -> list[tuple[str, float, float]]:
        """Each input whose powers are standardised, with its shift and scale."""
        units, blocks = self.design.units if self.standard else {}, self.design.blocks
        return list(dict.fromkeys((blocks[i].factor.source.label, *units[i]) for i in units))

    @cached_property
    def psi(self) -> Array:
        """ψ at the x of the prediction."""
        row: Array = self.design.features(self.analysis.at[None], raw=not self.standard)[0]
        return row

    @property
    def variance(self) -> float:
        """The σ² in A and b: the known one, the guess at it, or under a flat prior s²."""
        return self.noise_variance if self.flat else self.analysis.prior.noise_sd**2

    @property
    def prior_mean(self) -> Array:
        return self.analysis.prior.mean

    @cached_property
    def prior_cov(self) -> Array:
        """S, which is infinite if the prior is flat."""
        if self.flat:
            return np.diag(np.full(self.size, np.inf))
        return _gram(self._prior_root.T)

    @cached_property
    def prior_precision(self) -> Array:
        return np.zeros((self.size, self.size)) if self.flat else _gram(self._prior_rows)

    @cached_property
    def probe(self) -> Array:
        if self.state.probe is None:
            raise Undefined(
                "This step rates weights of your choice, which the probe holds.",
                "Place the probe",
                probe=[float(f"{w:.2g}") for w in self._start],
            )
        weights = np.array(self.state.probe)
        return self.design.to_working(weights) if self.standard else weights

    # The steps

    @property
    def gram(self) -> Array:
        return self._products[:-1, :-1]

    @property
    def moment(self) -> Array:
        return self._products[:-1, -1]

    @cached_property
    def squared_error(self) -> float:
        return float(self.analysis.summary.squared_error(self._as_fitted(self.probe)))

    @cached_property
    def log_likelihood(self) -> float:
        if self.unknown:
            raise Undefined(
                "This likelihood needs one value of σ.",
                "Take the noise as known",
                noise="known",
                noise_sd=as_sd(self.analysis.noise_sd, 4),
            )
        weights = self._as_fitted(self.probe)
        return float(self.analysis.summary.log_likelihood(weights, self.analysis.noise_sd))

    @cached_property
    def least_squares(self) -> Array:
        weights = self.analysis.least_squares
        if weights is None:
            raise Undefined("ΨᵀΨ cannot be inverted, so least squares has no single answer.")
        return self._tidied(self.design.to_working(weights) if self.standard else weights)

    @cached_property
    def precision(self) -> Array:
        return self.prior_precision + self.gram / self.variance

    @cached_property
    def information(self) -> Array:
        return self.prior_precision @ self.prior_mean + self.moment / self.variance

    @cached_property
    def inverse(self) -> Array:
        """A⁻¹, which is the covariance if the noise is known."""
        return _gram(self._weights.root.T) * (self.variance / self.noise_variance)

    @cached_property
    def mean(self) -> Array:
        return self._tidied(self._weights.mean)

    @property
    def noise_variance(self) -> float:
        """σ², or s² if it is unknown."""
        return (self.analysis.posterior if self.unknown else self.analysis).noise_sd ** 2

    @cached_property
    def covariance(self) -> Array:
        return _gram(self._weights.root.T) * self.widening

    @property
    def predictive_mean(self) -> float:
        return float(self._curve.mean[0])

    @property
    def curve_variance(self) -> float:
        return float(self._curve.scale[0] ** 2 * self.widening)

    @property
    def predictive_variance(self) -> float:
        return self.curve_variance + self.noise_variance * self.widening

    @property
    def penalty(self) -> float:
        if lacking := needs.one_sd(self.analysis):
            raise Undefined(lacking.text, lacking.offer, **lacking.changes)
        return penalty(self.analysis.fit)

    @property
    def log_evidence(self) -> float:
        if self.flat:
            raise Undefined(
                "A flat prior gives all data a density of zero, so it has no evidence.",
                "Use a normal prior",
                **self.analysis.weak_prior,
            )
        _ = self.analysis.posterior
        return self.analysis.log_evidence or 0.0

    # Numbers on the way

    @property
    def dof(self) -> float | None:
        return self.analysis.posterior.dof

    @property
    def widening(self) -> float:
        """A Student-t's variance over its squared scale."""
        if self.dof is None:
            return 1.0
        if self.dof <= 2:
            raise Undefined(
                "With two degrees of freedom or fewer the variance is infinite.",
                "Take the noise as known",
                noise="known",
            )
        return self.dof / (self.dof - 2)

    @cached_property
    def residual(self) -> float:
        """‖y − Ψμ‖²."""
        return float(self.analysis.summary.squared_error(self.analysis.posterior.weights.mean))

    @cached_property
    def distance(self) -> float:
        """(μ − m)ᵀS⁻¹(μ − m)."""
        return float(np.square(self._prior_rows @ (self._weights.mean - self.prior_mean)).sum())

    @cached_property
    def evidence_terms(self) -> tuple[float, float, float]:
        """The constant, the misfit and −½ log|SA|, which add up to the log evidence."""
        n, variance = self.n, self.variance
        misfit = self.residual / variance + self.distance
        if self.unknown:
            dof = self.state.noise_dof
            constant = math.lgamma((dof + n) / 2) - math.lgamma(dof / 2)
            constant -= n / 2 * math.log(dof * math.pi * variance)
            misfit = (dof + n) * math.log1p(misfit / dof)
        else:
            constant = -n / 2 * math.log(2 * math.pi * variance)
        return constant, -misfit / 2, self.log_evidence - constant + misfit / 2

    @property
    def lone_point(self) -> tuple[float, float] | None:
        """The mean and variance of y under the prior, if one normal density is all the evidence."""
        if self.n != 1 or self.unknown or self.flat:
            return None
        (row,) = self.some_rows(1)
        return float(row @ self.prior_mean), float(row @ self.prior_cov @ row) + self.variance

    @cached_property
    def _curve(self) -> blr.Pointwise:
        return self.analysis.curve(self.analysis.at[None])

    @property
    def _weights(self) -> blr.Joint:
        return self.analysis.posterior.weights if self.standard else self.analysis.weights

    @property
    def _start(self) -> Array:
        return np.zeros(self.size) if self.analysis.trouble else self.analysis.weights.mean

    @cached_property
    def _prior_root(self) -> Array:
        return self.analysis.prior.belief.weight_prior.root(self.size)

    @cached_property
    def _prior_rows(self) -> Array:
        return self.analysis.prior.belief.weight_prior.rows(list(range(self.size)))

    @cached_property
    def _products(self) -> Array:
        """[Ψ y]ᵀ[Ψ y]. A flat prior is fitted in standard units, which are undone here."""
        return _gram(
            (in_raw_terms(self.analysis.fit) if self.flat else self.analysis.summary).factor
        )

    def _as_fitted(self, weights: Array) -> Array:
        return self.design.to_working(weights) if self.flat else weights

    def _tidied(self, weights: Array) -> Array:
        """Write 0 for a weight whose term is lost in the rounding of the others."""
        shares = np.abs(weights) * np.sqrt(self.gram.diagonal())
        return np.where((shares > 0) & (shares < _ROUNDING * shares.max()), 0.0, weights)


def _gram(columns: Array) -> Array:
    """Return columnsᵀ columns, with 0 where a hand calculation would not find rounding error."""
    products = columns.T @ columns
    lengths = np.sqrt(products.diagonal())
    return np.where(np.abs(products) < _ROUNDING * np.outer(lengths, lengths), 0.0, products)
