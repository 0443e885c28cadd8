"""Densities, tails and quantiles of the normal, Student-t, χ² and F distributions."""

import math
from functools import lru_cache

import numpy as np

from blr_core.arguments import Array, positive, probability


def log_gamma_ratio(a: float, step: float) -> float:
    """Return log Γ(a + step) − log Γ(a), by Stirling's series where the two would cancel."""
    if a < 50:
        return math.lgamma(a + step) - math.lgamma(a)

    def correction(z: float) -> float:
        return (1 / 12 - (1 / 360 - 1 / (1260 * z * z)) / (z * z)) / z

    leading = (a - 0.5) * math.log1p(step / a) + step * (math.log(a + step) - 1)
    return leading + correction(a + step) - correction(a)


def log_density(distance: Array | float, dimensions: int, dof: float | None) -> Array:
    """Return the standard normal or Student-t log density at a squared distance from the centre."""
    half = dimensions / 2
    if dof is None:
        return np.subtract(-half * math.log(2 * math.pi), 0.5 * distance)
    constant = log_gamma_ratio(dof / 2, half) - half * math.log(math.pi * dof)
    density: Array = constant - (dof / 2 + half) * np.log1p(distance / dof)
    return density


def _beta_fraction(a: float, b: float, x: float) -> float:
    """Evaluate the incomplete beta function's continued fraction by Lentz's method."""
    upper, lower = 1.0, 1 / (1 - (a + b) * x / (a + 1))
    value = lower
    for k in range(1, 100_000):
        even = k * (b - k) * x / ((a + 2 * k - 1) * (a + 2 * k))
        odd = -(a + k) * (a + b + k) * x / ((a + 2 * k) * (a + 2 * k + 1))
        for term in (even, odd):
            lower = 1 / (1 + term * lower or 1e-300)
            upper = 1 + term / upper or 1e-300
            value *= upper * lower
        if abs(upper * lower - 1) < 3e-16:
            break
    return value


def beta_cdf(a: float, b: float, log_odds: float) -> float:
    """Return P(X ≤ x) for X ~ Beta(a, b). Giving log(x / (1 − x)) keeps both ends exact."""
    soft = math.log1p(math.exp(-abs(log_odds)))
    log_x, log_rest = min(log_odds, 0) - soft, min(-log_odds, 0) - soft
    log_beta = math.lgamma(min(a, b)) - log_gamma_ratio(max(a, b), min(a, b))
    front = math.exp(a * log_x + b * log_rest - log_beta)
    if math.exp(log_x) < (a + 1) / (a + b + 2):
        return front * _beta_fraction(a, b, math.exp(log_x)) / a
    return 1 - front * _beta_fraction(b, a, math.exp(log_rest)) / b


def f_tail(statistic: float, added: float, dof: float) -> float:
    """Return P(F > statistic) on (added, dof) degrees of freedom."""
    if statistic <= 0:
        return 1.0
    return beta_cdf(dof / 2, added / 2, math.log(dof / added) - math.log(statistic))


def student_cdf(t: float, dof: float | None) -> float:
    """Return P(T ≤ t) for Student's t, or for the standard normal if dof is None."""
    if dof is None or math.isinf(t):
        return 0.5 * math.erfc(-t / math.sqrt(2))
    tail = 0.5 * f_tail(min(t * t, 1e300), 1, dof)
    return tail if t < 0 else 1 - tail


def chi_squared_tails(value: float, dof: float) -> tuple[float, float]:
    """Return P(χ² ≤ value) and P(χ² > value): by a series below the mean, a fraction above it."""
    a, x = dof / 2, value / 2
    if x <= 0:
        return 0.0, 1.0
    front = math.exp(a * math.log(x) - x - math.lgamma(a))
    if x < a + 1:
        term = total = 1 / a
        while term > 1e-17 * total:
            a += 1
            term *= x / a
            total += term
        return front * total, 1 - front * total
    upper, lower = 1e300, 1 / (x + 1 - a)
    total = lower
    for k in range(1, 1_000_000):
        term, base = -k * (k - a), x + 2 * k + 1 - a
        lower, upper = 1 / (base + term * lower), base + term / upper
        total *= upper * lower
        if abs(upper * lower - 1) < 3e-16:
            break
    return 1 - front * total, front * total


@lru_cache(maxsize=64)
def chi_squared_quantile(p: float, dof: float) -> float:
    """Solve P(χ² ≤ x) = p by Newton's method on the log of the tail, which is concave in log x."""
    upper, half, log_x = p > 0.5, dof / 2, math.log(dof) + quantile(p) * math.sqrt(2 / (dof + 2))
    for _ in range(200):
        x = math.exp(log_x)
        tail = chi_squared_tails(x, dof)[upper] or 5e-324
        log_height = half * (log_x - math.log(2)) - x / 2 - math.lgamma(half)
        step = math.log(min(p, 1 - p) / tail) * math.exp(min(math.log(tail) - log_height, 50))
        log_x = max(log_x + (min(-step, 1) if upper else step), -690)
        if abs(step) < 1e-10 or log_x == -690:
            break
    return math.exp(log_x)


def _normal_quantile(tail: float) -> float:
    """Solve P(Z > z) = tail by Newton's method on the log of the tail, which is concave."""
    z = math.sqrt(-2 * math.log(2 * tail))
    for _ in range(8):
        beyond = 0.5 * math.erfc(z / math.sqrt(2))
        z += math.log(beyond / tail) * beyond * math.sqrt(2 * math.pi) * math.exp(z * z / 2)
    return z


def _student_quantile(tail: float, dof: float) -> float:
    """Solve P(T > t) = tail."""
    z = _normal_quantile(tail)
    if dof > 500 * (1 + z * z):  # Fisher's expansion in 1/dof is then exact to rounding.
        s = z * z
        terms = (
            (s + 1) / 4,
            ((5 * s + 16) * s + 3) / 96,
            (((3 * s + 19) * s + 17) * s - 15) / 384,
            ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160,
        )
        return z * (1 + sum(term * dof**-k for k, term in enumerate(terms, start=1)))
    # Newton's method again: the log of the tail is concave in log t.
    log_peak, log_dof = float(log_density(0.0, 1, dof)), math.log(dof)
    log_t = math.log(z + (z**3 + z) / (4 * max(dof, 1)))
    for _ in range(100):
        log_odds = log_dof - 2 * log_t
        beyond = 0.5 * beta_cdf(dof / 2, 0.5, log_odds) or 5e-324
        log_height = log_peak - (dof + 1) / 2 * float(np.logaddexp(0, -log_odds))
        step = math.log(beyond / tail) * math.exp(math.log(beyond) - log_height - log_t)
        log_t += step
        if abs(step) < 1e-9:
            break
    return math.exp(log_t) if log_t < 709 else math.inf


@lru_cache(maxsize=256)
def quantile(p: float, dof: float | None = None) -> float:
    """Return the p-quantile of Student's t, or of the standard normal if dof is None."""
    p = probability("p", p)
    dof = None if dof is None else positive("dof", dof)
    if p == 0.5:
        return 0.0
    tail = max(min(p, 1 - p), 1e-300)
    size = _normal_quantile(tail) if dof is None else _student_quantile(tail, dof)
    return math.copysign(size, p - 0.5)
