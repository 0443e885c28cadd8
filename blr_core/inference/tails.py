"""Noise with heavy tails: y = wᵀψ + σ × Student-t.

Given each row's own precision the posterior is conjugate, and Gibbs draws of those precisions make
the mixture. This is the only posterior with Monte Carlo error. One seed gives the same numbers.
"""

from __future__ import annotations

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import Array, positive, weight_vectors
from blr_core.diagnostics.problems import Collapsed, Disagreement
from blr_core.errors import ModelError
from blr_core.inference.controls import Controls
from blr_core.inference.directions import Assumed
from blr_core.inference.gibbs import KEPT, SKETCH_KEPT, SKETCH_WARM_UP, Chains, Sampler
from blr_core.inference.mixed_posterior import MixedPosterior, PriorRows, per_point, worst
from blr_core.inference.mixture import MixedJoint, MixedPointwise
from blr_core.inference.scale import TabulatedScale, known_scale, scale_moments, smeared_scale
from blr_core.inference.stated import StatedPosterior
from blr_core.inference.summary import Summary, summarize
from blr_core.inference.tail_model import TailModel
from blr_core.numerics.batched import blocks
from blr_core.numerics.bulk_draws import gamma_draws
from blr_core.numerics.quadrature import Indices, integrate, log_sum
from blr_core.numerics.special import log_density
from blr_core.numerics.triangular import squares

MOST_ROWS, MOST_WEIGHTS = 10_000, 50
_DISAGREEING = 0.5  # Past this share of the variance, a chain is worth under two draws.


def check_size(rows: int, weights: int) -> None:
    if rows > MOST_ROWS or weights > MOST_WEIGHTS:
        raise ModelError(
            f"Heavy tails take up to {MOST_ROWS:,} rows and {MOST_WEIGHTS} weights, and this model"
            f" has {rows:,} and {weights:,}. Use fewer, or normal noise, which has neither limit."
        )


