"""The triangle of many rows by Cholesky, which is quicker than QR, where that keeps the digits."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from blr_core.arguments import UNBUFFERED, Array, chunks
from blr_core.numerics.triangular import column_norms, invert, triangle

# Cholesky squares the condition number. It loses under five digits if, with unit columns, every
# eigenvalue of the Gram matrix is above this.
_LEAST_EIGENVALUE = 2e-5
_LEAST_STEP = 32  # With fewer rows to each sampled one, QR of them all is about as quick.

Blocks = Callable[[slice], Array]


@np.errstate(over="ignore", invalid="ignore")
def quick_triangle(block_of: Blocks, n: int, width: int, intercept: bool) -> Array | None:
    """Return the triangle of n rows, or None if they need QR. An intercept is the first column."""
    grams = (block.T @ block for block in map(block_of, chunks(n, width)))
    first = next(grams)
    factor = _safe_root(first)
    if factor is not None and (total := sum(grams, first)) is not first:
        factor = _safe_root(total)
    return _after_conditioning(block_of, n, width, intercept) if factor is None else factor


def _after_conditioning(block_of: Blocks, n: int, width: int, intercept: bool) -> Array | None:
    """Centre the columns, and take from nearly dependent ones what the earlier ones explain.

    A sample of the rows says how much. Subtracting multiples of earlier columns does the same to
    the triangle's columns, where it is then undone.
    """
    step = max(n // (256 + 4 * width), 1)
    sample = block_of(slice(0, n, step))
    centre = np.append(0, sample[:, 1:].mean(axis=0)) * intercept
    sample -= centre
    weak, shear = np.zeros(0, np.intp), np.eye(width)
    if _safe_root(sample.T @ sample) is None:
        if step < _LEAST_STEP or (found := _shear(sample)) is None:
            return None
        weak, shear = found
    total = np.zeros((width, width))
    for block in map(block_of, chunks(n, width, least=UNBUFFERED)):
        block -= centre  # By itself this is exact for inputs far from zero.
        if weak.size:
            block.T[weak] = shear.T[weak] @ block.T
        total += block.T @ block
    if (factor := _safe_root(total)) is None:
        return None
    factor = factor @ invert(shear)
    factor[0] += factor[0, 0] * centre
    return factor


def _shear(sample: Array) -> tuple[NDArray[np.intp], Array] | None:
    """Return the nearly dependent columns, and the unit triangle that leaves each its own part.

    There is none for columns so close to dependent that rounding may decide their rank.
    """
    norms = column_norms(sample)
    upper = triangle(sample / norms)
    own = upper.diagonal()
    if not (np.abs(own).min() > 1e-8 and np.abs(inverse := invert(upper)).max() < 1e8):
        return None
    weak = np.abs(own) < 0.1
    shear = np.where(weak, inverse * (own * norms) / norms[:, None], np.eye(len(own)))
    return np.flatnonzero(weak), shear


def _safe_root(gram: Array) -> Array | None:
    diagonal = gram.diagonal()
    if not all(1e-200 < entry < 1e200 for entry in diagonal.tolist()):
        return None
    try:
        lower = np.asarray(np.linalg.cholesky(gram))
        # With unit columns, the determinant is at most e times the least eigenvalue.
        if not (lower.diagonal() ** 2 / diagonal).prod() > np.e * _LEAST_EIGENVALUE:
            np.linalg.cholesky(gram - np.diag(_LEAST_EIGENVALUE * diagonal))
    except np.linalg.LinAlgError:
        return None
    return lower.T
