"""A report says what was done and gives the right numbers, and its script gives them again."""

import re
import runpy
from urllib.parse import unquote
from xml.etree.ElementTree import fromstring

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from blr_app.exports.latex_text import escaped
from blr_app.exports.markup import tree, words
from tests.app.driver import RefusedError, elements
from tests.app.uploads import PENGUINS, A, B, Y, text_of
from tests.app.walk import EXTREMES, NOT_A_NUMBER

HOSTILE = r"<script>alert(1)</script>\input{x}$%&#_^~中"


def report_of(app, what="report"):
    files = app.export(what)
    return tree(next(iter(files.values()))), files


def passage(page, name):
    return words(page.find(f".//*[@id='{name}']"))


def cells(page, name):
    rows = page.find(f".//table[@id='{name}']").iter("tr")
    return {words(row[0]): [words(cell) for cell in row[1:]] for row in rows}


def assert_rounds(text, *values):
    """Each number in the text is its value, to the digits that are printed."""
    printed = re.findall(r"-?[\d.]+(?:e-?\d+)?", text.replace("−", "-"))
    for number, value in zip(printed, values, strict=True):
        digits, _, power = number.partition("e")
        place = int(power or 0) - len(digits.partition(".")[2])
        assert abs(float(number) - value) <= 0.5001 * 10.0**place, (text, values)


def output_of_script(page, files, folder, capsys):
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8", newline="")
    code = "".join(page.find(".//pre").itertext())
    assert unquote(page.find(".//a[@download]").get("href").partition(",")[2]) == code
    (folder / "repeat.py").write_text(code, "utf-8")
    runpy.run_path(str(folder / "repeat.py"))
    return capsys.readouterr().out


def after(label, output):
    line = next(line for line in output.splitlines() if line.startswith(f"{label}: "))
    return [float(n.strip("(),")) for n in line.removeprefix(f"{label}: ").split()]


EXACT, GRID = "closed form, so there is no Monte Carlo error", "on a grid, so there is no Monte"
KINDS = {
    "": ["each with mean 0 and SD 0.707", "σ = 0.2 is taken as known", "is normal.", EXACT],
    "n=0": ["fitted to 0 rows", EXACT],
    "noise=unknown&noise_dof=3&n=5&prior_cov=2,1,1,3": [
        "full covariance",
        "scaled inverse-χ²",
        "Student-t with 8 degrees",
    ],
    "prior_sd=evidence&noise_sd=evidence&n=20&tab=evidence": ["were chosen from these data"],
    "scenario=kidiq&ask=slope&level=0.9": ["flat prior", "430 degrees", "ordinary least", "90%"],
    "scenario=hogg&without=7": [
        "to 15 rows",
        "condition id >= 5",
        "1 row was left out by choice",
        "from the column sigma_y",
        "taken as they stand",
    ],
    "scenario=hogg&noise=unknown&ask=above": ["p(σ) ∝ 1/σ", "weighted least squares"],
    "scenario=massart&ask=input&reading=15&priors=x:2:0.5&noise_prior=exponential:0.25": [
        "weight of x is normal, with mean 2 and SD 0.5.",
        "Every other weight has a flat prior",
        "σ is exponential (rate 0.25)",
        GRID,
    ],
    "scenario=massart&formula=log(y) ~ x&ask=above": ["mean of log(y)"],
    "scenario=oxygen&tab=ask": ["8 degrees of freedom"],
    "scenario=sleepstudy": [
        "Subject has an offset",
        "over σ and τ",
        "half-Cauchy (scale 25)",
        GRID,
    ],
    "scenario=schools&group_sd=5": ["τ is fixed at 5", "taken as they stand", EXACT],
    "scenario=electric": ["against the model's assumption of linearity and constant variance"],
    "scenario=stackloss&noise_tails=4&seed=3": [
        "Student-t, with 4 degrees",
        "100 chains kept 20 draws",
        "seed 3",
        "Monte Carlo standard error",
    ],
    "scenario=oxygen&errors=age&noise=unknown&ask=above&at=0,21": ["weighted least squares"],
    "scenario=attitude&tab=models": ["Zellner–Siow"],
}


