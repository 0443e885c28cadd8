"""No state that the controls can reach gives an exception, a NaN or a blank plot."""

import shutil
from pathlib import Path

import pytest

from blr_app.data.scenarios import SCENARIOS
from blr_app.state.names import FOLDS, TABS
from tests.app.driver import Driver
from tests.app.walk import assert_sound, walk


@pytest.mark.parametrize("seed", range(4))
def test_a_random_walk(seed):
    walk(seed, 120)


def test_a_walk_in_pyodide_needs_no_module_that_was_pruned(run_in_pyodide, tmp_path):
    (tmp_path / "tests" / "app").mkdir(parents=True)
    for name in ("driver.py", "walk.py"):
        shutil.copy(Path(__file__).with_name(name), tmp_path / "tests" / "app")
    script = "import sys; sys.path.append('/work'); from tests.app.walk import walk\n"
    assert run_in_pyodide(f"{script}walk(10, 150); print(sys.platform)").strip() == "emscripten"


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_every_view_of_a_scenario_is_sound(scenario):
    driver = Driver(f"scenario={scenario}&unfold={','.join(FOLDS)}")
    assert driver.results()["mean"] is not None
    for tab in TABS:
        driver.set(tab=tab)
        driver.finish()
        assert_sound(driver)
