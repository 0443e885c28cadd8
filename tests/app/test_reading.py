"""The reader's questions on the page, the preview of a draft, and what passes through an export."""

import datetime

import numpy as np
import pytest
from numpy.testing import assert_allclose

from blr_app.state.names import FOLDS, TABS
from tests.app.driver import RefusedError, elements
from tests.app.uploads import SMALL, A, B, Y, text_of
from tests.tables.test_files import xlsx

LOW = [f"<{3}" if y < 3 else y for y in Y]


def preview(app, content, state="", action="preview", **change):
    request = {"change": change} if change else {}
    return app.ask(action, content, name="t.csv", state=state, **request)["value"]


@pytest.mark.parametrize(("label", "low"), [("Use the limit", 3), ("Use half the limit", 1.5)])
def test_values_at_a_limit_hold_the_fit_and_each_answer_shows_its_effect(app, label, low):
    found = app.load(text_of(a=A, y=LOW), unfold=list(FOLDS))
    assert found["mean"] is None and '"y" has values beyond a detection limit' in app.notes()
    for tab in TABS:
        app.set(tab=tab)
        app.finish()
    with pytest.raises(RefusedError, match="detection limit"):
        app.export("weights")
    slope = np.polyfit(A, np.where(Y < 3, low, Y), 1)[0]
    assert f"a: {slope:.3g} (" in app.html()
    assert f"a: {np.polyfit(A[2:], Y[2:], 1)[0]:.3g} (" in app.html()
    app.set(**dict(app.figure.analysis.trouble.answers)[label])
    assert_allclose(app.results()["mean"][1], slope)
    app.ask("undo")
    assert app.results()["mean"] is None


def test_a_held_column_that_is_not_in_use_holds_nothing(app):
    found = app.load(text_of(a=A, low=LOW, y=Y))
    assert_allclose(found["mean"], np.polyfit(A, Y, 1)[::-1])
    assert app.set(inputs=["a", "low"]) and app.results()["mean"] is None


def test_a_first_row_that_may_be_data_stays_out_of_the_link(app):
    found = app.load("Ann,York,refused,52\nBo,Leeds,34,61\nCy,York,41,70\nDi,Hull,29,55\n")
    assert found["mean"] is None and "Which row" in app.notes()
    assert "refused" not in app.state.text and "52" not in app.state.text.replace(
        app.state.file, ""
    )


def test_a_released_link_tells_which_row_holds_its_names(app):
    app.files["t.csv"] = text_of(**{"dose": A, "1": B, "2": Y}).encode()
    app.ask("replace", state="data=t.csv&target=2&inputs=dose")
    assert_allclose(app.results()["mean"], np.polyfit(A, Y, 1)[::-1])


def test_long_rows_are_turned_on_request(app):
    text = "\n".join(",".join(map(str, row)) for row in (["a", *A], ["y", *Y]))
    assert app.load(text)["mean"] is None
    app.set(**app.figure.analysis.trouble.answers[0][1])
    assert_allclose(app.results()["mean"], np.polyfit(A, Y, 1)[::-1])


@pytest.mark.parametrize(
    ("columns", "target", "chosen"),
    [
        ({"StudentID": [7, 3, 9, 1, 4, 8, 2, 6], "hours": A, "score": Y}, "score", "hours"),
        ({"h": A, "w": Y, "id": range(11, 19)}, "w", "h"),
        ({"x": A, "y": Y, "sigma_y": B / 10}, "y", "x"),
        ({"x": A, "dx": B, "y": Y, "y_err": B}, "y", "x"),
        ({"x": A, "y": Y, "year": [2020] * 8}, "y", "x"),
        ({"strain": A, "sigma": Y}, "sigma", "strain"),
        ({"acid": B, "grid": range(8)}, "grid", "acid"),
    ],
)
def test_identifiers_error_bars_and_constants_are_not_the_default_columns(
    app, columns, target, chosen
):
    app.load(text_of(**columns))
    assert (app.state.target, app.state.inputs) == (target, (chosen,))


def test_numbers_become_groups_and_numbers_again(app):
    before = app.load(text_of(dose=[1, 2, 4, 1, 2, 4, 1, 2], y=Y))
    app.ask("set_format", column="dose", value="text")
    assert len(app.results()["terms"]) == 3
    app.ask("set_format", column="dose", value="point")
    assert app.results()["mean"] == before["mean"]


@pytest.mark.parametrize("typed", ["2022-07-01", "1/7/2022", "1 July 2022"])
def test_a_date_is_typed_and_shown_as_a_date(app, typed):
    app.load(text_of(day=[f"{13 + n}/0{n + 1}/2022" for n in range(8)], y=Y), tab="predict")
    app.ask("type", key="at", index="0", value=typed)
    days = (datetime.date(2022, 7, 1) - datetime.date(2022, 1, 1)).days
    assert app.state.at == pytest.approx((2022 + days / 365,), abs=1e-9)
    assert "2022-07-01" in [each.get("value") for _, each in elements(app.html())]
    with pytest.raises(RefusedError, match="like 2022-07-01"):
        app.ask("type", key="at", index="0", value="soon")
    assert app.ask("type", key="at", index="0", value="2022.5") and app.state.at == (2022.5,)