class TailedPosterior(MixedPosterior):
    """`psi` and `y` are divided by any error bars. `tails` is the noise's degrees of freedom."""

    def __init__(
        self,
        summary: Summary,
        priors: PriorRows,
        noise: Assumed,
        psi: Array,
        y: Array,
        tails: float,
        draws: int,
        seed: int,
    ) -> None:
        super().__init__(summary, priors, noise)
        self.psi, self.y, self.tails, self.seed = psi, y, tails, seed
        self.draws, self.chain_count = draws, -(-draws // KEPT)
        self.normal = StatedPosterior(summary, priors, noise)

    @cached_property
    def _frame(self) -> tuple[Array, Array]:
        """(centre, root), for w = centre + root @ θ."""
        centres, roots = self.normal.directions.frame
        return centres[0], roots[0]

    @cached_property
    def _model(self) -> TailModel:
        (centre, root), noise = self._frame, self.assumed
        # One wild row sets the normal model's σ, and the rest may be as tight as rounding allows.
        hints = np.append(self.normal.directions.hints, 1e-14 * self.summary.y_scale)
        low, high = noise.span(hints[None], self.n <= self.summary.rank, self._tail)
        x, y = self.psi @ root, self.y - self.psi @ centre
        return TailModel(x, y, self.coordinates.flat, self.tails, noise, (low[0], high[0]))

    @cached_property
    def _tops(self) -> tuple[Array, Array]:
        return self._model.climb(self.seed)

    def _collapse(self) -> Collapsed | None:
        """Heavy tails can write off a few rows, so it is enough that most lie on one curve.

        If k do, the density of σ near zero goes as the prior's times σ^(M − k + ν(N − k)).
        """
        if found := super()._collapse():
            return found
        rank, slack = self.summary.rank, self.assumed.proper
        needed = math.ceil((self.tails * self.n + rank + slack) / (self.tails + 1) - 1e-9)
        if needed < self.n:
            misses = np.sort(each := self._model.misses(self._tops[0]), axis=1)[:, needed - 1]
            closest = each[misses.argmin()].argsort()[:needed]
            if summarize(self.summary.basis, self.psi[closest], self.y[closest]).exact:
                return Collapsed("mostly exact")
        return None

    @property
    def sketch(self) -> bool:
        """Whether there are so few draws that the chains are short, for a plot that is moving."""
        return self.draws < 200

    @cached_property
    def _chains(self) -> Chains:
        self._require_proper()
        sampler, thinning = Sampler(self._model, self._tops, self.seed), math.ceil(3 / self.tails)
        if self.sketch:
            return sampler.run(self.draws // SKETCH_KEPT, 1, SKETCH_KEPT, SKETCH_WARM_UP)
        chains = sampler.run(self.chain_count, thinning)
        if chains.disagreement() > _DISAGREEING:
            chains = sampler.run(self.chain_count, 4 * thinning)
        return chains

    @cached_property
    def _controls(self) -> Controls:
        return Controls(self._model, self._chains)

    @cached_property
    def disagreement(self) -> Disagreement | None:
        share = self._chains.disagreement()
        return Disagreement(share) if share > _DISAGREEING else None

    def monte_carlo_error(self, rows: Array) -> Array:
        """Return the standard error of the mean of each of rows @ w, from the chains' spread."""
        return self._controls.standard_errors(self.weights.means[:, 0] @ rows.T)

    @property
    def row_weights(self) -> Array:
        """Each row's mean λ: about 1 for a row that fits, and near 0 for an outlier."""
        return self._chains.row_weights

    @cached_property
    def whitened(self) -> Summary:
        scales = np.sqrt(self.row_weights)
        return summarize(self.summary.basis, self.psi * scales[:, None], self.y * scales)

    @cached_property
    def weights(self) -> MixedJoint:
        chains, (centre, root) = self._chains, self._frame
        count, size = chains.log_sd.size, len(centre)
        means = centre + chains.means.reshape(count, 1, size) @ root.T
        roots = root @ chains.roots.reshape(count, size, size)
        shares, spreads = self._controls.shares[:, None], np.ones((count, 1, size))
        return MixedJoint(shares, means, roots, spreads, self._heavy)

    @cached_property
    def noise(self) -> TabulatedScale:
        if self.assumed.fixed:
            return known_scale(self.assumed.fixed)
        logs = self._chains.log_sd.ravel()
        shares, spread = self._controls.shares, np.full(len(logs), logs.std())
        moments, support = scale_moments(logs, shares, self._tail), self.assumed.support
        # The quantiles are the draws' own. The density needs them smoothed.
        sharp, smooth = (
            smeared_scale(moments, logs, width * spread, shares, support)
            for width in (0.05, 3 * len(logs) ** -0.2)
        )
        return replace(
            sharp, log_heights=np.interp(sharp.values, smooth.values, smooth.log_heights)
        )

    def log_likelihood(self, w: ArrayLike, noise_sd: float) -> Array:
        """Return the true log p(y | w, σ) for working weights of shape (..., M)."""
        vectors = weight_vectors("weights", w, self.summary.size)
        flat, sd = vectors.reshape(-1, self.summary.size), positive("noise_sd", noise_sd)
        logs = np.empty(len(flat))
        for some in blocks(len(flat), self.n):
            misses = ((self.y - flat[some] @ self.psi.T) / sd) ** 2
            logs[some] = log_density(misses, 1, self.tails).sum(axis=1)
        return logs.reshape(vectors.shape[:-1]) - self.n * math.log(sd)

    @property
    def log_total(self) -> float:
        """Chib's identity, p(y) = p(y | w) p(w) / p(w | y), at the highest peak."""
        model, (centre, root) = self._model, self._frame
        theta = self._tops[0][[model.log_joint(*self._tops).argmax()]]
        misses = model.misses(theta)

        def joint(_: Indices, logs: Array) -> Array:
            likelihoods = model.log_likelihood(misses, logs.ravel()).reshape(logs.shape)
            return likelihoods + model.noise.log_density(logs)

        low, high = (np.array([end]) for end in model.span)
        owner = np.zeros(1, np.intp)
        data = joint(owner, low) if model.noise.fixed else integrate(joint, low, high).log_totals
        prior = log_density(theta[0] @ theta[0], len(centre), None) - np.linalg.slogdet(root)[1]
        return float(data[0] + prior - self.weights.logpdf(centre + root @ theta[0]))

    def _precision_nodes(
        self, least: float, most: float | None = None, step: float | None = None
    ) -> tuple[Array, Array]:
        """Return an even grid in log λ down to `least`, and the logs of its prior's shares."""
        half = self.tails / 2
        step = step or 0.7 / math.sqrt(half + 1)
        logs = np.arange(most or math.log1p(6 / math.sqrt(half) + 15 / half), least, -step)
        heights = half * (logs - np.expm1(logs) - 1 + math.log(half)) - math.lgamma(half)
        return logs, heights + math.log(step)

    @cached_property
    def _new_noise(self) -> tuple[Array, Array, Array]:
        """Give each draw a new row's λ, evenly over the sizes of σ: (shares, σ²/λ, far σ²/λ).

        The λ too rare to get a few draws each are the far ones, which all the draws share.
        """
        half, variances = self.tails / 2, np.exp(2 * self._chains.log_sd.ravel())
        depth = 6 / math.sqrt(half) + 12 / (half - 1 if half > 1.25 else half)
        logs, heights = self._precision_nodes(-depth)
        # A coarser grid goes on far enough to give even a wild value its true density.
        rare, lower = self._precision_nodes(max(-60, -500 / half), logs[-1] - 1, 1.5)
        logs, heights = np.append(logs, rare), np.append(heights, lower)
        shares = np.exp(heights - log_sum(heights))
        near = shares * len(variances) >= 2
        ends = np.round(np.cumsum(shares[near]) / shares[near].sum() * len(variances))
        counts = np.diff(ends, prepend=0).astype(np.intp)
        places = np.concatenate([(np.arange(count) + 0.5) / count for count in counts])
        node = np.arange(len(counts)).repeat(counts)[places.argsort(kind="stable")]
        node = node[variances.argsort(kind="stable").argsort()]
        power = min(half, 2)
        typical = np.mean((variances / variances.max()) ** power) ** (1 / power) * variances.max()
        own = (shares[near] / counts)[node] * self._controls.shares
        every = np.append(own * (shares[near].sum() / own.sum()), shares[~near])
        return every, variances * np.exp(-logs[near])[node], typical * np.exp(-logs[~near])

    def predict(
        self, psi: Array, errors: Array | float | None = None, groups: Indices | None = None
    ) -> MixedPointwise:
        (shares, near, far), bars = self._new_noise, per_point(errors, len(psi))

        def components(points: slice) -> tuple[Array, Array]:
            means, variances = (each[:, 0] for each in self.weights.moments(psi[points]))
            mean, own, noise = self._controls.shares @ means, shares[: len(near)], bars[points] ** 2
            overall = means.var(axis=0) + variances.mean(axis=0)
            means += mean - own @ means / own.sum()
            spreads = np.vstack([variances + near[:, None] * noise, overall + far[:, None] * noise])
            return np.vstack([means, np.tile(mean, (len(far), 1))]), np.sqrt(spreads)

        return MixedPointwise(
            shares, components, np.full(len(psi), min(self._tail, self.tails) <= 2)
        )

    def leave_one_out(self, psi: Array, y: Array) -> Array:
        """Average over draws of σ and the other rows' λ, with w and the row's own λ integrated."""
        model, chains = self._model, self._chains
        chosen = slice(None, None, max(chains.log_sd.size * self.n // 500_000, 1))
        theta = chains.theta.reshape(chains.log_sd.size, -1)[chosen]
        variance = np.exp(2 * chains.log_sd.reshape(-1, 1))[chosen]
        draws = gamma_draws(self.seed + 2, 0, len(theta), self.n, (self.tails + 1) / 2)
        precisions = 2 * draws / (self.tails * variance + model.misses(theta))
        means, roots = model.given(precisions)
        logs, halfway, unevenness = np.empty((3, self.n))
        for rows in blocks(self.n, len(theta) * 40):
            fitted = ((model.x[rows] @ roots) ** 2).sum(axis=2)
            kept = np.maximum(1 - fitted * precisions[:, rows], 1e-14)
            residuals = (model.y[rows] - means @ model.x[rows].T) / kept
            each = self._log_densities(residuals, fitted / kept, variance)
            logs[rows] = math.log(len(theta)) - log_sum(-each, axis=0)
            halfway[rows] = log_sum(-each / 2, axis=0) - math.log(len(theta))
            unevenness[rows] = np.exp(2 * (logs[rows] - each)).mean(axis=0) / 3
        # Draws cannot show what becomes of a direction, or of σ, that one row alone measures.
        leverage = squares(model.x[:, : model.flat])
        unevenness[(leverage > 0.999) | (self.n - self.summary.rank < 4)] = np.inf
        for row in worst(unevenness, 10):
            logs[row] = self._halfway_without(row) - halfway[row]
        return logs

    def _halfway_without(self, row: int) -> float:
        """Return log E[√p] for a row's density p, over the draws of a fit without that row.

        Dividing by E[1/√p] over this fit's own draws bridges the two, however much they differ.
        """
        psi, y = np.delete(self.psi, row, axis=0), np.delete(self.y, row)
        summary = summarize(self.summary.basis, psi, y)
        without = TailedPosterior(
            summary, self.priors, self.assumed, psi, y, self.tails, self.draws, self.seed
        )
        if not without.proper:
            return -math.inf
        means, doubt = (each[:, 0] for each in without.weights.moments(self.psi[[row]]))
        variance = np.exp(2 * without._chains.log_sd.reshape(-1, 1))
        each = self._log_densities(self.y[row] - means, doubt, variance)[:, 0]
        return float(log_sum(each / 2)) - math.log(len(each))

    def _log_densities(self, residuals: Array, doubt: Array, variance: Array) -> Array:
        """Return the log density of N(0, doubt) + σ × Student-t, where σ² is the variance."""
        farthest = math.log1p((residuals**2 / variance).max() / self.tails)
        nodes, shares = self._precision_nodes(-farthest - 7 / self.tails**0.5 - 8 / self.tails)
        totals = doubt[..., None] + variance[..., None] * np.exp(-nodes)
        each = log_density(residuals[..., None] ** 2 / totals, 1, None) - np.log(totals) / 2
        return log_sum(each + shares)
