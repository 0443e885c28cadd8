"""Works out what stored_links.json holds, at 60 digits and without the project's code.

`python -m tests.app.stored_links` adds the cases that the file lacks, and changes no other.
"""

import calendar
import csv
import hashlib
import json
import math
import random
from datetime import date
from pathlib import Path
from statistics import mean, stdev

import numpy as np
from mpmath import mp

from tests.app import by_brute_force as brute

STORE = Path(__file__).with_suffix(".json")
TABLES = Path(__file__).parents[2] / "site" / "blr_app" / "data" / "files"


def fingerprint(rows):
    """Rows are the inputs and then the target."""
    text = "\n".join(" ".join(f"{value + 0.0:.7g}" for value in row) for row in rows)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def generated(seed, sine=False, ordered=False, bend=0, rho=0, tails=0, spread=0):
    uniform, pairs = random.Random(3 * seed).random, random.Random(f"normal {3 * seed + 1}").random
    xs = [round(uniform() if sine else 2 * uniform() - 1, 3) for _ in range(100)]
    rows, z, h, k = [], None, 0.35 * tails, 2.5 * spread
    for x in sorted(xs) if ordered else xs:
        fresh = math.sqrt(-2 * math.log(1 - pairs())) * math.cos(math.tau * pairs())
        z = fresh if z is None else rho * z + math.sqrt(1 - rho**2) * fresh
        error = z * math.exp(h * z**2 / 2) * (1 - 2 * h) ** 0.75
        error *= math.exp(k * x) / math.sqrt(math.sinh(2 * k) / (2 * k)) if k else 1
        line = -0.3 + 0.5 * x + bend * (x**2 - 1 / 3) + 0.2 * error
        rows.append((x, round(math.sin(math.tau * x) + 0.3 * error if sine else line, 3)))
    return rows


def table(name, *columns):
    def year(text):
        day = date.fromisoformat(text)
        return day.year + (day.timetuple().tm_yday - 1) / (365 + calendar.isleap(day.year))

    read = {"date": year, "species": ["Adelie", "Chinstrap", "Gentoo"].index}
    read["program"] = ["aerobic", "running"].index
    rows = csv.DictReader((TABLES / f"{name}.csv").read_text("utf-8").splitlines())
    whole = (row for row in rows if all(row[c] not in ("", "NA") for c in columns))
    return [tuple(read.get(c, float)(row[c]) for c in columns) for row in whole]


def fit(rows, degree=1, extra=None, prior_sd=None, m=None, sigma=None, dof=None, standard=False):
    """ψ is the first input's powers, then `extra`. No prior_sd is flat; no sigma is unknown."""
    with mp.workdps(60):
        exact = [[mp.mpf(value) for value in row] for row in rows]
        x, y = [row[0] for row in rows], [row[-1] for row in rows]

        def design(shift, scale):
            powers = range(degree + 1)
            return mp.matrix(
                [
                    [((r[0] - shift) / scale) ** k for k in powers] + (extra(*r) if extra else [])
                    for r in exact
                ]
            )

        raw = design(0, 1)
        psi = design(mean(x), stdev(x)) if standard else raw
        centre = mp.matrix(m or [mean(y) * standard] + [0] * (psi.cols - 1))
        prior_sd = prior_sd and prior_sd * (stdev(y) if standard else 1)
        found = _update(psi, mp.matrix(y) - psi * centre, prior_sd, sigma, dof)
        shift, cov, noise_sd, log_evidence = found
        to_raw = (raw.T * raw) ** -1 * (raw.T * psi) if standard else mp.eye(psi.cols)
        cov = to_raw * cov * to_raw.T
        weights = to_raw * (centre + shift)
        return {
            "n": len(rows),
            "rows": fingerprint(rows),
            "mean": [float(w) for w in weights],
            "sd": [float(mp.sqrt(cov[i, i])) for i in range(psi.cols)],
            "noise_sd": float(noise_sd),
            "log_evidence": log_evidence and float(log_evidence),
        }


def regression(rows, terms, errors=None, coded=lambda *row: row):
    """A flat prior on an intercept and `terms`. Error bars stand as they are given."""
    with mp.workdps(60):
        bars = [mp.mpf(bar) for bar in errors or [1] * len(rows)]
        pairs = list(zip(rows, bars, strict=True))
        psi = mp.matrix([[v / bar for v in (1, *terms(*map(mp.mpf, r[:-1])))] for r, bar in pairs])
        y = mp.matrix([row[-1] / bar for row, bar in pairs])
        weights, cov, noise_sd, _ = _update(psi, y, None, errors and 1, None)
        return {
            "n": len(rows),
            "rows": fingerprint(coded(*row) for row in rows),
            "mean": [float(w) for w in weights],
            "sd": [float(mp.sqrt(cov[i, i])) for i in range(psi.cols)],
            "noise_sd": float(noise_sd),
            "log_evidence": None,
        }


