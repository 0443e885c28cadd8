"""A user's table, from its bytes to the fit: defaults, columns, and what keeps it safe."""

import gc
import io
import weakref
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

from blr_app.data.store import table_of
from blr_app.state.names import FOLDS, TABS
from tests.app.driver import RefusedError, elements
from tests.app.uploads import PENGUINS, SMALL, A, B, Uploader, Y, text_of

NORRIS = Path(__file__).parents[1] / "core" / "data" / "Norris.dat"


def test_the_defaults_give_nists_certified_values_for_norris(app):
    y, x = np.loadtxt(NORRIS, skiprows=60).T
    found = app.load(text_of(x=x, y=y))
    slope, error = 1.00211681802045, 0.429796848199937e-03
    assert_allclose(found["mean"], [-0.262323073774029, slope], rtol=1e-10)
    assert_allclose(found["noise_sd"], 0.884796396144373, rtol=1e-10)
    assert_allclose(found["intervals"][1], stats.t.interval(0.95, 34, slope, error), rtol=1e-11)
    assert "prior" not in app.state.text and "noise" not in app.state.text


@pytest.mark.parametrize(
    ("formula", "logs"),
    [
        ("body_mass_g ~ flipper_length_mm + species", []),
        ("np.log(body_mass_g) ~ np.log(flipper_length_mm) + species", ["flipper_length_mm"]),
    ],
)
def test_penguins_match_statsmodels(app, formula, logs):
    found = app.load(
        PENGUINS.read_bytes(),
        target="body_mass_g",
        inputs=["species", "flipper_length_mm"],
        logs=logs and [*logs, "body_mass_g"],
        at=[2, 210],
    )
    fit = smf.ols(formula, pd.read_csv(PENGUINS)).fit()
    assert_allclose(found["mean"], fit.params, rtol=1e-9)
    assert_allclose(found["intervals"], fit.conf_int(), rtol=1e-8)
    new = fit.get_prediction(pd.DataFrame({"species": ["Gentoo"], "flipper_length_mm": [210]}))
    ends = new.conf_int(obs=True)[0]
    assert_allclose(found["prediction"]["predictive_interval"], ends)
    assert found["terms"][1:3] == ["species: Chinstrap", "species: Gentoo"]
    if logs:
        assert_allclose(found["prediction"]["unlogged"]["predictive_interval"], np.exp(ends))
        assert f"median {np.exp(new.predicted_mean[0]):.0f}" in app.notes()


@pytest.mark.parametrize(
    ("columns", "chosen"),
    [
        ({"n": range(1, 9), "a": A, "b": B, "y": Y, "label": "pqpqpqpq"}, "a"),
        ({"id": [2, 3, 5, 8, 9, 11, 20, 21], "a": A, "y": Y}, "a"),
        ({"year": range(1990, 1998), "a": A, "y": Y}, "year"),
        ({"x": range(1, 9), "y": Y}, "x"),
        ({"same": [7] * 8, "a": A, "y": Y}, "a"),
        ({"id": range(8), "day": [f"2024-03-1{i}" for i in range(8)], "y": Y}, "day"),
        ({"name": "stuvwxyz", "group": "pqpqpqpq", "y": Y}, "group"),
    ],
)
def test_the_default_columns(app, columns, chosen):
    app.load(text_of(**columns))
    assert (app.state.target, app.state.inputs) == ("y", (chosen,))


@pytest.mark.parametrize("rows", [4, 8])
@pytest.mark.parametrize("inputs", [["a"], ["a", "twice"]])
def test_rescaling_a_column_changes_only_the_units(app, rows, inputs):
    def slopes(k, m):
        table = text_of(a=k * A[:rows], twice=2 * k * A[:rows], y=m * Y[:rows])
        return np.array(app.load(table, inputs=inputs)["intervals"][1:]) * k / m

    assert_allclose(slopes(1e-7, 3.7e9), slopes(1, 1), rtol=1e-7)


def test_a_link_to_data_gets_the_defaults_unless_it_gives_a_prior():
    app = Uploader("data=tables/small.csv", {"tables/small.csv": SMALL.encode()})
    assert_allclose(app.results()["mean"], np.polyfit(A, Y, 1)[::-1])
    app.ask("replace", state=app.state.text + "&prior_sd=2")
    assert (app.state.prior_sd, app.state.prior_auto) == ((2,), False)
    app.ask("replace", state="data=tables/small.csv")
    assert app.set(data=None) == ""
    app.ask("close")


