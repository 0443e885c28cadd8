"""Choose the prior SD and the noise SD that make the data most probable."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from blr_core.arguments import LARGEST, Array, numbers, per_weight, positive, positives
from blr_core.inference.belief import Belief
from blr_core.inference.spectrum import Spectrum, spectrum
from blr_core.inference.summary import Summary, summarize
from blr_core.model.bases import Basis
from blr_core.model.noise import conjugate_noise
from blr_core.model.priors import WeightPrior, weight_prior

NO_SIGNAL = "The evidence rises as the prior SD falls to zero: the data look like noise alone."
NO_NOISE = "The evidence rises as the noise SD falls to zero: the model can fit the data exactly."
NOTHING = "The evidence rises as both SDs fall to zero: the prior mean fits the data exactly."
UNDECIDED = "The evidence is level: these data cannot choose the SDs."

_NEAR_ZERO = 1e-6  # An SD at its boundary is this share of the size at which it would matter.
_ZOOM = np.arange(-1, 66) / 64


@dataclass(frozen=True, eq=False)
class Maximum:
    """A maximum of the evidence.

    `boundary` explains an SD that was clamped. `other` is the best of any other maxima, and may be
    higher if it is on the boundary. `weight_sd` is None for a prior with no single SD.
    """

    prior: Belief
    weight_sd: float | None
    noise_sd: float
    log_evidence: float
    boundary: str | None
    other: Maximum | None = None


class _Peak(NamedTuple):
    weight_sd: float
    noise_sd: float
    boundary: str | None


class _Search(NamedTuple):
    """The evidence along ρ = η/σ². With both SDs free, σ² takes its best value, misfit / N."""

    data: Spectrum
    weight_sd: float | None
    noise_sd: float | None
    dof: float | None

    def peaks(self, scale: float) -> list[_Peak]:
        """Return every maximum, found from the sign of the slope over all ρ that can matter."""
        data = self.data
        if data.n == 0 or not data.strength.size or not (data.leftover or data.signal.any()):
            return [self._degenerate(scale)]
        low, high = self._range()
        grid = np.arange(low, high + 0.25, 0.25)
        rise, fall = self._pulls(grid)
        slope = rise - fall
        clear = np.abs(slope) > 2e-13 * fall
        grid, rising = grid[clear], slope[clear] > 0
        if not grid.size:
            return [self._at(-math.log(data.strength.max()), UNDECIDED)]
        turns = (rising[:-1] > rising[1:]).nonzero()[0]
        found = [self._at(self._summit(grid[turn], grid[turn + 1])) for turn in turns.tolist()]
        if not rising[0]:
            found.append(self._at(low, NO_SIGNAL))
        if rising[-1]:
            edge = self._at(high, NO_NOISE)
            if self.weight_sd is None and self.noise_sd is None:  # Let η settle, with σ clamped.
                settled = self._replace(noise_sd=edge.noise_sd)
                edge = max(settled.peaks(scale), key=settled.height)._replace(boundary=NO_NOISE)
            found.append(edge)
        return found

    def height(self, peak: _Peak) -> float:
        return float(self.data.log_evidence(peak.weight_sd, peak.noise_sd, self.dof))

    def _range(self) -> tuple[float, float]:
        """Return the ends of log ρ, beyond which the slope keeps its sign."""
        n, strength, signal, leftover = self.data
        margin = 100 * n * (1 + n / self.dof if self.dof else 1)
        weakest, strongest = float(strength[0]), float(strength[-1])
        if self.weight_sd is not None:
            total = float(signal.sum()) + leftover
            floor = leftover / margin or _NEAR_ZERO**2 * min(self.weight_sd**2 * weakest, total)
            log_variance = 2 * math.log(self.weight_sd)
            return log_variance - math.log(margin * total), log_variance - math.log(floor)
        high = -math.log(_NEAR_ZERO**2 * weakest)
        noise = leftover if self.noise_sd is None else self.noise_sd**2
        squared_weights = float(signal @ (1 / strength))
        if noise and squared_weights:
            high = max(high, math.log(margin * squared_weights) - math.log(noise))
        return math.log(_NEAR_ZERO**2 / strongest), high

    def _pulls(self, log_ratio: Array) -> tuple[Array, Array]:
        """Return two positive terms whose difference is twice the slope in log ρ."""
        n, strength, signal, leftover = self.data
        odds = np.exp(np.minimum(np.log(strength)[:, None] + log_ratio, 300))
        kept = 1 / (1 + odds)
        used = odds * kept
        misfit = signal @ kept + leftover
        variance: Array | float
        if self.weight_sd is not None:
            variance = np.exp(2 * math.log(self.weight_sd) - log_ratio)
        else:
            variance = misfit / n if self.noise_sd is None else self.noise_sd**2
        if self.dof is not None:
            variance = (self.dof * variance + misfit) / (self.dof + n)
        if self.weight_sd is None:
            return signal @ (used * kept) / variance, used.sum(axis=0)
        return n - len(strength) + kept.sum(axis=0), (signal @ (kept * kept) + leftover) / variance

    def _summit(self, low: float, high: float) -> float:
        """Find where the slope is zero: on a fine grid, then by Lagrange's inverse cubic."""
        grid = low + (high - low) * _ZOOM
        slope = np.subtract(*self._pulls(grid))
        turn = min(int((slope[2:] <= 0).argmax()), len(grid) - 4)
        places, slopes = grid[turn : turn + 4].tolist(), slope[turn : turn + 4].tolist()
        if not slopes[0] > slopes[1] > slopes[2] > slopes[3]:
            return float(places[2])
        step = 0.0
        for place, own in zip(places, slopes, strict=True):
            step += (place - places[1]) * math.prod([s / (s - own) for s in slopes if s != own])
        return float(places[1] + step)

    def _at(self, log_ratio: float, boundary: str | None = None) -> _Peak:
        ratio = math.exp(log_ratio / 2)
        if self.weight_sd is not None:
            return _Peak(self.weight_sd, self.weight_sd / ratio, boundary)
        noise_sd = self.noise_sd or math.sqrt(self.data.misfit(ratio**2) / self.data.n)
        return _Peak(noise_sd * ratio, noise_sd, boundary)

    def _degenerate(self, scale: float) -> _Peak:
        """Settle the cases with no points, with Ψ = 0, or with y = Ψm."""
        n, strength, _, leftover = self.data
        if not strength.size:
            exact = n > 0 and not leftover and self.noise_sd is None
            noise_sd = math.sqrt(leftover / n) if leftover else _NEAR_ZERO if exact else 1.0
            boundary = NO_NOISE if exact else None if n and self.weight_sd else UNDECIDED
            return _Peak(self.weight_sd or 1.0, self.noise_sd or noise_sd, boundary)
        noise_sd = self.noise_sd or _NEAR_ZERO * scale
        reach = _NEAR_ZERO * (self.noise_sd or scale) / math.sqrt(strength.max())
        boundary = NO_NOISE if self.weight_sd else NO_SIGNAL if self.noise_sd else NOTHING
        return _Peak(self.weight_sd or reach, noise_sd, boundary)