def _update(psi, y, prior_sd, sigma, dof):
    """Return the mean, covariance, σ and log evidence, for a prior centred on zero."""
    n, size = psi.rows, psi.cols
    ridge = (mp.mpf(sigma) / prior_sd) ** 2 if prior_sd else 0
    gram = psi.T * psi + ridge * mp.eye(size)
    weights = gram**-1 * (psi.T * y)
    misfit = (y.T * (y - psi * weights))[0]
    variance, left, log_evidence = sigma and sigma**2, None, None
    if sigma is None:
        variance, left = misfit / (n - size), n - size
    elif prior_sd:
        log_evidence = -n * mp.log(sigma) - mp.log(mp.det(gram / ridge)) / 2
        if dof:
            variance, left = (dof * sigma**2 + misfit) / (dof + n), dof + n
            log_evidence += mp.loggamma(left / 2) - mp.loggamma(dof / 2)
            log_evidence -= (
                n * mp.log(dof * mp.pi) / 2 + left * mp.log1p(misfit / dof / sigma**2) / 2
            )
        else:
            log_evidence -= n * mp.log(2 * mp.pi) / 2 + misfit / (2 * sigma**2)
    cov = gram**-1 * variance * (left / mp.mpf(left - 2) if left else 1)
    return weights, cov, mp.sqrt(variance), log_evidence


def past_the_conjugate_prior():
    """These have no closed form, so each says `within` how many posterior SDs it holds."""

    def case(rows, found, within=0.001):
        numbers = {"mean": list(map(float, found[0])), "sd": list(map(float, found[1]))}
        return {"n": len(rows), "rows": fingerprint(rows), **numbers, "within": within}

    def read(name, delimiter=","):
        lines = (TABLES / f"{name}.csv").read_text("utf-8").splitlines()
        return list(csv.reader(lines, delimiter=delimiter))[1:]

    def half_cauchy(tau, scale):
        return -math.log1p((tau / scale) ** 2)

    adults = [(float(w), float(h)) for h, w, age, _ in read("Howell1", ";") if float(age) >= 18]
    nodes = [(sigma, 0, 0) for sigma in np.linspace(3.5, 7, 200)]
    psi, y = [(1, w) for w, _ in adults], [h for _, h in adults]
    heights = brute.over_sds(psi, y, [(178, 20), (0, 10)], nodes)

    y, bars = np.array([row[1:] for row in read("schools")], float).T
    nodes = [(1, tau, half_cauchy(tau, 5)) for tau in np.arange(0.01, 200, 0.02)]
    schools = list(enumerate(y)), brute.over_sds([[1]] * 8, y, [(0, 5)], nodes, range(8), bars)

    y, days, people = np.array(read("sleepstudy"), float).T
    people = np.unique(people, return_inverse=True)[1]
    sds = [(sigma, tau) for sigma in np.arange(22, 44, 0.5) for tau in range(10, 200)]
    nodes = [(sigma, tau, half_cauchy(tau, 25) - math.log(sigma)) for sigma, tau in sds]
    sleep = brute.over_sds([(1, day) for day in days], y, [(0, np.inf)] * 2, nodes, people)
    sleep = list(zip(days, people, y, strict=True)), sleep

    x, w = np.arange(-5, 6) / 5, brute.lines(-1, 0.5, -0.5, 1.5)
    y = [-0.92, -0.51, -0.74, -0.42, -0.55, -0.14, -0.27, 0.06, -0.11, 2, 0.24]
    logs = brute.student_line(x, y, w, 0.15, 4) - (w**2).sum(axis=1) / 8
    jags = [-40.19, 0.834, 0.861, -0.126], [9.89, 0.142, 0.379, 0.131]  # From 300,000 draws.
    inputs = ("complaints", "privileges", "learning", "raises", "critical", "advance")
    return {
        "heights": case(adults, heights),
        "attitude": fit(table("attitude", *inputs, "rating"), extra=lambda *row: list(row[1:-1])),
        "schools": case(*schools),
        "sleepstudy": case(*sleep),
        "outlier": case(list(zip(x, y, strict=True)), brute.moments(logs, w), 0.05),
        "stackloss": case([tuple(map(float, row)) for row in read("stackloss")], jags, 0.05),
    }


