"""A component's state, between Python and its views."""

import io
import re
import subprocess
import sys

import numpy as np
import panel as pn
import pytest
from numpy.testing import assert_allclose

import blr_app
from blr_site.build.manual import ROOT
from tests.component.views import View
from tests.textbook import Posterior, powers

X, Y = np.array([0.0, 1, 2]), np.array([1.0, 3, 4])
POINTS = "x=0,1,2&y=1,3,4&prior_sd=2&noise_sd=0.5"
SECRET = b"dose,secret\n1,2.5\n2,3.5\n3,7\n4,8.25\n"


def mean(prior_sd):
    return Posterior.isotropic(powers(X), Y, prior_sd, 0.5).mean


def test_a_change_in_the_page_reaches_state_its_watchers_and_fit():
    explorer, seen = blr_app.explore(state=POINTS), []
    explorer.param.watch(lambda event: seen.append(explorer.fit.weights.mean), "state")
    assert_allclose(explorer.fit.weights.mean, mean(2))
    view = View(explorer)
    view.call("slide", key="prior_sd", value="-1", log="", gesture=1)
    view.call("release")
    assert "prior_sd=0.1&" in explorer.state
    assert_allclose(seen, [mean(0.1)])
    assert view.nudges == 0


def test_changes_in_python_reach_every_view_as_one_step_that_can_be_undone():
    explorer = blr_app.explore(state=POINTS)
    views = View(explorer), View(explorer)
    explorer.set(prior_sd=np.float64(3))
    explorer.state = POINTS.replace("prior_sd=2", "prior_sd=0.25")
    assert_allclose(explorer.fit.weights.mean, mean(0.25))
    for view in views:
        assert view.nudges == 1
        view.call("follow")
        assert_allclose(view.call("results")["value"]["mean"], mean(0.25))
    views[0].call("undo")
    assert_allclose(explorer.fit.weights.mean, mean(2))
    assert views[1].call("follow")["state"] == explorer.state


def test_what_a_view_sent_before_it_heard_of_a_change_does_not_undo_that_change():
    explorer = blr_app.explore(state=POINTS)
    view = View(explorer)
    explorer.set(prior_sd=3)
    view.call("work")
    view.call("open", state=POINTS)
    assert_allclose(explorer.fit.weights.mean, mean(3))
    assert_allclose(view.call("results")["value"]["mean"], mean(3))


def test_the_preview_in_share_is_not_the_state():
    explorer = blr_app.explore(state=POINTS)
    before = explorer.state
    assert "document" in View(explorer).call("open", figure=2, aside=True, state="views=data")
    assert explorer.state == before


def test_a_bad_state_raises_and_changes_nothing():
    explorer, seen = blr_app.explore(state=POINTS), []
    before = explorer.state
    explorer.param.watch(seen.append, "state")
    with pytest.raises(ValueError, match="Did you mean prior_sd"):
        explorer.state = "prior_ds=1"
    with pytest.raises(ValueError, match="-1"):
        explorer.set(noise_sd=-1)
    assert (explorer.state, seen) == (before, [])
    assert_allclose(explorer.fit.weights.mean, mean(2))


def test_there_is_no_fit_where_the_figure_has_none():
    assert blr_app.explore(state="n=1&prior_sd=flat").fit is None


def test_no_state_or_message_reads_a_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (path := tmp_path / "secret.csv").write_bytes(SECRET)
    explorer = blr_app.explore()
    view = View(explorer)
    for state in ("data=secret.csv", f"data={path}", f"file={path}:0123abcd", "data=penguins.csv"):
        with pytest.raises(ValueError, match=r"data n|needs the file"):
            explorer.state = state
        assert "error" in view.call("replace", state=state)
    assert view.table(str(path)) == b""
    monkeypatch.setattr("blr_site.component.link.built_site", lambda: {"component.js": b"script"})
    assert list(view.ask("site", name=str(path), start=0)) == ["failure", "link", "id"]
    assert explorer.state == ""


def test_one_component_cannot_name_the_table_of_another():
    mine, other = blr_app.explore(), View(blr_app.explore())
    source = View(mine).upload(SECRET)
    assert_allclose(mine.fit.weights.mean, np.polyfit([1, 2, 3, 4], [2.5, 3.5, 7, 8.25], 1)[::-1])
    assert "needs the file" in other.call("replace", state=mine.state)["error"]
    assert other.table(source) == b""


def test_an_opened_file_serves_python_and_other_views_until_it_is_forgotten():
    explorer = blr_app.explore()
    view = View(explorer)
    source = view.upload(SECRET)
    explorer.set(n=3)
    assert View(explorer).call("results")["value"]["n"] == 3
    view.call("follow")
    view.call("open", state="")
    assert (explorer.state, view.table(source)) == ("", b"")


def test_a_removed_component_lets_go_of_its_figures():
    before = set(pn.state._views)
    explorer = blr_app.explore()
    view = View(explorer)
    explorer._cleanup(view.model)
    assert set(pn.state._views) - before == {view.model.id}


def test_a_layout_with_a_component_saves_with_its_picture():
    file = io.StringIO()
    pn.Column("# Three points", blr_app.explore(state=f"{POINTS}&views=data")).save(file)
    assert file.getvalue().count("data:image/svg+xml;base64,PHN2Zy") == 1


def test_the_app_imports_none_of_the_component():
    code = "import sys, blr_app.runtime.worker; print([m for m in sys.modules if 'blr_site' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_the_panel_app_in_the_docs_follows_its_figure():
    page = (ROOT / "docs" / "notebooks.md").read_text("utf-8")
    exec(re.search(r"(?s)```python\n(.*?)```", page)[1], app := {})
    app["explorer"].set(x=[0, 1, 2], y=[1, 4, 7], prior_sd="flat")
    assert app["slope"]() == "Slope: 3.00"
