"""Seeded random numbers that are the same in every release.

They rest on `random.Random.random`, whose stream Python guarantees; NumPy's streams may change.
Asking for more draws, or more rows, leaves the earlier ones as they were.
"""

import math
import random

import numpy as np

from blr_core.arguments import Array, whole

Shape = int | tuple[int, ...]


def _dimensions(shape: Shape) -> tuple[int, ...]:
    return tuple(whole("shape", size) for size in (shape if isinstance(shape, tuple) else [shape]))


def _stream(seed: int | str, shape: tuple[int, ...]) -> Array:
    source = iter(random.Random(seed).random, None)
    return np.fromiter(source, np.float64, math.prod(shape)).reshape(shape)


def box_muller(uniform: Array) -> Array:
    radius: Array = np.sqrt(-2 * np.log1p(-uniform[..., 0]))
    return radius * np.cos(2 * np.pi * uniform[..., 1])


def uniform_draws(seed: int, shape: Shape) -> Array:
    """Return draws from the uniform distribution on [0, 1)."""
    return _stream(whole("seed", seed), _dimensions(shape))


def normal_draws(seed: int, shape: Shape) -> Array:
    """Return draws from the standard normal, independent of `uniform_draws` with the same seed."""
    return box_muller(_stream(f"normal {whole('seed', seed)}", (*_dimensions(shape), 2)))


def chi_squared_draws(seed: int, count: int, dof: float) -> Array:
    """Return χ² draws by Marsaglia and Tsang's method.

    Each draw has its own fixed candidates, so nearly all of them move smoothly with dof.
    """
    uniform = _stream(f"chi-squared {whole('seed', seed)}", (count, 6, 4))
    normal = box_muller(uniform)
    d = dof / 2 + 2 / 3
    cube = np.maximum(1 + normal / math.sqrt(9 * d), 1e-50) ** 3
    accepted = np.log1p(-uniform[..., 2]) < normal**2 / 2 + d * (1 - cube + np.log(cube))
    gamma = d * cube[np.arange(count), accepted.argmax(axis=1)]  # Its shape is dof/2 + 1.
    draws: Array = np.maximum(2 * gamma * (1 - uniform[:, 0, 3]) ** (2 / dof), 1e-200)
    return draws
