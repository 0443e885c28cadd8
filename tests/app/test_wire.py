"""Our shortcuts through Bokeh and Panel give what their long ways would."""

import gc
import json
import weakref

import pytest
from bokeh.core.serialization import Serializer

from blr_app.runtime import worker
from tests.app.driver import Driver


def by_id(encoded, found):
    """Gather each model's attributes, with references in place of the models inside them."""
    if isinstance(encoded, list):
        return [by_id(item, found) for item in encoded]
    if not isinstance(encoded, dict):
        return encoded
    flat = {key: by_id(value, found) for key, value in encoded.items()}
    if flat.get("type") != "object":
        return flat
    found[flat["id"]] = flat.get("attributes", {})
    return {"id": flat["id"]}


@pytest.mark.parametrize("state", ["", "scenario=penguins&tab=predict&draws=9"])
def test_models_are_sent_as_bokeh_would_send_them_but_for_default_parts(state):
    sent = json.loads(worker.handle(json.dumps({"figure": 7, "action": "open", "state": state})))
    ours, bokehs = {}, {}
    by_id(sent["document"]["roots"], ours)
    by_id(
        json.loads(json.dumps(Serializer(deferred=False).encode(worker._open[7][1]._root))), bokehs
    )
    parts = {"data", "selected", "selection_policy", "view", "formatter", "major_label_policy"}
    parts |= {"toolbar", "x_scale", "y_scale", "minor_ticks"}
    assert len(ours) > 80
    for name, attributes in ours.items():
        defaults = parts - attributes.keys()
        assert attributes == {k: v for k, v in bokehs[name].items() if k not in defaults}


def test_a_patch_holds_only_what_changed():
    driver = Driver()
    patch = driver.ask("set", changes={"prior_sd": 0.3})["patch"]
    sources = {
        (name, mark.name): mark.data_source.id
        for name, plot in driver.plots().items()
        for mark in plot.renderers
    }
    assert sources["prior", "contours"] in patch["columns"]
    assert sources["likelihood", "contours"] not in patch["columns"]
    assert sources["data", "points"] not in patch["columns"]


def test_one_point_dragged_among_thousands_is_sent_alone_until_its_release():
    driver = Driver("scenario=mauna_loa")
    where = {"index": 3, "x": 1960, "x_span": [1956, 2008], "y_span": [305, 390], "gesture": 1}
    driver.ask("move_point", y=350, **where)
    patch = driver.ask("move_point", y=360, **where)["patch"]
    (crowd,) = (m for m in driver.plots()["data"].renderers if m.name == "points")
    assert crowd.data_source.id not in patch["columns"]
    assert driver.drawn("data", "moving points")["y"].tolist() == [360]
    driver.ask("release")
    assert driver.drawn("data", "points")["y"][3] == 360
    assert "moving points" not in [m.name for m in driver.plots()["data"].renderers if m.visible]


def test_a_closed_figure_is_freed():
    driver = Driver("tab=weights")
    plot = weakref.ref(driver.plots()["weights"])
    driver.ask("close")
    gc.collect()
    assert plot() is None


def test_a_patch_leaves_out_a_column_that_is_as_it_was():
    driver = Driver()
    (band,) = (m for m in driver.plots()["data"].renderers if m.name == "curve_band")
    patch = driver.ask("set", changes={"prior_sd": 0.3})["patch"]
    assert set(patch["columns"][band.data_source.id]) == {"y1", "y2"}
