"""Through the app and its defaults, 95% intervals hold the truth 95% of the time."""

import json

import numpy as np
import pytest

from blr_app.analysis.results import results
from blr_app.data import store
from blr_app.state import State
from blr_app.state.transition import arrive
from tests.app.uploads import text_of

TABLES = 400


def plain(generator):
    return generator.normal(size=(13, 3))


def collinear(generator):
    x = plain(generator)
    return np.column_stack([x, x[:, 0] - 2 * x[:, 1]])


def one_hot(generator):
    return np.column_stack([generator.normal(size=13), np.eye(4)[np.arange(13) % 4]])


def constant_column(generator):
    return np.column_stack([generator.normal(size=(31, 20)), np.full(31, 0.1)])


def barely_determined(generator):
    return generator.normal(size=(6, 3))


@pytest.mark.parametrize("inputs", [plain, collinear, one_hot, constant_column, barely_determined])
def test_intervals_cover_at_their_stated_rate(inputs):
    generator, held = np.random.default_rng(13), []
    for _ in range(TABLES):
        x = inputs(generator)
        curve = 100 + x @ generator.normal(0, 30, x.shape[1])
        y = curve + generator.normal(0, 0.01, len(x))
        columns = {f"c{j}": column[1:].tolist() for j, column in enumerate(x.T)}
        link = (
            f"data=t.csv&target=y&inputs={','.join(columns)}&at={json.dumps(x[0].tolist())[1:-1]}"
        )
        with store.supplied("t.csv", text_of(**columns, y=y[1:].tolist()).encode()):
            found = results(arrive(State.parse(link), None))["prediction"]
        store.keep_only([])
        pairs = (curve[0], found["curve_interval"]), (y[0], found["predictive_interval"])
        held.append([low < truth < high for truth, (low, high) in pairs])
    assert np.mean(held, axis=0) == pytest.approx([0.95] * 2, abs=3 * (0.95 * 0.05 / TABLES) ** 0.5)
