"""Prior × likelihood ∝ posterior over one or two weights, for a fit that is not conjugate.

The likelihood has σ, any group effects and the other weights integrated out under their priors.
So it is the posterior that a flat prior on the chosen weights would give, and the product holds.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.distributions import Joint
from blr_core.inference.engines import posterior_of
from blr_core.inference.fit import Fit
from blr_core.inference.heights import Heights
from blr_core.inference.mixed_posterior import MixedPosterior, PriorRows
from blr_core.inference.mixture import MixedJoint
from blr_core.inference.tails import TailedPosterior
from blr_core.inference.update import Rating
from blr_core.numerics.quadrature import log_sum
from blr_core.numerics.special import log_density
from blr_core.numerics.triangular import squares

Density = Joint | Heights

_MOST_DRAWS = 400  # Each draw is a whole normal density, so these make a smooth surface.
_MOST_ROWS = 200  # Past this, a Student-t likelihood comes from the draws and not row by row.
_PINNED = 1e-5  # A prior this much narrower than the posterior holds the weights where they are.


class MixedUpdate:
    """The first `earlier` rows count towards the prior, and the rest make the likelihood."""

    def __init__(self, fit: Fit, chosen: Sequence[int], earlier: int = 0) -> None:
        self.fit, self.chosen, self.earlier = fit, list(chosen), earlier

    @cached_property
    def before(self) -> MixedUpdate | None:
        """The update by the earlier rows, if there are any and they give a posterior."""
        fit = self.fit
        earlier = Fit(fit.model, fit.rows, self.earlier, fit) if self.earlier else None
        return MixedUpdate(earlier, self.chosen) if earlier and not earlier.obstacle else None

    @cached_property
    def _split(self) -> tuple[Array, PriorRows]:
        """The prior as p(chosen) p(others | chosen): rows of [A b], and rows on all the weights."""
        design, (rows, target) = self.fit.design, self.fit.prior_rows
        if self.fit.model.conjugate.flat:
            own = np.isin(list(self.fit.stated), self.chosen)
            sds = np.array([prior.sd for prior in self.fit.stated.values()])
            picked = np.eye(design.size)[list(self.fit.stated)][:, self.chosen] / sds[:, None]
            return np.column_stack([picked, target])[own], (rows[~own], target[~own])
        plain, rest = rows @ design.to_working(np.eye(design.size)), design.size - len(self.chosen)
        turn = np.linalg.qr(np.delete(plain, self.chosen, axis=1), mode="complete")[0].T
        both = turn[rest:] @ np.column_stack([plain[:, self.chosen], target])
        return both, (turn[:rest] @ rows, turn[:rest] @ target)

    @property
    def stated(self) -> tuple[Array, Array]:
        """(A, b), where the prior of the chosen weights is exp(−½‖Aw − b‖²). A may lack rows."""
        return self._split[0][:, :-1], self._split[0][:, -1]

    def prior(self, chosen: Sequence[int]) -> Joint | None:
        """Return the prior of the chosen weights, unless it is flat in some direction."""
        if self.earlier:
            return self.before.fit.weights.marginal(chosen) if self.before else None
        rows, target = self.stated
        if len(rows) < len(chosen):
            return None
        root = np.asarray(np.linalg.inv(rows), np.float64)
        return Joint(root @ target, root)

    def _log_stated(self, weights: Array) -> Array:
        return -squares(weights @ self.stated[0].T - self.stated[1]) / 2

    @cached_property
    def _mixed(self) -> MixedPosterior:
        found = self.fit.posterior
        assert isinstance(found, MixedPosterior)
        return found

    @cached_property
    def posterior(self) -> Density:
        if not (exact := self._row_by_row):
            return self._marginal(self._mixed)
        if not len(self.stated[0]):
            return exact
        near = self.fit.weights.marginal(self.chosen)
        return replace(exact, log=lambda w: exact.log(w) + self._log_stated(w), near=near, reach=20)

    @cached_property
    def likelihood(self) -> Density | None:
        """None if the earlier rows leave no distribution to average over."""
        if self.earlier:
            return _ratio(self.posterior, _heights(self.before.posterior)) if self.before else None
        if not len(self.stated[0]):
            return self.posterior
        if self._row_by_row:
            return self._row_by_row
        if (freed := posterior_of(self.fit, self._split[1])).proper:
            return self._marginal(freed)
        return _ratio(self.posterior, Heights(self._log_stated, _heights(self.posterior).near))

    def _marginal(self, posterior: MixedPosterior) -> Density:
        each = posterior.weights.transform(self.fit.design.to_data[self.chosen])
        if each.used.sum() == 1:
            return Joint(each.mean, each.root)
        if isinstance(posterior, TailedPosterior) and len(each.shares) > _MOST_DRAWS:
            last = (part[-_MOST_DRAWS:] for part in (each.means, each.roots, each.spreads))
            means, roots, spreads = last
            shares = np.full((_MOST_DRAWS, 1), 1 / _MOST_DRAWS)
            each = MixedJoint(shares, means, roots, spreads, each.heavy)
        return Heights(each.logpdf, _frame(each), 12, int(each.used.sum()))

    @cached_property
    def _row_by_row(self) -> Heights | None:
        """The true Student-t likelihood, where the chosen weights are all that there are."""
        fit, found = self.fit, self._mixed
        if not isinstance(found, TailedPosterior) or fit.design.size > len(self.chosen):
            return None
        if not 0 < fit.n <= _MOST_ROWS:
            return None
        to_working = fit.design.to_working(np.eye(fit.design.size))[:, self.chosen]
        psi, logs = found.psi @ to_working, _noise_nodes(found)
        shares = (0 if found.assumed.fixed else found.assumed.log_density(logs)) - fit.n * logs

        def log(weights: Array) -> Array:
            misses = (found.y - weights @ psi.T) ** 2 / found.tails
            each = np.array([np.log1p(misses * v).sum(axis=-1) for v in np.exp(-2 * logs)])
            return log_sum(shares - (found.tails + 1) / 2 * np.moveaxis(each, 0, -1))

        terms = fit.n * len(logs)
        if fit.summary.rank < fit.design.size:
            return Heights(log, fit.weights.marginal(self.chosen), None, terms)
        # Weighted least squares, with each row's say in the fit, lies near the peaks.
        rows = np.column_stack([psi, found.y]) * np.sqrt(found.row_weights)[:, None]
        upper, size = np.asarray(np.linalg.qr(rows, mode="r")), fit.design.size
        root = np.linalg.inv(upper[:size, :size])
        near = Joint(root @ upper[:size, -1], root * found.noise_sd)
        return Heights(log, near, 30, terms, fine=not found.sketch)

    @property
    def log_evidence(self) -> float | None:
        """log p of the rows that make the likelihood, given the earlier ones."""
        if self.fit.obstacle or not self.earlier:
            return self.fit.log_evidence
        return self._log_total - self.before._log_total if self.before else None

    @property
    def _log_total(self) -> float:
        return self._mixed.log_total - self.fit.rows.log_errors(slice(self.fit.n))

    def rate(self, weights: Array) -> Rating:
        """Return the heights of the three factors at one choice of all the weights."""
        fit, design = self.fit, self.fit.design
        (rows, target), working = fit.prior_rows, design.to_working(weights)
        log_stretch = float(np.log(design.to_data.diagonal()).sum())
        log_stated = float(log_density(squares(rows @ working - target), len(rows), None))
        log_prior = None
        if len(rows) == design.size:
            log_prior = log_stated + float(np.linalg.slogdet(rows)[1]) - log_stretch
        if fit.obstacle:
            return Rating(None if self.earlier else log_prior, None, None)
        pinned = np.eye(design.size) / (_PINNED * self._mixed.weights.scale)
        held = posterior_of(fit, (pinned, pinned @ working))
        if not held.proper:
            return Rating(None if self.earlier else log_prior, None, None)
        log_likelihood = held.log_total - fit.rows.log_errors(slice(fit.n))
        # Where some weights have a flat prior, the total takes its height to be 1.
        log_height = log_stated - log_stretch if log_prior is None else log_prior
        log_posterior = log_height + log_likelihood - self._log_total
        if not self.earlier:  # As for a conjugate fit, p(σ) ∝ 1/σ is taken as dσ²/σ².
            twice = 0 if held.assumed.proper else math.log(2)
            return Rating(log_prior, log_likelihood + twice, log_posterior)
        earlier = self.before.rate(weights).log_posterior if self.before else None
        if earlier is None or self.log_evidence is None:
            return Rating(None, None, log_posterior)
        return Rating(earlier, log_posterior + self.log_evidence - earlier, log_posterior)


def _noise_nodes(found: TailedPosterior) -> Array:
    """Return evenly spaced values of log σ that reach past its posterior on both sides."""
    if found.assumed.fixed:
        return np.array([math.log(found.assumed.fixed)])
    low, high = found.noise.interval(0.998)
    low = min(low, found.whitened.residual_sd or low)
    low, high = np.clip(np.log([low / 1.5, 2 * high]), *found.assumed.log_support)
    count = min(math.ceil((high - low) * math.sqrt(found.n)) + 4, 40)
    nodes: Array = low + (high - low) * (np.arange(count) + 0.5) / count
    return nodes


def _frame(mixture: Joint) -> Joint:
    """Return its mean and correlations, with widths that are finite however heavy its tails."""
    root = mixture.root
    return Joint(mixture.mean, root * (mixture.scale / np.sqrt(squares(root)))[:, None])


def _heights(density: Density) -> Heights:
    return density if isinstance(density, Heights) else Heights(density.logpdf, density)


def _ratio(above: Density, below: Heights) -> Heights:
    top = _heights(above)
    return Heights(lambda w: top.log(w) - below.log(w), top.near, None, top.terms + below.terms)
