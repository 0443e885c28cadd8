"""Tables that come from Python keep their digits and their types, wherever they go."""

import datetime

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose, assert_array_equal

import blr_app
from blr_app.data.packed import START, unpack
from blr_site.component.frames import as_file
from blr_tables.errors import TableError
from tests.app.uploads import PENGUINS, Uploader
from tests.component.views import View

RANDOM = np.random.default_rng(1)
FRAME = pd.DataFrame(
    {
        "x": RANDOM.normal(size=12),
        "code": ["01", "1", "NA"] * 4,
        "dose": pd.Categorical(["low", "high"] * 6, ["low", "high"]),
        "day": pd.date_range("2020-01-01", periods=12, freq="YS"),
        "count": pd.array([None, *[1, 2] * 5, 1], "Int64"),
        "y": RANDOM.normal(size=12),
    }
)


def test_a_formula_with_where_gives_the_classical_fit():
    penguins, formula = pd.read_csv(PENGUINS), "body_mass_g ~ flipper_length_mm * species"
    fit = blr_app.explore(penguins, formula, where="year > 2007").fit
    classical = smf.ols(formula, penguins.query("year > 2007")).fit()
    assert fit.n == classical.nobs
    assert_allclose(np.sort(fit.weights.mean), np.sort(classical.params))
    assert_allclose(np.sort(fit.weights.interval(0.95)[0]), np.sort(classical.conf_int()[0]))


def test_columns_keep_every_digit_and_their_types():
    table = unpack(as_file(FRAME), {})
    assert [c.kind for c in table.columns] == ["number", "text", "text", "date", "number", "number"]
    assert_array_equal(table.column("x").values, FRAME.x)
    assert table.column("code").levels == ("01", "1", "NA")
    assert table.column("dose").levels == ("low", "high")
    assert_array_equal(table.column("day").values, np.arange(2020, 2032))
    assert table.column("count").samples == ("", "1", "2")
    assert unpack(as_file({"d": [None, datetime.date(2020, 1, 1)]}), {}).columns[0].kind == "date"


def test_numbers_can_be_read_as_groups_and_in_no_other_way():
    count = unpack(as_file(FRAME), {"count": "text"}).column("count")
    assert count.levels == ("1", "2")
    assert_array_equal(count.values[:3], [np.nan, 0, 1])
    with pytest.raises(TableError, match="Convert it in Python"):
        unpack(as_file(FRAME), {"x": "dmy"})


def test_the_callers_data_are_copied_and_left_writable():
    x, y = np.array([1.0, 2, 3, 4]), np.array([2.0, 4, 6.5, 8])
    explorer, line = blr_app.explore({"x": x, "y": y}), np.polyfit(x, y, 1)[::-1]
    y[:] = 0
    explorer.set(level=0.9)
    assert_allclose(explorer.fit.weights.mean, line, atol=1e-12)


def test_a_state_from_an_earlier_run_applies_to_new_rows():
    state = blr_app.explore(FRAME, "y ~ x").state
    fit = blr_app.explore(FRAME[:9], state=state).fit
    assert_allclose(fit.weights.mean, np.polyfit(FRAME.x[:9], FRAME.y[:9], 1)[::-1])


def test_saved_work_opens_on_the_site_with_the_same_numbers():
    explorer = blr_app.explore(FRAME, "y ~ x + code + dose")
    view = View(explorer)
    table = view.table(explorer.state.partition("file=")[2].partition("&")[0].replace("%3A", ":"))
    head = view.call("export", what="work", size=len(table))["value"]["text"]
    results = Uploader().load(head.encode() + table, "data.blr")
    assert results == view.call("results")["value"]


@pytest.mark.parametrize("odd", [[1, "a", 2], [[1], [2], [3]], [1, np.inf, 2], np.ones(3, complex)])
def test_a_column_that_cannot_be_fitted_is_named_and_spoils_no_other(odd):
    with pytest.warns(UserWarning, match='"odd" is left out'):
        explorer = blr_app.explore({"x": [0, 1, 2], "odd": odd, "y": [1, 3, 4]})
    assert_allclose(explorer.fit.weights.mean, [7 / 6, 1.5])


@pytest.mark.parametrize(
    ("data", "formula", "message"),
    [
        ("table.csv", None, "must be a dict of columns"),
        ({"x": [1, 2], "y": [1]}, None, '"x" has 2 values and "y" has 1'),
        (FRAME[:0], None, "no rows"),
        (FRAME, "y ~ does", "dose"),
    ],
)
def test_a_mistake_is_raised_at_once(data, formula, message):
    with pytest.raises(ValueError, match=message):
        blr_app.explore(data, formula)


@pytest.mark.parametrize(
    "rest",
    [
        b"",
        b"[]\n",
        b'[["x", "number", []]]\n123',
        b'[["x", "text", ["a"]]]\n' + np.array([1.0]).tobytes(),
        b'[["x", "date", []]]\n' + np.array([1e300]).tobytes(),
        b'[[1, "number", []]]\n' + np.array([1.0]).tobytes(),
        b"[" * 100_000 + b"\n",
    ],
    ids=lambda rest: repr(rest[:20]),
)
def test_a_damaged_file_is_refused(rest):
    with pytest.raises(TableError, match="cut short or changed"):
        unpack(START + rest, {})
