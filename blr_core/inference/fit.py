"""A model fitted to rows. Each result is worked out when first asked for, and then kept."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from blr_core.arguments import MOST_WEIGHTS, Array
from blr_core.diagnostics.conflict import contradictions
from blr_core.diagnostics.problems import (
    Collapsed,
    Contradiction,
    Obstacle,
    Problem,
    RoundingError,
    Undetermined,
)
from blr_core.errors import ModelError
from blr_core.inference.belief import Belief
from blr_core.inference.conjugate import Prior, flat_belief, prior_of
from blr_core.inference.distributions import Joint, NoiseSD, Pointwise
from blr_core.inference.regression import UNTRUSTED, Progress, Regression
from blr_core.inference.summary import Summary
from blr_core.model.columns import Data, column_of, names_of, values_of
from blr_core.model.design import Design
from blr_core.model.model import Model
from blr_core.model.noise import BestNoise, KnownNoise, UnknownNoise
from blr_core.model.priors import Normal
from blr_core.model.rows import Rows

if TYPE_CHECKING:  # What is beyond the conjugate model is loaded only by a fit that needs it.
    from blr_core.inference.mixed_posterior import MixedPosterior
    from blr_core.inference.pooling import Groups
    from blr_core.inference.questions import Calibration
    from blr_core.inference.scale import TabulatedScale

_PLOT_POINTS = 2000  # More rows than a plot has are worked through in blocks.


class Fit:
    """Results are in the data's own units. Only `prior` and `posterior` are on working weights.

    Only the first `seen` rows count, though the terms learn their centres and levels from all.
    If `like` is a fit of the same rows and terms, its summary of those rows is reused.
    """

    def __init__(
        self,
        model: Model,
        rows: Rows,
        seen: int | None = None,
        like: Fit | None = None,
        *,
        most_weights: int = MOST_WEIGHTS,
        progress: Progress | None = None,
    ) -> None:
        self.model, self.rows, self.n = model, rows, len(rows) if seen is None else seen
        self.regression: Regression
        if like and like.shares_terms(model, rows):
            self.regression = like.regression
        else:
            design = Design(model.formula, rows, model.coding.standardised, most_weights)
            self.regression = Regression(design, progress)
            if model.conjugate.flat:
                stated = _by_weight(design, model.priors)
                self.regression = self.regression.without_redundant(stated)
        self.design: Design = self.regression.design
        self.terms: tuple[str, ...] = self.design.terms
        self._coding = model.coding
        # Priors for terms that the model lacks are set aside, and leave it conjugate if it was.
        self.unused_priors = [n for n, _ in model.priors if not len(self.design.weights_of(n))]
        if self.unused_priors:
            used = tuple(pair for pair in model.priors if pair[0] not in self.unused_priors)
            self.model = replace(model, priors=used)

    def shares_terms(self, model: Model, rows: Rows) -> bool:
        """Tell whether another model, on these rows, has the same columns of Ψ."""
        return rows is self.rows and model.coding in (self._coding, self.model.coding)

    def changed(self, **changes: Any) -> Fit:
        """Return the fit of the same rows, with these fields of the model changed."""
        return Fit(replace(self.model, **changes), self.rows, self.n, self)

    def widened(self, factor: float) -> Fit:
        """Return the fit with every stated prior this many times as wide."""
        return Fit(self.model.widened(factor), self.rows, self.n, self)

    # What was seen, and what was assumed

    @property
    def x(self) -> Array:
        return self.rows.x[: self.n]

    @property
    def y(self) -> Array:
        return self.rows.y[: self.n]

    @cached_property
    def summary(self) -> Summary:
        return self.regression.summary(self.n)

    @cached_property
    def prior(self) -> Prior:
        """The conjugate prior, with any SD that the evidence chose filled in."""
        noise = self.model.noise
        if not isinstance(noise, KnownNoise | UnknownNoise | BestNoise):
            noise = KnownNoise(noise.typical)
        return prior_of(self.model.conjugate, noise, self.design, self.summary)

    @cached_property
    def stated(self) -> dict[int, Normal]:
        """The priors given by name, by the place of their weight."""
        return _by_weight(self.design, self.model.priors)

    @cached_property
    def prior_rows(self) -> tuple[Array, Array]:
        """Any prior as observations of the working weights: rows @ w ~ N(target, I)."""
        if not self.model.conjugate.flat:
            rows = self.prior.belief.weight_prior.rows(list(range(self.design.size)))
            return rows, rows @ self.prior.mean
        means, sds = np.reshape([(p.mean, p.sd) for p in self.stated.values()], (-1, 2)).T
        return self.design.to_data[list(self.stated)] / sds[:, None], means / sds

    # The posterior

    @cached_property
    def _conditioned(self) -> Belief | MixedPosterior:
        if self.model.is_conjugate:
            return self.prior.belief.update(self.summary)
        from blr_core.inference.engines import posterior_of

        return posterior_of(self)

    @cached_property
    def obstacle(self) -> Obstacle | None:
        """Why there is no posterior, if there is none."""
        belief, summary = self._conditioned, self.summary
        if not belief.proper:
            undetermined = Undetermined(self.n, self.design.size, summary.rank)
            return undetermined if isinstance(belief, Belief) else belief.obstacle
        if self.n < 2 or summary.condition_number < UNTRUSTED:
            return None
        reach = np.abs(summary.factor[:, :-1]).max(axis=0) @ belief.weights.scale
        return RoundingError() if reach > UNTRUSTED * belief.noise_sd else None

    @property
    def posterior(self) -> Belief | MixedPosterior:
        """The belief about the working weights, which takes `design.features(x)` as its input."""
        if self.obstacle:
            way_out = " Use fewer terms, or state priors for them."
            raise ModelError(f"{self.obstacle}{way_out * (type(self.obstacle) is not Collapsed)}")
        return self._conditioned

    @property
    def belief(self) -> Belief:
        """The posterior, for what only a conjugate model can answer."""
        if not isinstance(found := self.posterior, Belief):
            raise ModelError("This needs a conjugate prior, normal noise and no group effects.")
        return found

    @cached_property
    def weights(self) -> Joint:
        """The distribution of the weights, in the order of `terms`."""
        weights = self.in_data_units(self.posterior.weights)
        exact = self.least_squares if self.model.is_conjugate and self.prior.flat else None
        return weights if exact is None else replace(weights, mean=exact)

    def in_data_units(self, weights: Joint) -> Joint:
        return weights.transform(self.design.to_data) if self.design.units else weights

    @property
    def noise_sd(self) -> float:
        """σ if it is known, or else its posterior scale."""
        return self._conditioned.noise_sd if self._conditioned.proper else self.prior.noise_sd

    @property
    def typical_noise(self) -> float:
        """The noise SD of a new observation that comes without an error bar, in y's units."""
        return self.noise_sd * self.rows.typical_error

    @cached_property
    def noise(self) -> NoiseSD | TabulatedScale:
        """The distribution of σ. With error bars, σ is the factor by which they are out."""
        found = self.posterior
        return NoiseSD(found.noise_sd, found.dof) if isinstance(found, Belief) else found.noise

    @cached_property
    def groups(self) -> Groups:
        """With (1 | group), each level's effect."""
        from blr_core.inference.pooling import Groups

        return Groups(self)

    @property
    def group_sd(self) -> TabulatedScale:
        """With (1 | group), the distribution of the SD of the effects."""
        return self.groups.posterior.group_sd

    @cached_property
    def monte_carlo_error(self) -> Array | None:
        """With heavy tails, the standard error of each weight's mean. Other fits have none."""
        found = self.posterior
        return None if isinstance(found, Belief) else found.monte_carlo_error(self.design.to_data)

    @property
    def row_weights(self) -> Array:
        """How much each row counts: 1 with normal noise, nearly 0 for a heavy-tailed outlier."""
        found = self.posterior
        return np.ones(self.n) if isinstance(found, Belief) else found.row_weights

    @property
    def least_squares(self) -> Array | None:
        """The maximum-likelihood weights, where they are unique and more than rounding error."""
        return self.regression.least_squares(self.n)

    def classical(self, noise_sd: float | None = None) -> Joint | None:
        """Return least squares with its confidence intervals, given σ or estimating it."""
        noise = UnknownNoise() if noise_sd is None else KnownNoise(noise_sd)
        flat, best = flat_belief(self.design.size, noise).update(self.summary), self.least_squares
        if best is None or not flat.proper:
            return None
        return replace(self.in_data_units(flat.weights), mean=best)

    # Predictions. Those that end in _at take rows of numbers, as `rows.x` holds them.

    def curve(self, new: Data) -> Pointwise:
        """Return the distribution of the mean of y, for each new case."""
        return self.curve_at(self.cases(new))

    def predict(self, new: Data) -> Pointwise:
        """Return the distribution of a new y, with its own error bar if `new` has that column."""
        return self.predict_at(self.cases(new), self.errors_of(new))

    def contrast(self, a: Data, b: Data) -> Pointwise:
        """Return the distribution of curve(a) − curve(b)."""
        return self.contrast_at(self.cases(a), self.cases(b))

    def slope(self, column: str | None = None, at: Data = None) -> Pointwise:
        """Return the distribution of the curve's slope along an input, at each case of `at`."""
        from blr_core.inference.questions import held_case, numeric_input, slope_at

        along = numeric_input(self, column)
        if at is not None and self.rows.inputs[along].column in names_of(at):
            return slope_at(self, self.cases(at), along)
        return slope_at(self, held_case(self, along, at)[None], along)

    def invert(self, reading: float, column: str | None = None, at: Data = None) -> Calibration:
        """Return the values of an input that could lie behind a reading. `at` gives the others."""
        from blr_core.inference.questions import Calibration, held_case, numeric_input

        along = numeric_input(self, column)
        return Calibration(self, reading, along, held_case(self, along, at))

    def curve_at(self, x: Array, psi: Array | None = None) -> Pointwise:
        """`psi` is the features of x, for a caller that has them already."""
        found, psi = self.posterior, self.design.features(x) if psi is None else psi
        if isinstance(found, Belief) and len(psi) <= _PLOT_POINTS:
            return found.weights.pointwise(psi)
        return (
            found.curve(psi) if isinstance(found, Belief) else found.curve(psi, self.groups_at(x))
        )

    def predict_at(
        self, x: Array, errors: Array | None = None, curve: Pointwise | None = None
    ) -> Pointwise:
        """`curve` is the curve at x, for a caller that has it already."""
        found, bars = self.posterior, self.rows.typical_error if errors is None else errors
        if not isinstance(found, Belief):
            return found.predict(self.design.features(x), bars, self.groups_at(x))
        curve = curve or self.curve_at(x)
        return Pointwise(curve.mean, np.hypot(curve.scale, self.noise_sd * bars), curve.dof)

    def contrast_at(self, a: Array, b: Array) -> Pointwise:
        found, difference = self.posterior, self.design.features(a) - self.design.features(b)
        if isinstance(found, Belief):
            return found.weights.pointwise(difference)
        return found.contrast(difference, self.groups_at(a), self.groups_at(b))

    def groups_at(self, x: Array) -> NDArray[np.intp] | None:
        """Return each row's code in (1 | group), if the model has that. A new group's is −1."""
        places = [j for j, variable in enumerate(self.rows.inputs) if variable.grouping]
        return x[:, places[0]].astype(np.intp) if places else None

    def errors_of(self, new: Data) -> Array | None:
        name = self.model.errors
        return values_of(column_of(new, name)) if name and name in names_of(new) else None

    def cases(self, new: Data) -> Array:
        x = self.rows.encode(new)
        self.regression.refuse_unsupported(x)
        return x

    # How well it fits

    @cached_property
    def log_evidence(self) -> float | None:
        """log p(y), which a flat prior does not have."""
        if self.obstacle:
            return None
        if not isinstance(found := self.posterior, Belief):
            log = found.log_evidence
        else:
            log = None if self.prior.flat else self.prior.belief.evidence(self.summary).log
        return None if log is None else log - self._log_errors

    @cached_property
    def elpd(self) -> float:
        """The sum of each row's log density when predicted from the others."""
        psi, y = self.regression.weighted(slice(self.n))
        if not isinstance(found := self.posterior, Belief):
            return float(found.leave_one_out(psi, y).sum()) - self._log_errors
        guess = found.leave_one_out(psi, y)
        if not np.isfinite(guess.scale).all():
            return -math.inf
        return float(guess.logpdf(y).sum()) - self._log_errors

    @cached_property
    def r_squared(self) -> float:
        """The share of y's sum of squares that the fitted values explain, as R defines it."""
        factor = self.summary.factor
        total = float(np.square(factor[int(self.design.intercept) :, -1]).sum())
        return 1 - self._squared_error / total if total > 1e-28 * factor[0, -1] ** 2 else math.nan

    @property
    def chi_squared(self) -> float | None:
        """Σ (residual / error bar)² at the posterior mean, if the rows have error bars."""
        return None if self.rows.errors is None else self._squared_error

    @cached_property
    def contradictions(self) -> tuple[Contradiction, ...]:
        """What the data rule out: a known σ or error bars, and then the prior."""
        return () if self.obstacle or self.n == 0 else contradictions(self)

    @property
    def problems(self) -> tuple[Problem, ...]:
        """All that a reader of this fit should be told."""
        found = self._conditioned
        rough = None if self.obstacle or isinstance(found, Belief) else found.disagreement
        others = (self.regression.redundant, self.obstacle, rough)
        return (*self.rows.left_out, *(p for p in others if p), *self.contradictions)

    @property
    def _squared_error(self) -> float:
        if not isinstance(found := self.posterior, Belief):
            return found.squared_error
        return float(self.summary.squared_error(found.weights.mean))

    @property
    def _log_errors(self) -> float:
        return self.rows.log_errors(slice(self.n))

    def __repr__(self) -> str:
        from blr_core.printing import fit_text

        return fit_text(self)

    def _repr_html_(self) -> str:
        from blr_core.printing import fit_html

        return fit_html(self)


def _by_weight(design: Design, priors: tuple[tuple[str, Normal], ...]) -> dict[int, Normal]:
    """A prior for one weight wins over one for its whole term."""
    found: dict[int, Normal] = {}
    for name, prior in sorted(priors, key=lambda pair: pair[0] in design.terms):
        found |= dict.fromkeys(design.weights_of(name).tolist(), prior)
    return dict(sorted(found.items()))