def cases():
    def bumps(x, y):
        return [mp.exp(-(((x - c / 8) / 0.1) ** 2) / 2) for c in range(9)]

    def seasons(x, y):
        return [wave(2 * k * x) for k in (1, 2) for wave in (mp.sinpi, mp.cospi)]

    curve = table("curvefitting", "x", "t")
    x1 = [-1, -0.8, -0.55, -0.4, -0.15, 0.05, 0.2, 0.45, 0.6, 0.85, 1]
    x2 = [-0.98, -0.83, -0.54, -0.42, -0.13, 0.04, 0.23, 0.44, 0.57, 0.87, 0.99]
    y = [-1.12, -0.6, -0.71, -0.33, 0.06, -0.14, 0.31, 0.27, 0.78, 0.73, 1.09]
    weak = {"prior_sd": 1, "standard": True}
    scenarios = {
        "line": fit(generated(1)[:20], prior_sd=0.5**0.5, sigma=0.2),
        "line&n=100&seed=7": fit(generated(7), prior_sd=0.5**0.5, sigma=0.2),
        "sine": fit(generated(3, sine=True)[:4], -1, bumps, prior_sd=0.7, sigma=0.3),
        "cubic": fit(curve, 3, sigma=0.3),
        "plug_in": fit([(-3, 19.6), (-2, 6.9), (0, 12.4), (2, 13.1), (3, 26.3)], 2, sigma=5),
        "overfitting": fit(curve, 9, prior_sd=1e6, sigma=0.1),
        "extrapolation": fit(generated(0, sine=True)[:25], 5, prior_sd=100, sigma=0.3),
        "wrong_prior": fit(generated(1)[:5], m=[0.5, -0.8], prior_sd=0.07, sigma=0.2),
        "collinear": fit(
            list(zip(x1, x2, y, strict=True)), 1, lambda a, b, y: [b], prior_sd=1, sigma=0.2
        ),
        "degree": fit(curve, 3, prior_sd=1000**0.5, sigma=0.3),
        "bent": fit(generated(0, ordered=True, bend=0.6)),
        "correlated": fit(generated(10, ordered=True, rho=0.8)),
        "heavy_tails": fit(generated(1, ordered=True, tails=0.8)),
        "unequal_spread": fit(generated(0, ordered=True, spread=0.6)),
        **{f"anscombe_{i}": fit(table("anscombe", f"x{i}", f"y{i}")) for i in (1, 2, 3, 4)},
        "engel": fit(table("engel", "income", "foodexp"), sigma=115, **weak),
        "galton": fit(table("galton", "parent", "child"), sigma=2.2, **weak),
        "penguins": fit(
            table("penguins", "flipper_length_mm", "species", "body_mass_g"),
            extra=lambda x, kind, y: [int(kind == 1), int(kind == 2)],
            sigma=400,
            dof=3,
            **weak,
        ),
        "mauna_loa": fit(table("co2", "date", "co2"), 2, seasons, sigma=0.8, **weak),
        "electric": regression(
            table("electric", "treatment", "pre_test", "grade", "post_test"),
            lambda arm, before, grade: [arm, before, grade == 2, grade == 3, grade == 4],
            coded=lambda arm, before, grade, y: (arm, before, grade - 1, y),
        ),
        "kidiq": regression(
            table("kidiq", "mom_hs", "mom_iq", "kid_score"), lambda hs, iq: [hs, iq, hs * iq]
        ),
        "oxygen": regression(
            table("oxygen", "program", "age", "uptake"),
            lambda runs, age: [1 - runs, age, (1 - runs) * age],
        ),
        "hogg": regression(
            table("hogg", "x", "y")[4:], lambda x: [x], [s for (s,) in table("hogg", "sigma_y")[4:]]
        ),
        "massart": fit(table("massart", "x", "y")),
    }
    scenarios |= past_the_conjugate_prior()
    typed = "x=0,1,2&y=1,3,4&prior_sd=2&noise_sd=0.5&views=data,posterior&controls=&v=1"
    links = {f"scenario={name}&v=1": found for name, found in scenarios.items()}
    return links | {
        "v=1": scenarios["line"],
        typed: fit([(0, 1), (1, 3), (2, 4)], prior_sd=2, sigma=0.5),
    }


if __name__ == "__main__":
    stored = json.loads(STORE.read_text()) if STORE.exists() else {}
    lines = (f"  {json.dumps(k)}: {json.dumps(v)}" for k, v in (cases() | stored).items())
    STORE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
