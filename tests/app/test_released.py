"""Links and saved work from release 0.1.0 give the results that they gave there.

The files in released/ were written by that release, from made-up data. They never change.
"""

import json
from pathlib import Path

import pytest

RELEASED = Path(__file__).with_name("released")
RESULTS = json.loads((RELEASED / "results.json").read_text("utf-8"))


def assert_holds(found, stored, place="results"):
    """Results may gain entries, and keep every one that they had."""
    if isinstance(stored, dict):
        for key, value in stored.items():
            assert_holds(found[key], value, f"{place}.{key}")
    elif isinstance(stored, list):
        assert len(found) == len(stored), place
        for each, value in zip(found, stored, strict=True):
            assert_holds(each, value, place)
    elif isinstance(stored, float):
        assert found == pytest.approx(stored, rel=1e-6, abs=1e-9), place
    else:
        assert found == stored, place


@pytest.mark.parametrize("link", RESULTS)
def test_a_released_link_keeps_its_results(app, link):
    app.files["flats.csv"] = (RELEASED / "flats.csv").read_bytes()
    app.ask("replace", state=link)
    stored = RESULTS[link]
    if link == "scenario=penguins":  # The default case is now one that could occur in its species.
        stored = {key: value for key, value in stored.items() if key != "prediction"}
    assert_holds(app.results(), stored)


def test_released_saved_work_keeps_its_results(app):
    found = app.load((RELEASED / "flats.blr").read_bytes(), "flats.blr")
    assert_holds(found, json.loads((RELEASED / "flats.json").read_text("utf-8")))
