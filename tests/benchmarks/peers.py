"""Time the mixtures against R: `python -m tests.benchmarks.peers`.

It needs Debian's r-cran-rstanarm, r-cran-bayesfactor and r-cran-rjags. Times are CPU time. Ours run
from the formula and the table to every weight's mean, SD and interval, and the mean of σ.
"""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import blr_core as blr
from tests.core.mixtures.examples import published


def timed(work):
    """Return the median time of 21 runs, each of which is given its number, and their results."""
    times, results = [], []
    for run in range(21):
        start = time.process_time()
        results.append(work(run))
        times.append(time.process_time() - start)
    return statistics.median(times), results


def fitted(formula, data, **settings):
    fit = blr.fit(formula, data, **settings)
    _ = fit.weights.sd, fit.weights.interval(), fit.noise.mean
    return fit


def from_r(tables):
    with tempfile.TemporaryDirectory() as folder:
        for name, table in tables.items():
            table.to_csv(Path(folder, f"{name}.csv"), index=False)
        command = ["Rscript", Path(__file__).with_suffix(".R"), folder]
        printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    lines = [line.split()[1:] for line in printed.splitlines() if line.startswith("result")]
    return {name: np.array(numbers, float) for name, *numbers in lines}


def row(what, ours, peer, theirs, target):
    ratio = f"{theirs / ours:,.0f}× faster (target {target}×)"
    return what, f"{1000 * ours:.1f} ms", f"{peer} {1000 * theirs:,.0f} ms", ratio


def rows():
    """Yield (what, ours, compared with, ratio and target), checking that the answers agree."""
    tables = {name: published(name) for name in ("kidiq", "sleepstudy", "attitude", "stackloss")}
    x = blr.normal_draws(0, (100, 11))
    x[:, 0] += x[:, 1] + x[:, 2] / 2
    tables["ten"] = pd.DataFrame(x, columns=["y", *(f"x{i}" for i in range(10))])
    r = from_r(tables)

    for peer, name, formula, settings in [
        ("stan_glm", "kidiq", "kid_score ~ mom_hs * mom_iq", {"noise": blr.HalfCauchy(2.5)}),
        ("stan_lmer", "sleepstudy", "Reaction ~ Days + (1 | Subject)", {}),
    ]:
        ours, (fit, *_) = timed(
            lambda _, given=(formula, tables[name]), s=settings: fitted(*given, **s)
        )
        assert (np.abs(fit.weights.mean - r[peer][1:]) < 0.2 * fit.weights.sd).all()
        yield row(f"{name}, {formula}", ours, peer, r[peer][0], 100)

    for name in ("attitude", "ten"):
        ours, (ranking, *_) = timed(lambda _, t=tables[name]: blr.compare(f"{t.columns[0]} ~ .", t))
        assert abs(max(each.log_bayes_factor for each in ranking.models) - r[name][1]) < 1e-4
        yield row(
            f"{len(ranking.models):,} models' Bayes factors", ours, "regressionBF", r[name][0], 100
        )

    def robust(seed):
        return fitted("stack.loss ~ .", tables["stackloss"], tails=4, seed=seed)

    ours, fits = timed(robust)
    fits += map(robust, range(21, 200))
    means = np.array([[*fit.weights.mean[1:], fit.noise.mean] for fit in fits])
    sds = np.array([*fits[0].weights.sd[1:], fits[0].noise.sd])
    (setup, drawing), effective, theirs = np.split(r["jags"], [2, 6])
    assert (np.abs(means.mean(axis=0) - theirs) < 0.05 * sds).all()
    # JAGS gets the time that it needs to match the spread of our means between seeds.
    needed = (sds / means.std(axis=0, ddof=1)) ** 2 / effective
    for what, share in [("the slopes", needed[:3].mean()), ("σ", needed[3])]:
        yield row(
            f"stackloss with tails=4, to equal error in {what}",
            ours,
            "JAGS",
            setup + drawing * share,
            10,
        )


if __name__ == "__main__":
    for each in rows():
        print(" | ".join(each))
