"""Working on many small problems at once, in bounded memory."""

from collections.abc import Iterator

import numpy as np

from blr_core.arguments import Array

BLOCK = 100_000  # How many numbers to work on at a time.
CACHED = 12_000  # How many keep a dozen arrays within the processor's cache.


def blocks(count: int, width: int, most: int = BLOCK) -> Iterator[slice]:
    """Split `count` items, each of `width` numbers, into blocks of bounded memory."""
    step = max(most // max(width, 1), 1)
    return (slice(start, start + step) for start in range(0, count, step))


def triangles(stacks: Array) -> Array:
    """Return the upper-triangular R with RᵀR = rowsᵀrows for each matrix in a batch."""
    return np.asarray(np.linalg.qr(stacks, mode="r"))
