"""A seeded random walk through every control, scenario and view, and the extremes of each.

It needs only NumPy, so that it also runs in Pyodide.
"""

import random
import re

import numpy as np

from blr_app.data.scenarios import SCENARIOS
from blr_app.state.bases import BASES
from blr_app.state.names import FOLDS, TABS
from tests.app.driver import Driver, RefusedError, elements

EXTREMES = [
    {"x": [], "y": []},
    {"x": [2], "y": [3]},
    {"x": [5, 5, 5, 5], "y": [1, 2, 3, 4]},
    {"x": [1, 2, 3, 4], "y": [7, 7, 7, 7]},
    {"x": [1, 2, 3, 4], "y": [2, 4, 6, 8]},
    {"x": [1990, 2000, 2010, 2020, 2021], "y": [1e-9, 3e-9, 2e-9, 5e-9, 4e-9]},
    {"x": [1e14, 1.1e14, 1.2e14], "y": [1, 2, 3]},
    {"x": [-1e50, 0, 1e50], "y": [1e50, 0, -1e50]},
    {"n": 0},
    {"n": 1},
    {"basis": "polynomial", "degree": 15},
    {"basis": "polynomial", "degree": 0},
    {"basis": list(BASES), "count": 3},
    {"basis": "linear", "intercept": 0},
    *({key: bound} for key in ("prior_sd", "noise_sd", "width") for bound in (1e-30, 1e30)),
    {"prior_sd": "flat"},
    {"prior_sd": "flat", "noise": "unknown"},
    {"prior_sd": "evidence", "noise_sd": "evidence"},
    {"noise": "unknown", "noise_dof": 0.1},
    {"level": 0.999999},
    {"step": 1},
    {"scale": "standard"},
]
TYPED = ["0", "1", "-3", "0.5", "1/3", "2,5", "1e-12", "1e12", "", "x", "7", "40"]
NOT_A_NUMBER = re.compile(r"\b(nan|None|inf)\b")


def assert_sound(driver):
    """No NaN is drawn or written, and every plot on screen has axes, a mark and a description."""
    html = driver.html()
    assert not NOT_A_NUMBER.search(html), html[max(NOT_A_NUMBER.search(html).start() - 200, 0) :]
    found = elements(html)
    ids = [attributes["id"] for _, attributes in found if "id" in attributes]
    assert len(ids) == len(set(ids))
    assert all(a["aria-label"] for _, a in found if a.get("class") == "plot")
    for name, plot in driver.plots().items():
        for axis in (plot.x_range, plot.y_range):
            assert np.isfinite(axis.end - axis.start) and axis.end != axis.start, name
        marks = [renderer for renderer in plot.renderers if renderer.visible]
        assert marks or name == "data", name  # Each of the data plot's layers can be hidden.
        for mark in marks:
            for key, column in mark.data_source.data.items():
                if key != "text" and len(column):
                    assert np.isfinite(np.hstack(column)).all(), (name, mark.name)
    results = driver.results()
    assert results["notes"] if results["mean"] is None else None not in results["mean"]


def use_a_control(driver, chance):
    """Send what the page would send for a control, or a plot, that is on screen."""
    found = elements(driver.html())
    tag, attributes = chance.choice([e for e in found if {"data-action", "data-tap"} & set(e[1])])
    request = {k[5:]: v for k, v in attributes.items() if k.startswith("data-")}
    if "tap" in request:
        plot = driver.plots()[request["slot"]]
        request = {"action": request["tap"], "plot": request["slot"]}
        for axis, extent in (("x", plot.x_range), ("y", plot.y_range)):
            request[f"{axis}_span"] = [extent.start, extent.end]
            request[axis] = chance.uniform(extent.start, extent.end)
    elif attributes.get("type") == "range":
        low, high, step = (float(attributes[name]) for name in ("min", "max", "step"))
        request["gesture"] = chance.random()
        steps = round((high - low) / step)
        request["value"] = str(low + step * chance.choice([0, steps, chance.randint(0, steps)]))
    elif attributes.get("type") == "checkbox":
        request["value"] = "checked" not in attributes
    elif tag != "button":
        request["value"] = chance.choice(attributes.get("options", TYPED))
    if request["action"] != "play":  # The page turns Play into steps.
        driver.ask(**request)
    if "gesture" in request:
        driver.ask("release")


def walk(seed, steps):
    chance, driver = random.Random(seed), Driver()
    accepted = 0
    for _ in range(steps):
        before, luck = driver.state, chance.random()
        try:
            if luck < 0.06:
                driver.set(scenario=chance.choice(list(SCENARIOS)))
            elif luck < 0.36:
                driver.set(**chance.choice(EXTREMES))
            elif luck < 0.5:
                driver.set(tab=chance.choice(list(TABS)), unfold=chance.sample(list(FOLDS), 3))
            else:
                use_a_control(driver, chance)
            accepted += 1
        except RefusedError:
            assert driver.state == before
        try:
            driver.finish()
            assert_sound(driver)
        except AssertionError as error:
            error.add_note(f"The state was {driver.state.text[:1500]}")
            raise
    assert accepted > 0.6 * steps
