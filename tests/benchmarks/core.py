"""Time blr_core against scikit-learn's BayesianRidge: `python -m tests.benchmarks.core`.

Each side maximises the evidence, fits, and predicts a mean and an SD: at 200 new rows for the
smallest two problems, and at all N rows for the others.
"""

import statistics
import time
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import BayesianRidge

import blr_core as blr

FAR, COLLINEAR = "far from the origin", "two columns nearly collinear"
# Rows, weights, any cause of bad conditioning, how many times faster we aim to be, and the runs.
SIZES = [
    (35, 3, "", 3, 201),
    (3_000, 7, "", 3, 101),
    (100_000, 20, "", 4, 9),
    (1_000_000, 10, "", 4, 5),
    (2_000, 500, "", 1.5, 7),
    (100_000, 10, FAR, 4, 9),
    (1_000_000, 10, FAR, 4, 3),
    (100_000, 10, COLLINEAR, 4, 9),
    (1_000_000, 10, COLLINEAR, 4, 3),
]


def ours(x, y, new):
    summary = blr.summarize(blr.Linear(), x, y)
    prediction = blr.best_evidence(summary).prior.update(summary).predict(new)
    return prediction.mean, prediction.sd


def theirs(x, y, new):
    return BayesianRidge().fit(x, y).predict(new, return_std=True)


def problem(n, size, cause):
    generator = np.random.default_rng(0)
    x = generator.normal(1_000 * (cause == FAR), size=(n, size - 1))
    if cause == COLLINEAR:
        x[:, 1] = x[:, 0] + 1e-4 * x[:, 1]
    weights = generator.normal(size=size)
    return x, weights[0] + x @ weights[1:] + generator.normal(scale=0.5, size=n)


def seconds(run, *data):
    start = time.perf_counter()
    run(*data)
    return time.perf_counter() - start


def rows() -> Iterator[tuple[str, str, str, str]]:
    """Yield (what, ours, compared with, ratio and target), from medians of alternating runs."""
    for n, size, cause, target, runs in SIZES:
        x, y = problem(n, size, cause)
        data = x, y, problem(200, size, cause)[0] if size < 10 else x
        # This warms both up, and shows that they do the same job. Their intercepts' priors differ.
        np.testing.assert_allclose(ours(*data)[0], theirs(*data)[0], atol=0.1)
        pairs = [(seconds(ours, *data), seconds(theirs, *data)) for _ in range(runs)]
        mine, other = (statistics.median(times) for times in zip(*pairs, strict=True))
        yield (
            f"blr_core fit, evidence and prediction, {n:,} rows × {size} weights"
            + (f", {cause}" if cause else ""),
            f"{1000 * mine:,.2f} ms",
            f"BayesianRidge {1000 * other:,.2f} ms",
            f"{other / mine:.1f}× faster (target {target:g}×)",
        )


if __name__ == "__main__":
    for row in rows():
        print(" | ".join(row))