def best_evidence(
    summary: Summary,
    weight_sd: ArrayLike | None = None,
    noise_sd: float | None = None,
    weight_mean: ArrayLike = 0.0,
    *,
    weight_cov: ArrayLike | None = None,
    noise_dof: float | None = None,
) -> Maximum:
    """Maximise the evidence over the SDs that are not given.

    The result is the best interior maximum, or the boundary if there is none or the fit is exact.
    With `noise_dof` the noise is `UnknownNoise(noise_sd, noise_dof)`.
    """
    given = weight_prior(weight_mean, weight_sd, weight_cov)
    free = weight_sd is None and weight_cov is None
    root = None if free else given.root(summary.size)
    noise_sd = None if noise_sd is None else positive("noise_sd", noise_sd)
    dof = None if noise_dof is None else positive("noise_dof", noise_dof)
    data = spectrum(summary, given.mean(summary.size), root)
    if summary.exact:
        rounding = data.signal.sum() <= summary.n * (summary.rounding * summary.y_scale) ** 2
        data = data._replace(signal=data.signal * (not rounding), leftover=0.0)
    search = _Search(data, None if free else 1.0, noise_sd, dof)

    def result(peak: _Peak) -> Maximum:
        sd, sigma = (min(max(value, 1 / LARGEST), LARGEST) for value in peak[:2])
        weights = WeightPrior(given.location, np.array(sd)) if free else given
        noise = conjugate_noise(sigma, dof)
        single = None if weights.spread is None or weights.spread.ndim else float(weights.spread)
        belief = Belief(summary.basis, weights, noise, summary.inputs)
        return Maximum(belief, single, sigma, search.height(peak), peak.boundary)

    if not free and noise_sd is not None:
        return result(_Peak(1.0, noise_sd, None))
    unbounded = summary.exact and summary.n > summary.rank
    found = [result(peak) for peak in search.peaks(summary.y_scale)]
    found.sort(key=lambda maximum: -maximum.log_evidence)
    preferred = [each for each in found if unbounded and each.boundary == NO_NOISE]
    best = (preferred or [each for each in found if each.boundary is None] or found)[0]
    found.remove(best)
    return replace(best, other=found[0]) if found else best


def maximize_evidence(
    basis: Basis,
    x: ArrayLike,
    y: ArrayLike,
    weight_sd: ArrayLike | None = None,
    noise_sd: float | None = None,
    weight_mean: ArrayLike = 0.0,
    *,
    weight_cov: ArrayLike | None = None,
    noise_dof: float | None = None,
) -> Maximum:
    """Summarise y at x and hand it to `best_evidence`."""
    summary = summarize(basis, x, y)
    return best_evidence(
        summary, weight_sd, noise_sd, weight_mean, weight_cov=weight_cov, noise_dof=noise_dof
    )


def evidence_surface(
    summary: Summary,
    weight_sds: ArrayLike,
    noise_sds: ArrayLike,
    weight_mean: ArrayLike = 0.0,
    noise_dof: float | None = None,
) -> Array:
    """Return the log evidence with a row for each noise SD and a column for each prior SD."""
    mean = per_weight("weight_mean", numbers("weight_mean", weight_mean), summary.size)
    return spectrum(summary, mean).log_evidence(
        positives("weight_sds", weight_sds).reshape(1, -1),
        positives("noise_sds", noise_sds).reshape(-1, 1),
        None if noise_dof is None else positive("noise_dof", noise_dof),
    )
