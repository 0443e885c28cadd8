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

# Rows, weights, the inputs' mean, how many times faster we aim to be, and the number of runs.
# Inputs far from zero are badly conditioned, which rules out the quicker route to the summary.
SIZES = [
    (35, 3, 0, 3, 201),
    (3_000, 7, 0, 3, 101),
    (100_000, 20, 0, 4, 9),
    (1_000_000, 10, 0, 4, 5),
    (2_000, 500, 0, 1.5, 7),
    (100_000, 10, 1_000, 4, 9),
    (1_000_000, 10, 1_000, 4, 3),
]


def ours(x, y, new):
    summary = blr.summarize(blr.Linear(), x, y)
    prediction = blr.best_evidence(summary).prior.update(summary).predict(new)
    return prediction.mean, prediction.sd


def theirs(x, y, new):
    return BayesianRidge().fit(x, y).predict(new, return_std=True)


def problem(n, size, mean):
    generator = np.random.default_rng(0)
    x = generator.normal(mean, size=(n, size - 1))
    weights = generator.normal(size=size)
    return x, weights[0] + x @ weights[1:] + generator.normal(scale=0.5, size=n)


def seconds(run, *data):
    start = time.perf_counter()
    run(*data)
    return time.perf_counter() - start


def rows() -> Iterator[tuple[str, str, str, str]]:
    """Yield (what, ours, compared with, ratio and target), from medians of alternating runs."""
    for n, size, mean, target, runs in SIZES:
        x, y = problem(n, size, mean)
        data = x, y, problem(200, size, mean)[0] if size < 10 else x
        # This warms both up, and shows that they do the same job. Their intercepts' priors differ.
        np.testing.assert_allclose(ours(*data)[0], theirs(*data)[0], atol=0.1)
        pairs = [(seconds(ours, *data), seconds(theirs, *data)) for _ in range(runs)]
        mine, other = (statistics.median(times) for times in zip(*pairs, strict=True))
        yield (
            f"blr_core fit, evidence and prediction, {n:,} rows × {size} weights"
            + (", badly conditioned" if mean else ""),
            f"{1000 * mine:,.2f} ms",
            f"BayesianRidge {1000 * other:,.2f} ms",
            f"{other / mine:.1f}× faster (target {target:g}×)",
        )


if __name__ == "__main__":
    for row in rows():
        print(" | ".join(row))
