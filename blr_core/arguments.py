"""Turn what a caller passes into checked numbers, or say which argument is wrong."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]

LARGEST = 1e100  # Squares and ratios of numbers up to this size stay within float64.
LONGEST_BLOCK = 4096
UNBUFFERED = 4200  # Past 4,096 rows NumPy adds a number to each column twice as fast.
MOST_WEIGHTS = 10_000  # Their covariance alone takes 800 MB.


def floats(name: str, value: ArrayLike) -> Array:
    """Return the value as an array of floats, which may include NaN and infinities."""
    try:
        array = np.asarray(value)
        if array.dtype.kind in "cmM":
            raise TypeError(f"its type is {array.dtype}")
        if value is not array and np.any(getattr(value, "_mask", False)):
            raise TypeError("some values are masked")
        return array.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must hold real numbers only, in equal rows: {error}.") from None


def numbers(name: str, value: ArrayLike) -> Array:
    """Return the value as an array of finite floats."""
    array = floats(name, value)
    if array.flags.c_contiguous:
        # A finite total is the quickest proof that all are finite. BLAS shares a long dot product
        # among threads, and waiting for a busy one can take longer than a whole fit.
        total = np.vdot(array, array) if array.size <= 10_000 else np.einsum("i->", array.ravel())
        if math.isfinite(total):
            return array
    # Its extremes judge an array of any size without making an array of flags.
    if not (math.isfinite(array.min(initial=0)) and math.isfinite(array.max(initial=0))):
        place = np.argwhere(~np.isfinite(array))[0].tolist()
        label = f"{name}{place}" if place else name
        raise ValueError(f"{name} must be finite, but {label} is {array[tuple(place)]}.")
    return array


def positives(name: str, value: ArrayLike) -> Array:
    """Return the value as an array of numbers above zero."""
    array = numbers(name, value)
    values = array.ravel().tolist()
    for extreme in (min(values, default=1.0), max(values, default=1.0)):
        positive(name, extreme)
    return array


def number(name: str, value: Any) -> float:
    """Return the value as one finite float."""
    if type(value) is float and math.isfinite(value):
        return value
    array = numbers(name, value)
    if array.ndim:
        raise ValueError(f"{name} must be one number, but has shape {array.shape}.")
    return float(array)


def positive(name: str, value: Any) -> float:
    """Return the value as one number above zero."""
    result = number(name, value)
    if result <= 0:
        raise ValueError(f"{name} must be above zero, but is {result:g}.")
    if not 1 / LARGEST <= result <= LARGEST:
        raise ValueError(f"{name} must be between 1e-100 and 1e100, but is {result:g}.")
    return result


def probability(name: str, value: Any) -> float:
    """Return the value as a number strictly between 0 and 1."""
    result = number(name, value)
    if not 0 < result < 1:
        raise ValueError(f"{name} must be between 0 and 1, such as 0.95, but is {result:g}.")
    return result


def whole(name: str, value: Any, least: int = 0, most: float = math.inf) -> int:
    """Return the value as a whole number from `least` to `most`."""
    if not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number, at least {least}, but is {value!r}.")
    if value > most:
        raise ValueError(f"{name} must be at most {most:,}, but is {value:,}.")
    return int(value)


def points(x: ArrayLike) -> Array:
    """Return the inputs with shape (N, m)."""
    array = numbers("x", x)
    if array.ndim > 2:
        raise ValueError(f"x must have shape (N,) or (N, m), but has shape {array.shape}.")
    return array if array.ndim == 2 else array.reshape(-1, 1)


def observations(x: ArrayLike, y: ArrayLike) -> tuple[Array, Array]:
    """Return the inputs with shape (N, m) and the targets with shape (N,)."""
    inputs, targets = points(x), numbers("y", y)
    if targets.shape[1:] not in ((), (1,)):
        raise ValueError(f"y must have shape (N,), but has shape {targets.shape}.")
    if targets.size != len(inputs):
        raise ValueError(f"x has {len(inputs)} rows but y has {targets.size}. They must match.")
    return inputs, targets.reshape(-1)


def weight_vectors(name: str, value: ArrayLike, size: int) -> Array:
    """Return an array whose last axis runs over `size` weights."""
    array = numbers(name, value)
    if array.shape[-1:] != (size,):
        raise ValueError(f"{name} must have shape (..., {size}), but has shape {array.shape}.")
    return array


def per_weight(name: str, value: Array, size: int) -> Array:
    """Return one number for each weight, repeating a single number."""
    if value.shape not in ((), (size,)):
        raise ValueError(
            f"{name} needs one number, or a list of {size} for {size} weights, "
            f"and has shape {value.shape}."
        )
    return value.repeat(1 if value.ndim else size)


def frozen(array: Array) -> Array:
    """Return a read-only view of the array."""
    view = np.asarray(array).view()
    view.setflags(write=False)
    return view


def chunks(rows: int, width: int, least: int = 1) -> Iterator[slice]:
    """Split rows of the given width into blocks that stay in the processor's cache."""
    step = max(min(max(32_768 // width, 8 * width), LONGEST_BLOCK), least)
    return (slice(start, start + step) for start in range(0, rows, step))
