"""What is taken away gives the page's numbers, and holds the user's text as text."""

import re
import runpy

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from tests.app.driver import RefusedError
from tests.app.uploads import PENGUINS, SMALL, A, Y, text_of

MODEL = {"target": "body_mass_g", "inputs": ["flipper_length_mm", "species"]}


@pytest.fixture(scope="module")
def classical():
    return smf.ols("body_mass_g ~ flipper_length_mm + species", pd.read_csv(PENGUINS)).fit()


def assert_script_repeats_the_fit(app, folder, capsys):
    files = app.export("script")
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8", newline="")
    runpy.run_path(str(folder / next(iter(files))))
    lines, found = capsys.readouterr().out.splitlines(), app.results()
    *weights, new = (
        [float(number) for number in match.groups()]
        for line in lines
        if (match := re.search(r": (\S+) \((\S+), (\S+)\)$", line))
    )
    assert_allclose(weights, np.column_stack([found["mean"], found["intervals"]]), rtol=1e-7)
    assert_allclose(new[1:], found["prediction"]["predictive_interval"], rtol=1e-7)
    assert_allclose(float(lines[-2].split()[-1]), found["noise_sd"], rtol=1e-7)
    return lines


@pytest.mark.parametrize(
    "state",
    [
        "",
        "n=0",
        "scenario=sine&basis=gaussian,sigmoid&count=3",
        "scenario=cubic",
        "scenario=penguins",
        "scenario=mauna_loa",
        "scenario=engel&intercept=0&prior_sd=evidence&noise_sd=evidence&level=0.5",
        "prior_mean=1,2&prior_cov=2,1,1,3&noise=unknown&noise_dof=5",
    ],
)
def test_the_script_gives_the_pages_numbers(app, state, tmp_path, capsys):
    app.ask("replace", state=state)
    assert_script_repeats_the_fit(app, tmp_path, capsys)


def test_the_script_keeps_names_as_text(app, tmp_path, capsys):
    odd = "''');raise SystemExit#\\{x}$rows"
    table = text_of(**{odd: A, "kind": ["a", odd] * 4, "y": Y})
    app.load(table, f"{odd}.csv", inputs=[odd, "kind"], logs=["y"])
    assert assert_script_repeats_the_fit(app, tmp_path, capsys)[1].startswith(odd)


def test_many_rows_go_beside_the_script_and_come_in_pieces(app, tmp_path, capsys):
    x = np.arange(35_000) / 7
    app.load(text_of(x=x, y=x + np.sin(x)))
    assert_script_repeats_the_fit(app, tmp_path, capsys)
    assert (tmp_path / "table-fit.py").stat().st_size < 2000
    assert [float(row["x"]) for row in app.rows("predictions")] == x.tolist()


def test_weights_and_predictions_match_statsmodels(app, classical):
    app.load(PENGUINS.read_bytes(), **MODEL)
    weights = pd.DataFrame(app.rows("weights")).set_index("term").astype(float)
    assert_allclose(weights[["95% low", "95% high"]], classical.conf_int().iloc[[0, 3, 1, 2]])
    rows = pd.DataFrame(app.rows("predictions"))
    assert rows.note[3] == "no prediction: flipper_length_mm is empty or unreadable"
    ends = rows[rows.note == ""][["new observation 95% low", "new observation 95% high"]]
    assert_allclose(ends.astype(float), classical.get_prediction().conf_int(obs=True))


def test_a_second_table_is_matched_by_name_and_level(app, classical):
    app.load(PENGUINS.read_bytes(), **MODEL)
    second = (
        "tag;species;flipper_length_mm;seen\n"
        "=1+1;Gentoo;215,5;2024-02-29\nb;Gentoo;300;2023-12-31\nc;Emperor;200;\n"
    )
    rows = app.rows("new_predictions", second.encode())
    expected = classical.predict(
        pd.DataFrame({"species": "Gentoo", "flipper_length_mm": [215.5, 300]})
    )
    assert_allclose([float(row["predicted body_mass_g"]) for row in rows[:2]], expected)
    assert [row["note"] for row in rows[:2]] == ["", "extrapolation"]
    assert [row["seen"] for row in rows] == ["2024-02-29", "2023-12-31", ""]
    assert rows[2]["predicted body_mass_g"] == "" and "not seen" in rows[2]["note"]
    assert rows[0]["tag"] == "'=1+1"
    assert "Predicted 2 of 3 rows. Extrapolations: 1." in app.remark
    with pytest.raises(RefusedError, match='needs a column named "species"'):
        app.export("new_predictions", b"flipper_length_mm\n200\n")


