"""The data along their principal directions, where the evidence is a sum of separate terms."""

from typing import NamedTuple

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.summary import Summary
from blr_core.numerics.special import log_density


def decompose(rows: Array) -> tuple[Array, Array]:
    """Turn [A b] so that A's rows are orthogonal, and return it with their squared lengths.

    This is the SVD of independent rows. LAPACK's is exact only relative to the largest singular
    value, which fails columns of very different sizes. So the strongest directions are found
    first and projected out, and the rest are then solved at their own scale.
    """
    turned, strength = rows.copy(), np.empty(len(rows))
    left = len(rows)
    while left:
        rest, done = turned[:left], turned[left:]
        for _ in range(3 if len(done) else 0):  # A pass leaves about 1e-13 of the overlap.
            rest -= (rest[:, :-1] @ done[:, :-1].T / strength[left:]) @ done
        strength[:left], vectors = np.linalg.eigh(rest[:, :-1] @ rest[:, :-1].T)
        rest[:] = vectors.T @ rest
        strength[left - 1] = max(strength[left - 1], 1e-250)
        left = int(strength[:left].searchsorted(1e-3 * strength[left - 1]))
    return turned, strength


class Spectrum(NamedTuple):
    """Along direction i, y − Ψm has variance σ² + η strengthᵢ and the squared size signalᵢ.

    The strengths are the eigenvalues of ΨᵀΨ that are not zero, weakest first.
    """

    n: int
    strength: Array
    signal: Array
    leftover: float

    def misfit(self, ratio: Array | float) -> Array:
        """Return (y − Ψm)ᵀ(I + ρΨΨᵀ)⁻¹(y − Ψm) for each ρ = η/σ²."""
        kept: Array = 1 / (1 + np.asarray(ratio)[..., None] * self.strength)
        return kept @ self.signal + self.leftover

    def log_evidence(
        self, weight_sd: Array | float, noise_sd: Array | float, dof: float | None
    ) -> Array:
        """Return log p(y) for SDs that broadcast against each other."""
        ratio = (weight_sd / noise_sd) ** 2
        widening = np.log1p(np.asarray(ratio)[..., None] * self.strength).sum(axis=-1)
        density = log_density(self.misfit(ratio) / noise_sd**2, self.n, dof)
        log: Array = density - self.n * np.log(noise_sd) - widening / 2
        return log


def spectrum(summary: Summary, mean: Array, root: Array | None = None) -> Spectrum:
    """Return the spectrum for the prior N(mean, η root rootᵀ); the default root is I."""
    rows, target, leftover, _ = summary.reduced
    residual = (target - rows @ mean)[:, None]
    turned, strength = decompose(
        np.concatenate([rows if root is None else rows @ root, residual], 1)
    )
    return Spectrum(summary.n, strength, turned[:, -1] ** 2, leftover)
