"""The square-root linear algebra that stands in for forming and inverting ΨᵀΨ."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from blr_core.arguments import Array


@lru_cache(maxsize=8)
def _below_diagonal(rows: int, columns: int) -> NDArray[np.bool_]:
    """Making this mask is a third of the cost of a small QR, so it is kept."""
    return np.tri(rows, columns, -1, dtype=np.bool_)


def triangle(rows: Array) -> Array:
    """Return the upper-triangular R with RᵀR = rowsᵀrows, by QR."""
    packed = np.linalg.qr(rows, mode="raw")[0].T[: rows.shape[1]]
    return np.where(_below_diagonal(*packed.shape), 0.0, packed)


def blocked_triangle(blocks: Iterable[Array]) -> Array:
    """Return the triangle of all the blocks' rows, holding one block at a time."""
    # Equal parts merge, as in pairwise summation, so that rounding grows as log N and not as N.
    parts: list[Array] = []
    for count, block in enumerate(blocks, start=1):
        parts.append(triangle(block))
        while count % 8 == 0:
            parts[-8:] = [triangle(np.concatenate(parts[-8:]))]
            count //= 8
    return parts[0] if len(parts) == 1 else triangle(np.concatenate(parts))


def merged(pair: Array) -> Array:
    """Return the triangle of two stacked triangles, given with shape (2, K, K).

    Each column pivots on the larger of its two diagonal entries, which keeps the digits of the
    smaller however much their sizes differ.
    """
    first, second = np.abs(pair.diagonal(axis1=1, axis2=2))
    pivoted = np.where((first >= second)[:, None], pair, pair[::-1])
    return triangle(pivoted.reshape(-1, pair.shape[2]))


def largest_first(rows: Array) -> Array:
    """Sort [matrix target] by the size of the matrix's rows, so that QR keeps the small ones."""
    return rows[(-squares(rows[:, :-1])).argsort(kind="stable")]


def invert(upper: Array) -> Array:
    """Return the inverse of an upper-triangular matrix, by halves when it is large."""
    size = len(upper)
    if size <= 48:
        return np.asarray(np.linalg.inv(upper))
    half = size // 2
    inverse = np.zeros((size, size))
    inverse[half:, half:] = invert(upper[half:, half:])
    inverse[:half, :half] = invert(upper[:half, :half])
    inverse[:half, half:] = -inverse[:half, :half] @ (upper[:half, half:] @ inverse[half:, half:])
    return inverse


def solve(upper: Array, target: Array) -> Array:
    """Return upper⁻¹ target by back substitution, by halves when it is large."""
    if len(upper) <= 48:
        return np.asarray(np.linalg.solve(upper, target))
    half = len(upper) // 2
    last = solve(upper[half:, half:], target[half:])
    first = solve(upper[:half, :half], target[:half] - upper[:half, half:] @ last)
    return np.concatenate([first, last])


def lower_root(root: Array) -> Array:
    """Return the Cholesky factor of root @ root.T without forming that product."""
    size, columns = root.shape
    if columns < size:
        root = np.hstack([root, np.zeros((size, size - columns))])
    lower = triangle(root.T[(-squares(root.T)).argsort(kind="stable")]).T
    return lower * np.copysign(1.0, lower.diagonal())


def squares(array: Array) -> Array:
    """Return the sum of squares along the last axis."""
    total: Array = np.einsum("...i,...i->...", array, array)
    return total


def column_norms(matrix: Array) -> Array:
    """Return each column's length, or 1 for a column so short that it counts as zero."""
    norms: Array = np.sqrt(np.vecdot(matrix.T, matrix.T))
    norms[norms < 1e-100] = 1
    return norms


def pivot_order(matrix: Array, floors: Array) -> list[int]:
    """Order the columns so that each adds the most to those before it, as pivoted QR does.

    What is left of a column counts as nothing once its length is below that column's floor.
    """
    rest = matrix.copy()
    chosen: list[int] = []
    for _ in range(len(matrix)):
        sizes = squares(rest.T)
        best = int((sizes * (sizes > floors**2)).argmax())
        if sizes[best] <= floors[best] ** 2:
            break
        chosen.append(best)
        direction = rest[:, best] / np.sqrt(sizes[best])
        rest -= direction[:, None] * (direction @ rest)
        rest[:, best] = 0
    return chosen + sorted(set(range(matrix.shape[1])) - set(chosen))