def test_a_second_table_is_read_in_the_formats_and_units_of_the_first(app):
    app.load("x,y\n1.000 g,1\n2.000 g,2\n3.000 g,3\n4.000 g,4\n5.000 g,5\n", formats=["x:comma"])
    (row,) = app.rows("new_predictions", b"x,tag\n2.500 g,a\n")
    assert_allclose([float(row["x"]), float(row["predicted y"])], [2500, 2.5])
    with pytest.raises(RefusedError, match="fitted in g, and here is in kg"):
        app.export("new_predictions", b"x,tag\n2 kg,a\n3 kg,b\n")


@pytest.mark.parametrize("start", "=+-@")
def test_no_exported_text_starts_a_formula(app, start):
    name = f"{start}cmd|x"
    app.load(text_of(**{name: A, "kind": [name, "b"] * 4, "y": Y}), inputs=[name, "kind"])
    for what in ("weights", "predictions"):
        (text,) = app.export(what).values()
        assert f"\"'{name}" in text and f'"{name}' not in text


def saved_work(app, table):
    (head,) = app.export("work", size=len(table)).values()
    return head.encode() + table


def test_saved_work_opens_as_it_was_without_the_original(app):
    found = app.load(SMALL, "größe.csv", inputs=["a", "b"], prior_sd=2, level=0.8)
    state, work = app.state, saved_work(app, SMALL.encode())
    app.set(scenario="sine")
    app.files.clear()
    assert (app.load(work, "any name"), app.state) == (found, state)


def test_saved_work_from_a_sites_table_no_longer_needs_the_site(app):
    app.files["small.csv"] = SMALL.encode()
    app.set(data="small.csv", inputs=["b"])
    found, work = app.results(), saved_work(app, app.files.pop("small.csv"))
    app.set(scenario="sine")
    assert app.load(work) == found


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda work: work[:-5], "cut short"),
        (lambda work: work[:40], "cut short"),
        (lambda work: work.replace(b"13.5", b"99.5"), "changed"),
        (lambda work: work.replace(b"version 1", b"version 2"), "newer copy"),
    ],
)
def test_spoilt_work_is_refused(app, spoil, words):
    app.load(SMALL)
    with pytest.raises(RefusedError, match=words):
        app.load(spoil(saved_work(app, SMALL.encode())))


@pytest.mark.parametrize("logs", [[], ["body_mass_g", "flipper_length_mm"]])
def test_a_small_table_becomes_typed_points_with_the_same_fit(app, logs):
    before = app.load(PENGUINS.read_bytes(), **MODEL, logs=logs, at=[200, 2])
    link = app.ask("as_points")["value"]
    assert "file=" not in link and "island" not in link
    app.ask("replace", state=link)
    after = app.results()
    assert after["terms"] == before["terms"]
    assert_allclose(after["intervals"], before["intervals"])
    assert_allclose(after["prediction"]["mean"], before["prediction"]["mean"])


def test_a_second_table_gets_no_number_for_a_case_that_the_data_cannot_support(app):
    table = text_of(a="ppppqqq", b="uuvvuuu", y=[1, 1.2, 2, 2.3, 5, 5.4, 5.1])
    app.load(table, formula="y ~ a * b")
    empty, seen = app.rows("new_predictions", b"a,b\nq,v\np,u\n")
    assert empty["predicted y"] == "" and "set aside" in empty["note"]
    assert float(seen["predicted y"]) == pytest.approx(1.1)
    assert "Predicted 1 of 2" in app.remark


@pytest.mark.parametrize("count", [1, 2100])
def test_nor_for_a_row_where_a_term_has_no_value(app, count):
    app.load(text_of(a=A, y=Y), formula="y ~ sqrt(a)")
    first, *rest = app.rows("new_predictions", b"a,k\n-1,1\n" + b"4,2\n" * count)
    assert first["predicted y"] == "" and "undefined" in first["note"]
    expected = np.polyval(np.polyfit(np.sqrt(A), Y, 1), 2)
    assert float(rest[-1]["predicted y"]) == pytest.approx(expected)
    assert f"Predicted {count:,} of {count + 1:,}" in app.remark
