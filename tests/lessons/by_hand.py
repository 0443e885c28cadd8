"""Solves an exercise from the givens that it shows, as a student would."""

import re

import numpy as np
from scipy import stats


def solve(question, shown):
    """`shown` has lines such as "x = (0, 1, 2)". The basis is a straight line, or a constant."""
    texts = dict(line.strip().replace("−", "-").split(" = ") for line in shown)
    given = {k: np.array(re.findall(r"-?[\d.]+", v), dtype=float) for k, v in texts.items()}
    variance = given.get("σ", [np.nan])[0] ** 2
    size = texts["ψ"].count(",") + 1 if "ψ" in texts else 2
    if "S" in given:
        cov = given["S"] * np.eye(size) if "I" in texts["S"] else given["S"].reshape(2, 2)
    if question == "penalty":
        return variance / cov[0, 0]
    y, design = given["y"], np.vander(given["x"], size, increasing=True)
    gram, new = design.T @ design, np.array([1, *given.get("new x", [np.nan])])
    inverse = np.linalg.inv(cov) if "S" in given else np.zeros((size, size))
    a = inverse + gram / variance
    b = inverse @ given.get("m", np.zeros(size)) + design.T @ y / variance
    return {
        "gram": lambda: gram,
        "log_likelihood": lambda: stats.norm.logpdf(y, design @ given["w"], variance**0.5).sum(),
        "least_squares": lambda: np.linalg.lstsq(design, y)[0],
        "precision": lambda: a,
        "information": lambda: b,
        "mean": lambda: np.linalg.solve(a, b),
        "covariance": lambda: np.linalg.inv(a),
        "predictive_mean": lambda: new @ np.linalg.solve(a, b),
        "curve_variance": lambda: new @ np.linalg.solve(a, new),
        "predictive_variance": lambda: new @ np.linalg.solve(a, new) + variance,
        "noise_variance": lambda: np.linalg.lstsq(design, y)[1][0] / (len(y) - 2),
        "log_evidence": lambda: stats.multivariate_normal.logpdf(
            y, design @ given["m"], design @ cov @ design.T + variance * np.eye(len(y))
        ),
    }[question]()


def typed(value):
    return ", ".join(f"{round(number, 10) + 0.0:.6g}" for number in np.ravel(value))
