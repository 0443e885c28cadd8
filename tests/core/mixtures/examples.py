"""Published data sets, and made-up ones."""

from pathlib import Path

import numpy as np
import pandas as pd

import blr_core as blr

FILES = Path(__file__).parents[3] / "site/blr_app/data/files"
PRIORS = {"intercept": blr.Normal(0.5, 3), "x": blr.Normal(1, 2)}

# One model for each engine that fits a formula.
KINDS = {
    "stated": ("y ~ x", {}),
    "groups": ("y ~ x + (1 | g)", {}),
    "tails": ("y ~ x", {"tails": 4, "draws": 1000}),
}


def published(name):
    return pd.read_csv(FILES / f"{name}.csv", sep=";" if name == "Howell1" else ",")


def line(n, groups=4, group_sd=1.0, noise_sd=1.0, seed=0):
    """Return y = 1 + 2x + a group's effect + noise, with error bars that played no part."""
    random = np.random.default_rng(seed)
    x, g = random.normal(size=n), np.arange(n) % groups
    y = 1 + 2 * x + group_sd * random.normal(size=groups)[g] + noise_sd * random.normal(size=n)
    return {"x": x, "g": g, "y": y, "bar": random.uniform(0.5, 2, n)}


def rows_of(data, chosen):
    return {name: np.asarray(values)[chosen] for name, values in data.items()}


def design(data):
    return np.column_stack([np.ones(len(data["x"])), data["x"]])
