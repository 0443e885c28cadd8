"""The states that Share composes, and links made to do harm."""

import re
from urllib.parse import quote

import numpy as np
import pytest
from numpy.testing import assert_allclose

from blr_app.state.names import FOLDS, TABS, VIEWS
from tests.app.driver import RefusedError, elements
from tests.app.uploads import SMALL, A, Y, text_of

MAIN = ["n", "prior_sd", "noise_sd"]


def share(app, views=("data",), controls=MAIN, whole=True, rows=False):
    return app.ask("share", views=views, controls=controls, whole=whole, rows=rows)["value"]


def test_a_link_is_short_and_ends_in_its_version(app):
    assert share(app)["link"] == "v=1"
    app.ask("replace", state="v=1&n=2&tab=ridge&unfold=prior")
    found = share(app, controls=[])
    assert found["link"] == found["file"] == "n=2&tab=ridge&unfold=prior&v=1"
    assert found["embed"] == "n=2&views=data&controls=&v=1"
    assert share(app, ["ridge"], whole=False)["link"] == "n=2&tab=ridge&views=ridge&v=1"


@pytest.mark.parametrize("state", ["", "scenario=penguins", "x=&y=&prior_sd=flat"])
def test_every_choice_on_offer_can_be_shown(app, state):
    app.ask("replace", state=state)
    before, offer = app.results(), app.ask("share_choices")["value"]
    views = [name for name, _, _ in offer["views"]]
    controls = [name for name, _, _ in offer["controls"] + offer["others"]]
    app.ask("replace", state=share(app, views, controls)["embed"])
    after = app.results()  # For the Degree slider, a line has become a polynomial of degree 1.
    assert after | {"formula": re.sub(r"poly\((\w+), 1\)", r"\1", after["formula"])} == before
    assert app.state.views == tuple(VIEWS)


def test_an_exercise_is_shared_unanswered(app):
    app.ask("replace", state="n=2&views=exercise&answer=0.123&earlier=design:0.123&worked=1")
    for whole in (True, False):
        found = share(app, ["exercise"], whole=whole)
        assert not any("0.123" in str(text) or "worked" in str(text) for text in found.values())


def test_the_settings_of_a_basis_that_are_on_offer_all_change_the_fit(app):
    def offered():
        offer = app.ask("share_choices")["value"]
        return {name for name, _, _ in offer["controls"] + offer["others"]} & settings

    settings, line = {"degree", "count", "width", "period"}, app.results()["mean"]
    assert offered() == {"degree"}
    app.ask("replace", state=share(app, controls=["degree"])["embed"])
    assert_allclose(app.results()["mean"], line)
    app.ask("slide", key="degree", value=3)
    assert len(app.results()["mean"]) == 4
    app.ask("replace", state="basis=gaussian")
    assert offered() == {"count", "width"}
    app.ask("replace", state="formula=y~x")
    assert offered() == set()


def test_rows_go_into_a_link_only_when_asked_for(app):
    app.load(SMALL)
    assert not any("13.5" in str(text) for text in share(app).values())
    app.ask("replace", state=share(app, rows=True)["link"])
    assert app.state.file is None
    assert len(app.state.columns) == 1
    assert_allclose(app.results()["mean"], np.polyfit(A, Y, 1)[::-1])


def test_a_table_too_large_for_a_link_is_left_to_the_file(app):
    app.load(text_of(x=np.arange(10_001) % 7, y=np.arange(10_001) % 11))
    found = share(app, rows=True)
    assert "too large for a link" in found["obstacle"]
    assert found["link"] == found["file"] == f"{app.state.text}&v=1"


def test_markup_in_a_link_stays_text_in_every_view(app):
    mark = quote("\"'><u onclick=mark>{{ 6*7 }}</u>", safe="")
    state = f"x=0,1,2&x2=1,0,3&y=1,3,4&target={mark}&inputs=a{mark},b{mark}&answer={mark}&at=9,9"
    layouts = [f"tab={tab}&unfold={','.join(FOLDS)}" for tab in TABS]
    for layout in (*layouts, f"views={','.join(VIEWS)}&controls=target,inputs,at,pair,effect"):
        app.ask("replace", state=f"{state}&{layout}")
        app.finish()
        assert "{{ 6*7 }}" in app.html()
        assert not [tag for tag, given in elements(app.html()) if tag == "u" or "onclick" in given]


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ("data=https://example.invalid/a.csv", "inside this site"),
        ("data=//example.invalid/a.csv", "inside this site"),
        ("data=%5C%5Cexample.invalid/a.csv", "inside this site"),
        ("data=a/%252e%252e/%252e%252e/a.csv", "inside this site"),
        ("data=../a.csv", "inside this site"),
        ("data=javascript:1", "inside this site"),
        ("views=../worker", "views needs"),
        ("prior_sd=9**9**9", "prior_sd needs"),
        ("degree=1000000", "degree needs"),
        ("repeats=1e9", "repeats needs"),
        ("draws=1e9", "draws needs"),
        ("n=1000000000", "the data have 100 rows"),
        ("x=1&x2=1&x3=1&y=1&basis=fourier&count=50", "the limit is 250"),
        pytest.param("x=" + "1," * 10_000 + "1&y=1", "x needs", id="too many points"),
        pytest.param("target=" + "a" * 2_000_000, "over the limit", id="too long"),
    ],
)
def test_a_link_that_reaches_out_or_asks_too_much_is_refused(app, link, message):
    with pytest.raises(RefusedError, match=message):
        app.ask("replace", state=link)
