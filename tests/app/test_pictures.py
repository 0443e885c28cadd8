"""The SVG pictures, read back as a reader would: by their own ticks."""

import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose

from blr_app.exports.pictures import pictures
from blr_app.exports.svg import Panel, palette, svg
from blr_app.state.names import TABS
from blr_app.ui.chart import Axis, Chart
from blr_app.ui.style import Style

from .driver import Driver


def parsed(text):
    return ElementTree.fromstring(text)


def texts(root):
    return [each.text for each in root.findall(".//{*}text")]


def of(state, views=None):
    return {p.name: p for p in pictures(Driver(state).figure.analysis, views)}


def by_the_ticks(root, points):
    """Turn pixels into the axes' units, from the labelled ticks alone."""
    ticks = [p.get("d") for p in root.findall(".//{*}path") if re.search("(v4|h-4)$", p.get("d"))]
    numbers = [t.replace("−", "-") for t in texts(root) if t and re.fullmatch(r"−?[\d.]+", t)]
    read = []
    for axis, ending in enumerate(("v4", "h-4")):
        pairs = [
            (float(re.findall(r"[\d.]+", tick)[axis]), float(number))
            for tick, number in zip(ticks, numbers, strict=True)
            if tick.endswith(ending)
        ]
        read.append(np.polyval(np.polyfit(*np.transpose(pairs), 1), np.transpose(points)[axis]))
    return read


def corners(path):
    return np.cumsum(np.reshape(re.findall(r"-?[\d.]+", path), (-1, 2)).astype(float), axis=0)


def test_the_points_the_mean_and_the_band_stand_where_the_algebra_puts_them():
    x, y = np.array([0, 1, 2.0]), np.array([1, 3, 4.0])
    state = "x=0,1,2&y=1,3,4&prior_sd=1&noise_sd=1&hide=samples,predictive_band"
    root = parsed(of(state)["data"].svg())
    inside = root.find(".//{*}g[@clip-path]")
    dots = [(float(c.get("cx")), float(c.get("cy"))) for c in inside.findall(".//{*}circle")]
    assert_allclose(by_the_ticks(root, dots), [x, y], atol=0.01)
    design = np.column_stack([np.ones(3), x])
    covariance = np.linalg.inv(np.eye(2) + design.T @ design)
    mean = covariance @ design.T @ y
    colour = palette()["posterior"]
    for paint, sds in (("stroke", 0), ("fill", 1.96)):
        path = inside.find(f"{{*}}g[@{paint}='{colour}']/{{*}}path").get("d")
        across, up = by_the_ticks(root, corners(path))
        rows = np.column_stack([np.ones_like(across), across])
        sd = np.sqrt(np.sum(rows @ covariance * rows, axis=1))
        assert_allclose(abs(up - rows @ mean), sds * sd, atol=0.02)
    assert {"Points", "Posterior mean", "Curve, 95%", "x", "y"} <= set(texts(root))


def test_the_surfaces_stand_side_by_side_over_one_legend():
    found = texts(parsed(of("probe=0,0")["surfaces"].svg()))
    order = ["Prior", "×", "Likelihood", "∝", "Posterior"]
    assert [text for text in found if text in order] == order
    assert found.count("Probe") == found.count("MAP") == 1


@pytest.mark.parametrize("tab", TABS)
def test_a_state_gives_every_plot_that_it_has_on_screen(tab):
    driver = Driver(f"tab={tab}")
    driver.finish()
    found = pictures(driver.figure.analysis)
    assert {panel.chart.name for p in found for panel in p.panels} == set(driver.plots())
    for picture in found:
        assert parsed(text := picture.svg()).find(".//{*}g[@clip-path]/{*}g/*") is not None
        assert not re.search(r"\b(nan|inf)\b|var\(|: drag", text)


def test_only_the_chosen_plots_are_given():
    (picture,) = of("views=ridge&only=ridge_path").values()
    assert "The path to least squares" in texts(parsed(picture.svg()))
    assert of("n=0&prior_sd=flat", ["posterior"]) == {}


def test_text_stays_text_and_a_gap_breaks_a_line():
    name = '</text><script>&"\x01'
    chart = Chart("test")
    chart.axes(Axis((0, 4), name, {1: name}), Axis((0, 1), "y"), name)
    chart.line("line", name, range(5), [0, 1, np.nan, 1, 0], Style("prior"))
    root = parsed(svg([Panel(chart, name)]))
    assert texts(root).count(name.replace("\x01", " ")) == 4
    assert root.find(".//{*}script") is None
    assert root.find(".//{*}g[@clip-path]//{*}path").get("d").count("M") == 2


def test_starting_does_not_import_the_pictures():
    code = "import sys, blr_app.runtime.tour as t; t.start(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "blr_app.ui.chart" in modules
    assert "blr_app.exports.svg" not in modules


def test_pyodide_draws_the_same_picture(run_in_pyodide):
    state = "x=0,1,2&y=1,3,4&hide=samples"
    drawn = run_in_pyodide(
        "from blr_app.exports.pictures import pictures\n"
        "from blr_app.state import State\n"
        "from blr_app.state.transition import arrive\n"
        f"print(pictures(arrive(State.parse({state!r}), None), ['data'])[0].svg())"
    )
    assert drawn.strip() == of(state)["data"].svg()
