"""Gamma draws by the million: seeded, the same in every release, and a few nanoseconds each."""

from functools import lru_cache

import numpy as np

from blr_core.arguments import Array
from blr_core.numerics.draws import uniform_draws
from blr_core.numerics.tabulated import log_gamma_quantiles


@lru_cache(maxsize=4)
def _quantiles(shape: float) -> Array:
    return np.exp(log_gamma_quantiles(shape, (np.arange(65_536) + 0.5) / 65_536))


def gamma_draws(seed: int, turn: int, rows: int, columns: int, shape: float) -> Array:
    """Return the `turn`-th array of draws from Gamma(shape, 1).

    Each place is hashed as in SplitMix64, and each 16 bits pick one of 65,536 quantiles. More rows
    or more columns leave the earlier draws as they were.
    """
    places = np.arange(rows, dtype=np.uint64)[:, None] << np.uint64(20)
    bits = places + np.arange((columns + 3) // 4, dtype=np.uint64)
    bits += np.uint64(_start(seed) + (turn << 40))
    bits *= np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        bits ^= bits >> np.uint64(shift)
        bits *= np.uint64(factor)
    bits ^= bits >> np.uint64(31)
    return _quantiles(shape).take(bits.astype("<u8", copy=False).view("<u2")[:, :columns])


@lru_cache(maxsize=4)
def _start(seed: int) -> int:
    return int(uniform_draws(seed, 1)[0] * 2**62)
