"""A link that was handed out gives the same data and numbers in every release.

If one of these fails, mend the app: the stored values are a promise, and never change.
"""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from blr_app.data.scenarios import SCENARIOS
from tests.app.stored_links import STORE, fingerprint

LINKS = json.loads(STORE.read_text())


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_each_scenario_has_a_stored_link(scenario):
    assert f"scenario={scenario}&v=1" in LINKS, "Add its case to tests/app/stored_links.py."


@pytest.mark.parametrize("link", LINKS)
def test_a_stored_link_gives_its_data_and_numbers(app, link):
    stored = LINKS[link]
    app.ask("replace", state=link)
    found, analysis = app.results(), app.figure.analysis
    assert found["n"] == stored["n"]
    assert fingerprint(np.column_stack([analysis.x, analysis.y])) == stored["rows"]
    if within := stored.get("within"):
        assert (np.abs(np.subtract(found["mean"], stored["mean"])) / stored["sd"] < within).all()
        assert_allclose(np.sqrt(np.diag(found["cov"])), stored["sd"], rtol=within)
        return
    assert_allclose(found["mean"], stored["mean"], rtol=1e-7, atol=1e-12)
    assert_allclose(np.sqrt(np.diag(found["cov"])), stored["sd"], rtol=1e-7)
    for name in ("noise_sd", "log_evidence"):
        assert found[name] == (stored[name] and pytest.approx(stored[name], rel=1e-8))
