"""Weighted mixtures of normal or Student-t distributions, with the members of those two types.

Given σ, a group SD, a choice of terms or each row's own noise scale, the posterior is conjugate.
So every posterior beyond the conjugate one is a mixture of these.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from blr_core.arguments import Array, frozen, numbers, probability, weight_vectors, whole
from blr_core.inference.distributions import Joint, Pointwise
from blr_core.numerics.batched import BLOCK, CACHED, blocks, triangles
from blr_core.numerics.draws import chi_squared_draws, normal_draws, uniform_draws
from blr_core.numerics.mixed_quantiles import mixed_quantiles
from blr_core.numerics.quadrature import log_sum
from blr_core.numerics.special import log_density
from blr_core.numerics.tabulated import cdf_and_density
from blr_core.numerics.triangular import lower_root, squares


def _variance_factor(dof: float | None) -> float:
    return 1.0 if dof is None or dof <= 2 else dof / (dof - 2)


class MixedPointwise(Pointwise):
    """Separate distributions, each a mixture of K components with the same shares.

    The components are made a block of points at a time, so that memory does not grow as K × N.
    """

    dof = None

    def __init__(
        self,
        shares: Array,
        components: Callable[[slice], tuple[Array, Array]],  # Means and scales, each (K, points).
        unbounded: NDArray[np.bool_],  # The points whose variance is infinite.
        component_dof: float | None = None,
    ) -> None:
        self.shares, self.components = shares, components
        self.unbounded, self.component_dof = unbounded, component_dof

    @cached_property
    def _kept(self) -> list[tuple[slice, Array, Array]]:
        return list(self._made())

    def _made(self) -> Iterator[tuple[slice, Array, Array]]:
        for points in blocks(len(self.unbounded), len(self.shares)):
            yield points, *self.components(points)

    def _blocks(self) -> Iterator[tuple[slice, Array, Array]]:
        small = len(self.shares) * len(self.unbounded) <= 10 * BLOCK
        return iter(self._kept) if small else self._made()

    @cached_property
    def _moments(self) -> tuple[Array, Array]:
        mean, variance = np.empty((2, len(self.unbounded)))
        factor = _variance_factor(self.component_dof)
        for points, means, scales in self._blocks():
            mean[points] = self.shares @ means
            variance[points] = self.shares @ ((means - mean[points]) ** 2 + factor * scales**2)
        return frozen(mean), np.sqrt(variance)

    @property
    def mean(self) -> Array:
        """The mean of each distribution."""
        return self._moments[0]

    @property
    def median(self) -> Array:
        """The middle of each distribution, which for a lopsided mixture is not its mean."""
        low, high = self.interval(1e-6)
        return (low + high) / 2

    @cached_property
    def sd(self) -> Array:
        """The standard deviation, which is infinite where the tails are too heavy to have one."""
        return frozen(np.where(self.unbounded, np.inf, self._moments[1]))

    @cached_property
    def scale(self) -> Array:
        """A width that is always finite: the SD, or else half of the central 68% interval."""
        if not self.unbounded.any():
            return self.sd
        low, high = self.interval(math.erf(math.sqrt(0.5)))
        return frozen(np.where(self.unbounded, (high - low) / 2, self.sd))

    def interval(self, level: float = 0.95) -> tuple[Array, Array]:
        """Return (low, high), the central interval that holds this probability."""
        tail = (1 - probability("level", level)) / 2
        low, high = np.empty((2, len(self.unbounded)))
        for points, means, scales in self._blocks():
            for some in blocks(means.shape[1], len(means), CACHED):
                # The upper end is the mirror image's lower end, which keeps a small tail's digits.
                both = np.empty((2, 2, *means[:, some].T.shape))
                both[0, 0], both[0, 1], both[1] = (
                    means[:, some].T,
                    -means[:, some].T,
                    scales[:, some].T,
                )
                centres, widths = both.reshape(2, -1, len(means))
                ends = mixed_quantiles(
                    tail, self.shares, centres, widths, self.component_dof
                ).reshape(2, -1)
                low[points][some], high[points][some] = ends[0], -ends[1]
        return low, high

    def cdf(self, y: ArrayLike) -> Array:
        """Return the probability of a value at or below y, which broadcasts against the mean."""

        def below(offsets: Array, scales: Array) -> Array:
            z = offsets / np.where(scales > 0, scales, 1.0)
            each = np.where(scales > 0, cdf_and_density(z, self.component_dof)[0], offsets >= 0)
            return np.minimum(self.shares @ each, 1.0)

        return self._at(y, below)

    def logpdf(self, y: ArrayLike) -> Array:
        """Return the log density at y, leaving out any mass that sits on a single value."""

        def height(offsets: Array, scales: Array) -> Array:
            safe = np.where(scales > 0, scales, 1.0)
            each = log_density((offsets / safe) ** 2, 1, self.component_dof)
            each += np.where(scales > 0, np.log(self.shares)[:, None] - np.log(safe), -np.inf)
            return log_sum(each, axis=-2)

        return self._at(y, height)

    def _at(self, y: ArrayLike, function: Callable[[Array, Array], Array]) -> Array:
        values, count = numbers("y", y), len(self.unbounded)
        shape = np.broadcast_shapes(values.shape, (count,))
        values = np.broadcast_to(values, shape).reshape(math.prod(shape) // (count or 1), count)
        result = np.empty(values.shape)
        for points, means, scales in self._blocks():
            for rows in blocks(len(values), means.size):
                result[rows, points] = function(values[rows, None, points] - means, scales)
        return result.reshape(shape)


class MixedJoint(Joint):
    """A mixture of B × G multivariate distributions, of which each G share their directions.

    Component (b, g) is means[b, g] + roots[b] @ (spreads[b, g] × z), for a standard z.
    """

    dof = None

    def __init__(
        self,
        shares: Array,  # (B, G), summing to 1. Some may be zero.
        means: Array,  # (B, G, M)
        roots: Array,  # (B, M, R)
        spreads: Array,  # (B, G, R)
        heavy: Array,  # (M, any): the directions along which the variance is infinite.
        component_dof: float | None = None,
    ) -> None:
        self.shares, self.means, self.roots, self.spreads = shares, means, roots, spreads
        self.heavy, self.component_dof = heavy, component_dof
        self.used = shares > 0

    def moments(self, rows: Array) -> tuple[Array, Array]:
        """Return each component's mean and squared scale of rows @ w, with shape (B, G, points).

        The rows are (points, M), or (B, points, M) where they differ between the components.
        """
        columns = rows.swapaxes(-1, -2)
        return self.means @ columns, self.spreads**2 @ (self.roots.swapaxes(1, 2) @ columns) ** 2

    def unbounded(self, rows: Array) -> NDArray[np.bool_]:
        """Return, for each row, whether rows @ w has infinite variance."""
        along = np.abs(rows @ self.heavy) > 1e-9 * (np.abs(rows) @ np.abs(self.heavy))
        return np.asarray(along.any(axis=1))

    def mixed(
        self, moments: Callable[[slice], tuple[Array, Array]], unbounded: NDArray[np.bool_]
    ) -> MixedPointwise:
        """Mix anything that is known for each component, in the form that `moments` returns."""

        def components(points: slice) -> tuple[Array, Array]:
            means, variances = moments(points)
            return means[self.used], np.sqrt(variances[self.used])

        return MixedPointwise(self.shares[self.used], components, unbounded, self.component_dof)

    def pointwise(self, rows: ArrayLike) -> MixedPointwise:
        """Return the distribution of each of rows @ w."""
        matrix = np.atleast_2d(weight_vectors("rows", rows, self.means.shape[-1]))
        return self.mixed(lambda points: self.moments(matrix[points]), self.unbounded(matrix))

    @cached_property
    def _each(self) -> MixedPointwise:
        return self.pointwise(np.eye(self.means.shape[-1]))

    @cached_property
    def mean(self) -> Array:
        """The mean of each weight."""
        return frozen(self.shares[self.used] @ self.means[self.used])

    @cached_property
    def root(self) -> Array:
        """A root of the covariance. It gives correlations, but a mixture's contours need logpdf."""
        offsets = (self.means - self.mean)[self.used] * np.sqrt(self.shares[self.used])[:, None]
        variances = np.einsum("bg,bgr->br", self.shares, self.spreads**2)
        within = self.roots * np.sqrt(variances * _variance_factor(self.component_dof))[:, None]
        columns = np.hstack([offsets.T, within.swapaxes(0, 1).reshape(len(self.mean), -1)])
        return frozen(lower_root(columns))

    @property
    def cov(self) -> Array:
        """The covariance: that within the components plus that between them."""
        infinite = self._each.unbounded
        return np.where(infinite & infinite[:, None], np.inf, self.root @ self.root.T)

    @cached_property
    def _lowers(self) -> Array:
        """The Cholesky factor of each component in use."""
        roots = self.roots[self.used.nonzero()[0]] * self.spreads[self.used][:, None]
        size = roots.shape[1]
        padded = np.concatenate([roots.swapaxes(1, 2), np.zeros((len(roots), size, size))], axis=1)
        lowers = triangles(padded).swapaxes(1, 2)
        signed: Array = lowers * np.copysign(1.0, lowers.diagonal(axis1=1, axis2=2))[:, None]
        return signed

    def logpdf(self, w: ArrayLike) -> Array:
        """Return the joint log density at weights of shape (..., M).

        Components in which some weights fix the others have no density, and are left out.
        """
        offsets = weight_vectors("w", w, len(self.mean)) - self.mean
        flat = offsets.reshape(-1, len(self.mean))
        result = np.empty(len(flat))
        for rows in blocks(len(flat), self._lowers[..., 0].size):
            result[rows] = log_sum(self._standardised(flat[rows])[1], axis=0)
        return result.reshape(offsets.shape[:-1])

    @cached_property
    def _whiteners(self) -> tuple[Array, Array, Array]:
        """Each component's inverse root, its mean in those units, and its log share per volume."""
        pivots = self._lowers.diagonal(axis1=1, axis2=2)
        full = np.asarray(pivots.all(axis=1))
        if not full.any():
            raise ValueError("This distribution has no density: some of its values fix the others.")
        inverses = np.linalg.inv(
            np.where(full[:, None, None], self._lowers, np.eye(len(self.mean)))
        )
        constants = np.full(len(full), -np.inf)
        constants[full] = np.log(self.shares[self.used][full]) - np.log(pivots[full]).sum(axis=1)
        return inverses, inverses @ (self.means[self.used] - self.mean)[..., None], constants

    def _standardised(self, offsets: Array) -> tuple[Array, Array]:
        """Return offsets from the mean in each component's own units, and its log density there."""
        inverses, centres, constants = self._whiteners
        z = (inverses @ offsets.T - centres).swapaxes(1, 2)
        return z, log_density(squares(z), len(self.mean), self.component_dof) + constants[:, None]

    def marginal(self, indices: Sequence[int]) -> MixedJoint:
        """Return the distribution of these weights, in this order."""
        return self.transform(np.eye(len(self.mean))[self._checked("indices", indices)])

    def conditional(self, given: Mapping[int, float]) -> MixedJoint:
        """Return the distribution of the other weights, in order, once these are fixed."""
        if not given:
            return self
        fixed, free = self._fixed_and_free(given)
        k, dof = len(fixed), self.component_dof
        offset = numbers("given", list(given.values())) - self.mean[fixed]
        z, logs = self.marginal(fixed)._standardised(offset[None])
        whole_ = self.marginal(fixed + free)
        lowers, spreads = whole_._lowers[:, k:], np.ones((len(z), 1, len(free)))
        means = whole_.means[self.used][:, None, k:] + z @ lowers[..., :k].swapaxes(1, 2)
        if dof is not None:
            spreads, dof = spreads * np.sqrt((dof + squares(z)) / (dof + k))[..., None], dof + k
        shares = np.exp(logs - log_sum(logs, axis=0))
        return MixedJoint(shares, means, lowers[..., k:], spreads, np.empty((len(free), 0)), dof)

    def transform(self, matrix: ArrayLike, shift: ArrayLike = 0.0) -> MixedJoint:
        """Return the distribution of matrix @ w + shift."""
        rows, offset = self._checked_map(matrix, shift)
        heavy = np.where(self.unbounded(rows)[:, None], rows @ self.heavy, 0.0)
        means, roots = self.means @ rows.T + offset, rows @ self.roots
        return MixedJoint(self.shares, means, roots, self.spreads, heavy, self.component_dof)

    def sample(self, count: int, seed: int = 0) -> Array:
        """Return `count` draws as rows. With one seed, they move smoothly with the distribution."""
        z = normal_draws(seed, (whole("count", count), len(self.mean)))
        below = np.cumsum(self.shares[self.used])
        picks = below[:-1].searchsorted(uniform_draws(seed, count))
        if (dof := self.component_dof) is not None:
            z *= np.sqrt(dof / chi_squared_draws(seed, count, dof))[:, None]
        draws: Array = self.means[self.used][picks]
        for rows in blocks(count, len(self.mean) ** 2):
            draws[rows] += np.einsum("kij,kj->ki", self._lowers[picks[rows]], z[rows])
        return draws
