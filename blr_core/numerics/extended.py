"""Double-double arithmetic: each result is a rounded value and the error left by rounding.

It uses float64 alone, so it gives the same digits on every platform, which `longdouble` does not.
"""

import numpy as np

from blr_core.arguments import Array


def _halves(a: Array) -> tuple[Array, Array]:
    spread = a * (2.0**27 + 1)
    high = spread - (spread - a)
    return high, a - high


def exact_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """Return a + b and its rounding error (Knuth's two-sum)."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


def exact_product(a: Array, b: Array) -> tuple[Array, Array]:
    """Return a × b and its rounding error (Dekker's product)."""
    (a_high, a_low), (b_high, b_low) = _halves(a), _halves(b)
    product = a * b
    error = (a_high * b_high - product) + a_high * b_low + a_low * b_high + a_low * b_low
    return product, error


def exact_dot(matrix: Array, vector: Array) -> tuple[Array, Array]:
    """Return matrix @ vector as two parts, whose sum has about twice the usual digits."""
    terms, errors = exact_product(matrix, vector)
    # Rounded to a common grid, the terms add up with no error; what is left over is tiny.
    grid = np.ldexp(4.0, np.frexp(np.abs(terms).sum(axis=1, keepdims=True))[1])
    coarse = (terms + grid) - grid
    return coarse.sum(axis=1), ((terms - coarse) + errors).sum(axis=1)
