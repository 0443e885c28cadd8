"""Where a density reaches given heights: over one or two weights, and along a prediction."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from blr_core.arguments import Array
from blr_core.inference.distributions import Joint, Pointwise

_WORK = 60_000  # About how many terms a grid should sum in all.


@dataclass(frozen=True, eq=False)
class Heights:
    """`log` is the log density up to a constant, and sums `terms` terms at each place.

    Its mass lies within `reach` scales of `near`. With no reach it may be a ridge without end.
    """

    log: Callable[[Array], Array]
    near: Joint
    reach: float | None = None
    terms: int = 1
    fine: bool = True

    def on_grid(self, reaches: Array) -> tuple[Array, Array]:
        """Return places and log heights. The grid is fine in the middle and coarse far off."""
        half = round(min(max(math.sqrt(_WORK / self.terms) / 2, 15), 30 if self.fine else 15))
        steps = [2 * np.sinh(np.linspace(-1, 1, 2 * half + 1) * np.arcsinh(r / 2)) for r in reaches]
        standard = np.stack(np.meshgrid(*steps, indexing="ij"), axis=-1)
        places = self.near.mean + standard @ self.near.root.T
        return places, np.nan_to_num(self.log(places), nan=-1e300, neginf=-1e300)

    @cached_property
    def grid(self) -> tuple[Array, Array] | None:
        """The grid that holds all the mass, if any can."""
        return self.on_grid(np.full(len(self.near.mean), self.reach)) if self.reach else None

    @cached_property
    def peak(self) -> Array | None:
        """The highest place: the top of a quadratic through the grid's best and its neighbours."""
        if self.grid is None:
            return None
        (places, logs), size = self.grid, len(self.near.mean)
        best = np.clip(np.unravel_index(logs.argmax(), logs.shape), 1, len(logs) - 2)
        around, centre = tuple(slice(i - 1, i + 2) for i in best), places[tuple(best)]
        u = np.linalg.solve(self.near.root, (places[around].reshape(-1, size) - centre).T).T
        products = (u[:, :, None] * u[:, None, :]).reshape(len(u), -1)
        terms = np.column_stack([np.ones(len(u)), u, products])
        found = np.linalg.lstsq(terms, logs[around].ravel() - logs.max())[0]
        step = -np.linalg.lstsq(2 * found[size + 1 :].reshape(size, size), found[1 : size + 1])[0]
        top: Array = centre + self.near.root @ np.clip(step, u.min(axis=0), u.max(axis=0))
        return top


def density_bands(prediction: Pointwise, shares: Array) -> tuple[Array, Array]:
    """Return (lows, highs): at each x, where the density passes each share of the highest peak."""
    if type(prediction) is not Pointwise:
        from blr_core.inference import mixed_predictions

        return mixed_predictions.density_bands(prediction, shares)
    scale, dof = prediction.scale, prediction.dof
    drop = -2 * np.log(np.minimum(shares[:, None] * scale / scale.min(), 1))
    reach = scale * np.sqrt(drop if dof is None else dof * np.expm1(drop / (dof + 1)))
    return prediction.mean - reach, prediction.mean + reach