@pytest.mark.parametrize("state", KINDS)
def test_each_kind_of_fit_is_described_and_repeated(app, state, tmp_path, capsys):
    app.ask("replace", state=state)
    page, files = report_of(app)
    methods = passage(page, "methods")
    assert [phrase for phrase in KINDS[state] if phrase not in methods] == []
    assert ("no Monte Carlo error" in methods) != ("noise_tails" in state)
    output, table = output_of_script(page, files, tmp_path, capsys), cells(page, "estimates")
    for term in app.results()["terms"]:
        assert_rounds(f"{table[term][0]} {table[term][2]}", *after(term, output))
    sigma = next(row[2] for name, row in table.items() if name.endswith("σ"))
    if sigma != "fixed":
        assert_rounds(sigma, *after("interval of sigma", output))
    if "ask" in state:
        interval = re.search(r"\((\S+ to \S+)\)", passage(page, "question"))[1]
        assert_rounds(interval, *after("interval of the question", output))
    assert app.export("latex_tables")


def test_the_tables_hold_the_classical_numbers_and_count_the_rows_left_out(app):
    frame = pd.read_csv(PENGUINS)
    formula = "body_mass_g ~ flipper_length_mm + species"
    classical = smf.ols(formula, frame).fit()
    app.load(PENGUINS.read_bytes(), formula=formula)
    page, _ = report_of(app)
    slope, interval = classical.params["flipper_length_mm"], classical.conf_int().iloc[-1]
    row = cells(page, "estimates")["flipper_length_mm"]
    assert_rounds(f"{row[0]} {row[2]}", slope, *interval)
    assert f"R² = {classical.rsquared:.3f}" in passage(page, "goodness")
    mass = frame.body_mass_g.dropna()
    summary = " ".join(cells(page, "columns")["body_mass_g"])
    assert_rounds(summary, len(mass), mass.mean(), mass.std(), mass.min(), mass.max())
    missing = np.flatnonzero(frame.body_mass_g.isna()) + 1
    assert passage(page, "rows").endswith(f"as 1: {', '.join(map(str, missing))}.")
    (latex,) = app.export("latex_tables").values()
    assert rf"flipper\_length\_mm & {row[0]} & {row[1]} & {row[2]} &" in latex


@pytest.mark.parametrize("changes", EXTREMES[:10], ids=str)
def test_awkward_points_give_a_whole_report(app, changes):
    app.set(**changes, defaults="scenario")
    page, _ = report_of(app)
    said = [words(each) for tag in ("p", "td", "figcaption") for each in page.iter(tag)]
    assert [text for text in said if NOT_A_NUMBER.search(text) or "undefined" in text] == []


def test_a_private_tables_rows_are_listed_only_on_request(app, tmp_path, capsys):
    y = Y + 0.0123456
    app.load(text_of(a=A, secret=B + 7000.25, y=y), formula="y ~ a")
    page, files = report_of(app)
    assert list(files) == ["table-report.html", "table-rows.csv"]
    assert "lists no rows" in app.remark
    assert not any(str(value) in files["table-report.html"] for value in y)
    assert_allclose(
        after("a", output_of_script(page, files, tmp_path, capsys))[0], np.polyfit(A, y, 1)[0]
    )
    (text,) = app.export("report_with_rows").values()
    assert all(str(value) in text for value in y)
    assert "every usable row" in app.remark
    assert "secret" not in text
    assert "7003.25" not in text


def test_users_text_stays_text(app):
    levels = ["a", HOSTILE] * 4
    columns = {f"x{HOSTILE}": A, f"g{HOSTILE}": levels, f"y{HOSTILE}": Y}
    *inputs, target = columns
    app.load(text_of(**columns), f"{HOSTILE}.csv".replace("/", ""), inputs=inputs, target=target)
    (html,) = app.export("report_with_rows").values()
    assert "script" not in {tag for tag, _ in elements(html)}
    assert f"x{HOSTILE}" in cells(tree(html), "estimates")
    (svg,) = app.export("svg", plot="data").values()
    drawing = fromstring(svg)
    assert f"x{HOSTILE}" in drawing.itertext()
    assert not any(node.tag.endswith("script") for node in drawing.iter())
    for what in ("latex_tables", "latex_working"):
        (latex,) = app.export(what).values()
        assert r"\input" not in latex
        assert r"\textbackslash{}input\{x\}\$\%\&\#\_\textasciicircum{}\textasciitilde{}中" in latex
        assert r"\DeclareUnicodeCharacter{4E2D}" in latex