def test_choosing_an_input_as_the_target_swaps_them(app):
    app.load(SMALL, target="a")
    assert app.state.inputs == ("y",)


def test_a_scenarios_noise_is_not_kept_for_a_logged_target(app):
    app.set(scenario="engel")
    app.set(logs=["foodexp"])
    assert app.results()["noise_sd"] < 1


def test_an_ambiguous_column_is_asked_about(app):
    app.load("x\ty\n1,250\t1\n2,500\t2\n3,125\t4\n4,750\t3\n5,500\t7\n")
    (question,) = app.figure.analysis.notes
    slopes = []
    for _, changes in question.answers:
        app.set(**changes)
        slopes.append(app.results()["mean"][1])
        assert not app.notes()
    slope = np.polyfit([1.25, 2.5, 3.125, 4.75, 5.5], [1, 2, 4, 3, 7], 1)[0]
    assert_allclose(sorted(slopes), [slope / 1000, slope])


def test_rows_without_a_logarithm_and_levels_without_rows_are_named(app):
    table = text_of(group="oppqqpqp", a=A, y=[0, *Y[1:]])
    found = app.load(table, inputs=["group", "a"], logs=["y"])
    assert (found["n"], found["terms"]) == (7, ["intercept", "group: q", "a"])
    assert 'Left out 1 row where "y" is zero or negative' in app.notes()
    assert 'No usable row has "o"' in app.notes()


def test_the_effect_of_one_input_is_drawn_with_the_other_held(app):
    near = A + B / 10
    y = 50 * (near - A) + Y / 10
    app.load(text_of(a=A, near=near, y=y), inputs=["a", "near"], at=[5, 6], lead="picture")
    fit = smf.ols("y ~ a + near", pd.DataFrame({"a": A, "near": near, "y": y})).fit()
    moved = y + fit.params["near"] * (6 - near)
    assert_allclose(app.drawn("data", "points")["y"], moved)
    assert_allclose(app.drawn("fitted", "fitted")["x"], fit.fittedvalues)
    up = app.plots()["data"].y_range
    assert up.start < moved.min() and moved.max() < up.end


def test_a_constant_input_is_named(app):
    app.load(text_of(a=A, same=[0.1] * 8, y=Y), inputs=["a", "same"])
    assert '"same" is 0.1 in every row' in app.notes()
    assert_allclose(app.results()["mean"][1], np.polyfit(A, Y, 1)[0], rtol=1e-4)


@pytest.mark.parametrize(
    ("at", "words"),
    [([5, 11], ""), ([20, 11], '"a" is 20, outside the 1.5 to 12'), ([2, 24], "combines")],
)
def test_extrapolation_is_flagged(app, at, words):
    app.load(text_of(a=A, b=2 * A + B / 4, y=Y), inputs=["a", "b"], at=at)
    assert words in app.notes()
    assert ("extrapolation" in app.notes()) == ("extrapolation" in app.html()) == bool(words)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"inputs": ["name"]}, "labels, not groups"),
        ({"target": "group"}, "is text"),
        ({"logs": ["group"]}, "no logarithm"),
        ({"inputs": ["y"]}, "both the target and an input"),
        ({"inputs": ["z"]}, 'no column "z"'),
        ({"inputs": ["minus"], "logs": ["minus"]}, "No row can be used"),
        ({"inputs": ["huge"]}, "other units"),
    ],
)
def test_columns_that_will_not_do_are_refused(app, changes, words):
    app.load(text_of(name="stuvwxyz", group="pqpqpqpq", a=A, minus=-A, huge=A * 1e200, y=Y))
    before = app.state
    with pytest.raises(RefusedError, match=words):
        app.set(**changes)
    assert app.state == before


def test_reading_a_file_another_way_keeps_the_columns_that_remain(app):
    app.load(text_of(a=A, code=[1, 2, 3, 1, 2, 3, 1, 2], y=Y), inputs=["code"], at=[7])
    app.ask("set_format", column="code", value="text")
    assert app.results()["terms"] == ["intercept", "code: 2", "code: 3"]
    app.ask("set_reading", key="header", value="2")
    assert app.results()["n"] == 7


