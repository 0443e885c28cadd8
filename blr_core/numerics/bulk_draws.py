"""Draws by the million: seeded, the same in every release, and a few nanoseconds each.

Each place in an array is hashed as in SplitMix64. So more rows or more columns leave the earlier
draws as they were, and each `turn` gives an independent array.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from blr_core.arguments import Array
from blr_core.numerics.draws import box_muller, uniform_draws
from blr_core.numerics.tabulated import log_gamma_quantiles


@lru_cache(maxsize=8)
def _start(seed: int) -> int:
    return int(uniform_draws(seed, 1)[0] * 2**62)


def _words(seed: int, turn: int, rows: int, columns: int) -> NDArray[np.uint64]:
    places = np.arange(rows, dtype=np.uint64)[:, None] << np.uint64(20)
    bits = places + np.arange(columns, dtype=np.uint64)
    bits += np.uint64(_start(seed) + (turn << 40))
    bits *= np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    bits ^= bits >> np.uint64(31)
    return bits.astype("<u8", copy=False)


def bulk_uniform(seed: int, turn: int, rows: int, columns: int) -> Array:
    """Return draws from the uniform distribution on [0, 1), of 32 bits each."""
    halves = _words(seed, turn, rows, (columns + 1) // 2).view("<u4")[:, :columns]
    return halves.astype(np.float64) / 2.0**32


def bulk_normal(seed: int, turn: int, rows: int, columns: int) -> Array:
    return box_muller(bulk_uniform(seed, turn, rows, 2 * columns).reshape(rows, columns, 2))


@lru_cache(maxsize=4)
def _quantiles(shape: float) -> Array:
    return np.exp(log_gamma_quantiles(shape, (np.arange(65_536) + 0.5) / 65_536))


def gamma_draws(seed: int, turn: int, rows: int, columns: int, shape: float) -> Array:
    """Return draws from Gamma(shape, 1). Each 16 bits pick one of 65,536 quantiles."""
    picks = _words(seed, turn, rows, (columns + 3) // 4).view("<u2")[:, :columns]
    return _quantiles(shape).take(picks)