def test_no_character_can_act_in_latex():
    text = escaped("".join(map(chr, range(0x2400))) + "--")
    ours = r"\\ensuremath\{\\?[-|a-zA-Z]+\}|\\text[a-z]+\{\d?\}|\\[#$%&_{}]|\{[][*]?\}"
    assert not re.search(r"[\\{}#$%&_^\[\]*\x00-\x1f\x7f-\x9f]|--", re.sub(ours, "x", text))


@pytest.mark.parametrize("notation", ["bishop", None])
def test_the_working_has_the_numbers_of_a_hand_calculation(app, notation):
    app.ask("replace", state="x=0,1,2&y=1,3,4&prior_sd=1&noise_sd=1&probe=1,1")
    app.set(notation=notation)
    (latex,) = app.export("latex_working").values()
    design = r"\Phi" if notation else r"\Psi"
    gram = r"\begin{bmatrix} 3 & 3 \\ 3 & 5 \end{bmatrix}"
    assert rf"{{{design}}}^{{\mathrm{{T}}}} {design} = {gram}" in latex
    assert r"\begin{bmatrix} 1 \\ 1.3333 \end{bmatrix}" in latex  # [[4, 3], [3, 6]]⁻¹ [8, 11]
    assert latex.isascii()


def test_what_cannot_be_exported_says_why(app):
    app.ask("replace", state="scenario=hogg")
    assert "Working (LaTeX)" not in (app.set(unfold=["export"]) and app.html())
    with pytest.raises(RefusedError, match="error bars"):
        app.export("latex_working")
    with pytest.raises(RefusedError, match="not on screen"):
        app.export("svg", plot="ridge_path")
    app.ask("replace", state="prior_sd=flat&n=1")
    with pytest.raises(RefusedError, match="no fit to export"):
        app.export("report")


def test_a_ranking_is_in_the_results_the_report_its_script_and_the_latex(app, tmp_path, capsys):
    """The expected values are those of the R package BayesFactor."""
    inclusion = [0.99924, 0.15006, 0.28758, 0.14635, 0.13822, 0.17411]
    app.load(PENGUINS.with_name("attitude.csv").read_bytes(), formula="rating ~ .")
    assert app.results()["ranking"] is None
    app.set(tab="models")
    found, (page, files) = app.results()["ranking"], report_of(app)
    assert_allclose(list(found["inclusion"].values()), inclusion, atol=1e-5)
    assert found["models"][0]["log_bayes_factor"] == pytest.approx(12.94309, abs=1e-4)
    assert_rounds(cells(page, "models")["complaints"][1], 12.94309)
    assert_rounds(cells(page, "inclusion")["learning"][1], 100 * inclusion[2])
    averaged = cells(page, "averaged")["complaints"][0]
    assert_rounds(averaged, found["mean"][1], *found["intervals"][1])
    assert re.search(r"learning +0\.288", output_of_script(page, files, tmp_path, capsys))
    assert f"complaints & {averaged}" in next(iter(app.export("latex_tables").values()))
    app.set(formula="rating ~ complaints", candidates=app.results()["formula"], tab="none")
    assert app.results()["ranking"]["inclusion"] == found["inclusion"]
    assert cells(report_of(app)[0], "inclusion") == cells(page, "inclusion")


def test_results_do_not_wait_for_a_long_ranking(app):
    columns = np.random.default_rng(0).normal(size=(12, 30))
    app.load(text_of(**dict(zip("abcdefghijky", columns, strict=True))), formula="y ~ .")
    app.set(tab="models")
    assert app.results()["ranking"] is None
    app.finish()
    assert app.results()["ranking"]["count"] == 2**11