def test_a_time_is_typed_in_the_unit_of_its_column(app):
    app.load(text_of(took=["58:00", "59:30", "1:01:00", "1:04:10", "1:09:00"], y=Y[:5]))
    app.ask("type", key="at", index="0", value="1:02:30")
    assert app.state.at == (62.5,) and '"took" is counted in minutes' in app.notes()


@pytest.mark.parametrize(("name", "encoding"), [("rychlosť", "cp1250"), ("気温、朝", "cp932")])
def test_a_file_that_cannot_be_read_gets_a_preview_in_which_it_can(app, name, encoding):
    content = f"{name};y\n1;2\n2;5\n3;6\n".encode(encoding)
    draft = preview(app, content)
    assert (draft["offer"], draft["ready"]) == ("now", False) and name in draft["html"]
    draft = preview(app, content, draft["state"], key="encoding", value=encoding)
    assert (draft["state"], draft["ready"]) == (f"encoding={encoding}", True)
    assert name in draft["html"]


@pytest.mark.parametrize(
    ("content", "offer"),
    [
        (b"We met 3 times.\nSee page 2 of it.", "later"),
        (b"%PDF-1.7", "never"),
        (xlsx({"One": []}), "now"),
    ],
)
def test_the_preview_is_offered_only_where_it_may_help(app, content, offer):
    assert preview(app, content)["offer"] == offer


def test_a_second_workbook_has_its_sheet_chosen(app):
    line = app.load(SMALL, inputs=["a"])["mean"]
    book = xlsx({"May": [["a"], [1], [2]], "June": [["a"], [10], [20]]})
    with pytest.raises(RefusedError, match="several sheets"):
        app.export("new_predictions", book)
    assert preview(app, book, action="preview_second")["offer"] == "now"
    draft = preview(app, book, action="preview_second", key="sheet", value="June")
    (text,) = app.export("new_predictions", book, reading=draft["state"]).values()
    assert_allclose(float(text.splitlines()[2].split(",")[2]), line[0] + 20 * line[1])


OWN = {
    "id": ["0007", "12345678901234567890", "0009"] * 2,
    "month": ["202401", "202402", "202403", "202404", "NA", "202406"],
    "batch": ["12", "12A", "B14", "-5", "1.50", ""],
    "note": ["09:30", "10:15", "Male", "male", "<5", "2 ± 1"],
}


def test_columns_that_only_pass_through_come_out_as_they_went_in(app):
    table = text_of(**OWN, a=[1, 2, 3, 4, 5, 7], y=Y[:6])
    app.load(table, target="y", inputs=["a"])
    for rows in (app.rows("predictions"), app.rows("new_predictions", table.encode())):
        assert {name: [row[name] for row in rows] for name in OWN} == OWN
        assert rows[0]["note (2)"] == ""
    assert [row["a"] for row in rows] == [*"123457"]


def test_a_second_table_may_be_a_list_of_groups_in_other_capitals(app):
    app.load(text_of(kind=["oak", "elm"] * 4, y=Y))
    rows = app.rows("new_predictions", b"kind\nOak\nelm\n")
    assert_allclose([float(row["predicted y"]) for row in rows], [Y[::2].mean(), Y[1::2].mean()])


def test_cells_with_error_bars_weight_the_fit_of_their_own_column(app):
    cells = [f"{y} ± {b / 10}" for y, b in zip(Y, B, strict=True)]
    found = app.load(text_of(a=A, other=B, y=cells))
    mean, cov = np.polyfit(A, Y, 1, w=10 / B, cov="unscaled")
    assert_allclose(found["mean"], mean[::-1])
    assert_allclose(found["cov"][1][1], cov[0, 0])
    app.set(target="other")
    assert_allclose(app.results()["mean"], np.polyfit(A, B, 1)[::-1])


@pytest.mark.parametrize("what", ["weights", "predictions", "script"])
def test_a_guess_is_not_exported(app, what):
    app.load(text_of(a=A, y=LOW))
    with pytest.raises(RefusedError, match="detection limit"):
        app.export(what)
    with pytest.raises(RefusedError, match="detection limit"):
        app.ask("as_points")


def test_an_answers_effect_shows_although_another_column_is_held_in_the_same_rows(app):
    app.load(text_of(a=["<2", *A[1:]], y=["<3", *Y[1:]]))
    assert f"a: {np.polyfit([1, *A[1:]], [3, *Y[1:]], 1)[0]:.3g} (" in app.html()


def test_the_columns_view_names_the_chosen_reference(app):
    app.load(text_of(kind="ppqqrr", y=[1, 2, 4, 5, 7, 9]), formula='y ~ C(kind, "q")')
    app.set(tab="columns")
    assert "against q" in app.html() and "against p" not in app.html()


def test_an_answers_effect_is_that_of_its_own_column_and_not_of_one_named_like_it(app):
    table = text_of(age_gap=B, age=["<1", *A[1:]], y=Y)
    app.load(table, formula="y ~ age_gap + age")
    slope = np.linalg.lstsq(np.column_stack([np.ones(7), B[1:], A[1:]]), Y[1:])[0][2]
    assert f"age: {slope:.3g}" in app.html() and "age_gap: " not in app.html()