def test_a_workbook_opens_at_a_sheet_with_data(app):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Read me", "first"])
    book.active.append(["about", "this"])
    for name, sign in (("Up", 1), ("Down", -1)):
        sheet = book.create_sheet(name)
        for row in [(f"a {name}", "y"), *zip(A, sign * Y, strict=True)]:
            sheet.append(row)
    book.save(saved)
    up = app.load(saved.getvalue(), "book.xlsx")
    assert 'sheet "Up"' in app.notes()
    app.ask("set_reading", key="sheet", value="Down")
    assert_allclose(app.results()["mean"], -np.array(up["mean"]))


@pytest.mark.parametrize("content", [b"", b"%PDF-1.4", b"PK\x03\x04junk", b"a,b\nx,y", b"v\n1\n2"])
def test_a_bad_file_leaves_the_work_as_it_was(app, content):
    before = app.load(SMALL), app.state
    with pytest.raises(RefusedError):
        app.load(content, "bad.csv")
    assert (app.results(), app.state) == before


def test_a_link_names_the_file_that_it_needs_and_holds_no_rows(app):
    app.load(text_of(a=A + 0.4321, y=Y), "wages.csv")
    link = app.state.text
    assert "321" not in link.replace(app.state.file, "")
    with pytest.raises(RefusedError, match="not edited here"):
        app.ask("type_cell", index="0", column="0", value="1")
    app.files.clear()
    app.load(SMALL, "wages.csv")
    with pytest.raises(RefusedError, match=r'needs the file "wages\.csv"'):
        app.ask("replace", state=link)


def test_a_replaced_table_is_freed_and_undo_brings_it_back(app):
    before = app.load(SMALL)
    for tab in TABS:
        app.set(tab=tab, unfold=list(FOLDS))
        app.finish()
    app.set(tab="none")
    held = [weakref.ref(table_of(app.state)), weakref.ref(app.figure.analysis.data)]
    app.set(scenario="sine")
    gc.collect()
    assert [ref() for ref in held] == [None, None]
    app.ask("undo")
    assert app.results() == before


def test_names_and_cells_stay_text_in_every_view(app):
    odd = "<img src=x onerror=alert(1)>'&=%"
    table = text_of(**{"kind": [odd, "b"] * 4, odd: A, odd + "y": Y})
    app.load(table, odd, inputs=[odd, "kind"], unfold=list(FOLDS))
    for tab in TABS:
        app.set(tab=tab)
        assert "img" not in {tag for tag, _ in elements(app.html())}
    app.ask("replace", state=app.state.text)
    assert app.results()["terms"][1] == odd


@pytest.mark.parametrize("a", [A * 1e-7, A * 1e9, A + 1e5])
def test_the_far_end_of_the_prior_slider_is_close_to_flat_in_any_units(app, a):
    app.load(text_of(a=a, y=Y), tab="surfaces")
    (slider,) = (each for _, each in elements(app.html()) if each.get("id") == "controls-prior_sd")
    app.ask("slide", key="prior_sd", value=float(slider["max"]) - 0.01, log="")
    assert app.results()["mean"] == pytest.approx(np.polyfit(a, Y, 1)[::-1], rel=1e-3)


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        (["a"], "a new y at a = 1 is about"),
        (["a", "b"], "a new y at a = 1 and b = 2 is about"),
        (["a", "b", "twice"], "a new y at a = 1, with 2 other inputs held, is about"),
    ],
)
def test_the_sentence_owns_up_to_the_inputs_that_are_held(app, inputs, words):
    app.load(SMALL, inputs=inputs, at=[1, 2, 3][: len(inputs)], basis="polynomial", degree=2)
    app.set(lead="picture")
    assert words in " ".join(app.html().split())


@pytest.mark.parametrize("own", [{}, {"noise_sd": 7}])
def test_the_guess_at_the_noise_follows_the_inputs_unless_it_is_the_users(app, own):
    app.load(SMALL, inputs=["b"])
    app.set(prior_sd=100, **own)
    app.set(inputs=["a"])
    residuals = Y - np.polyval(np.polyfit(A, Y, 1), A)
    wanted = own.get("noise_sd", np.sqrt(residuals @ residuals / 6))
    assert app.state.noise_sd == pytest.approx(wanted, rel=0.01)
