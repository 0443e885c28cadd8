"""What the app chooses is right, and what the user chooses stays with what it was chosen for."""

import html
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import blr_app
from blr_app.state.names import TABS
from blr_app.ui.controls import control
from tests.app.driver import Driver, elements
from tests.app.uploads import SMALL, A, B, Y, text_of
from tests.core.cases import NIST, digits, nist

DATA = Path(__file__).parents[1] / "data"
YEARS = "x=2019,2020,2021,2022,2023&y=120,135,149,166,180"


def load(app, name, **changes):
    app.load((DATA / name).read_bytes(), name, **changes)
    return pd.read_csv(DATA / name)


def choose(app, key, label):
    labels = [option.label for option in control(key, app.figure.analysis).options]
    app.ask("choose", key=key, value=labels.index(label))


def page_text(app):
    return " ".join(html.unescape(app.html()).split())


def assert_classical(app, formula, frame):
    assert_allclose(app.results()["intervals"], smf.ols(formula, frame).fit().conf_int(), rtol=1e-8)


def test_a_redundant_indicator_is_set_aside_and_changes_nothing_else(app):
    load(app, "onehot.csv", target="y", inputs=list("abcd"), at=[1, 0, 0, 0])
    found = app.results()
    assert (found["terms"], found["dof"]) == (["intercept", "a", "b", "c"], 4)
    assert found["noise_sd"] == pytest.approx(0.887, abs=5e-4)
    assert found["prediction"]["predictive_interval"] == pytest.approx([7.68, 13.72], abs=5e-3)
    assert 'Set aside "d"' in app.notes() and "cannot support" not in app.notes()
    app.set(at=[0, 0, 0, 0])
    assert "cannot support" in app.notes()


def test_four_precise_points_get_the_classical_interval(app):
    load(app, "calibration.csv")
    assert app.results()["intervals"][1] == pytest.approx([0.02465, 0.02531], abs=5e-6)


def test_with_no_row_to_spare_there_is_no_default_and_a_prior_is_offered(app):
    found = app.load(text_of(a=A[:2], y=Y[:2]))
    assert found["mean"] is None and "no point is left over" in app.notes()
    assert "State a prior" in app.html()
    app.set(**app.figure.analysis.trouble.changes)
    assert app.results()["mean"] is not None


def test_points_far_from_their_scenario_get_the_defaults_of_a_table(app):
    frame = pd.DataFrame({"x": range(2019, 2024), "y": [120, 135, 149, 166, 180]})
    app.ask("replace", state=YEARS)
    assert_classical(app, "y ~ x", frame)
    assert app.state.text == YEARS and "far from the scenario" in app.notes()
    app.ask("replace", state="x=&y=")
    for index, row in enumerate(frame.to_numpy()):
        app.ask("add_row", page="1")
        for column, value in enumerate(row):
            app.ask("type_cell", index=index, column=column, value=str(value))
    assert_classical(app, "y ~ x", frame)
    app.set(noise="known", noise_sd=2)  # The prior that the app chose stays flat.
    assert app.results()["mean"][1] == pytest.approx(15.1)


def test_a_point_dragged_far_inside_the_frame_leaves_the_scenarios_prior(app):
    app.ask("move_point", index=0, x=-1, y=0.99, x_span=[-1.1, 1.1], y_span=[-1.4, 1])
    assert (app.state.prior_sd, app.results()["noise_sd"]) == ((0.5**0.5,), 0.2)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("prior_sd=0.7&noise_sd=1", "contradict"),
        ("prior_sd=flat&noise_sd=0.01", "contradict the noise SD"),
        ("prior_sd=flat&y_sd=0.01,0.01,0.02,0.01,0.01", "contradict the error bars"),
        ("prior_mean=0,-5&prior_sd=1e6,0.1&noise_sd=1", "contradict the prior"),
    ],
)
def test_a_contradicted_choice_stands_and_the_headline_says_so(app, setting, words):
    app.ask("replace", state=f"{YEARS}&{setting}")
    assert app.state.given.keys() >= {part.partition("=")[0] for part in setting.split("&")}
    assert words in page_text(app) and "with probability 95%" not in page_text(app)
    app.ask("replace", state=f"{YEARS}&prior_sd=1e6&noise_sd=1")
    assert "contradict" not in page_text(app)


@pytest.mark.parametrize("first", ["noise", "prior"])
def test_another_target_starts_from_the_defaults(app, first):
    frame = load(app, "targets.csv", target="rate", inputs=["x"])
    choose(app, "noise", "Known") if first == "noise" else app.ask("state_prior")
    app.set(target="price")
    assert app.results()["intervals"][1] == pytest.approx([59_657, 71_724], abs=1)
    app.set(logs=["price"])
    assert_classical(app, "np.log(price) ~ x", frame)


def test_a_known_noise_that_the_app_guessed_follows_the_inputs(app):
    app.load(SMALL, inputs=["b"])
    choose(app, "noise", "Known")
    app.set(inputs=["a"])
    fit = sm.OLS(Y, sm.add_constant(A)).fit()
    assert app.results()["noise_sd"] == pytest.approx(fit.scale**0.5, rel=1e-3)
    assert app.results()["dof"] is None


def state_prior_on_area(app):
    frame = load(app, "houses.csv", target="price", inputs=["area"])
    app.ask("state_prior")
    app.ask("type_prior", index=2, value="2")
    app.ask("type_prior", index=3, value="0.05")
    return frame


def test_a_stated_sd_is_that_sd_whatever_the_noise(app):
    frame = state_prior_on_area(app)
    fit = smf.ols("price ~ area", frame).fit()
    # With the intercept flat and σ integrated out, the slope's likelihood is a Student-t.
    slope = np.linspace(1.5, 3.5, 20_001)
    t = (slope - fit.params["area"]) / fit.bse["area"]
    log = -(fit.df_resid + 1) / 2 * np.log1p(t**2 / fit.df_resid) - (slope - 2) ** 2 / (2 * 0.05**2)
    mean = np.average(slope, weights=np.exp(log - log.max()))
    assert app.results()["mean"][1] == pytest.approx(mean, abs=1e-5)


@pytest.mark.parametrize(
    ("change", "formula"),
    [
        ({"inputs": ["rooms"]}, "price ~ rooms"),
        ({"logs": ["area"]}, "price ~ np.log(area)"),
        ({"logs": ["price"]}, "np.log(price) ~ area"),
        ({"target": "age"}, "age ~ area"),
    ],
)
def test_a_stated_prior_stays_with_its_term_and_its_target(app, change, formula):
    frame = state_prior_on_area(app)
    before = app.results()["mean"]
    app.set(**change)
    assert_classical(app, formula, frame)
    assert "set aside" in app.notes()
    app.set(target="price", inputs=["area"], logs=None)
    assert app.results()["mean"] == before and "set aside" not in app.notes()


def test_adding_an_input_keeps_every_typed_prior(app):
    state_prior_on_area(app)
    app.set(inputs=["rooms", "area"])
    assert app.state.priors == (("area", 2, 0.05),) and list(app.figure.analysis.fit.stated) == [2]


def test_a_prior_given_weight_by_weight_follows_the_weights_names(app):
    load(app, "houses.csv", target="price", inputs=["area"])
    app.set(prior_mean=[30, 2], prior_sd=[50, 0.5])
    app.set(inputs=["rooms", "area"])
    assert app.state.prior_mean == (30, 0, 2) and app.state.prior_sd[::2] == (50, 0.5)
    assert app.state.prior_sd[1] > 1e3
    app.set(inputs=["rooms"])
    assert app.state.prior_mean == (30, 0) and 'prior for "area" is set aside' in app.notes()
    app.set(inputs=["area"])
    assert (app.state.prior_mean, app.state.prior_sd, app.state.aside) == ((30, 2), (50, 0.5), ())


def test_the_last_weight_left_does_not_lend_its_prior_to_the_others(app):
    app.ask("replace", state="prior_mean=1,2&prior_sd=3,4")
    app.set(intercept=0)
    app.set(intercept=1)
    assert (app.state.prior_mean, app.state.prior_sd) == ((1, 2), (3, 4))


def test_a_two_valued_input_gets_no_powers(app):
    frame = load(app, "binary.csv", inputs=["x", "male"], basis="polynomial", degree=2)
    assert app.results()["terms"] == ["intercept", "x", "x²", "male"]
    assert_classical(app, "y ~ x + I(x**2) + male", frame)


GROUPS = text_of(clade="pqrpqrpq", y=Y)


def test_with_no_intercept_every_group_has_a_weight(app):
    found = app.load(GROUPS, intercept=0)
    assert_allclose(found["mean"], [Y[::3].mean(), Y[1::3].mean(), Y[2::3].mean()])


def test_a_released_prior_for_groups_with_no_intercept_keeps_its_numbers(app):
    app.load(GROUPS)
    link = f"{app.state.text}&intercept=0&prior_mean=5,6&prior_sd=1,2&noise_sd=1"
    app.ask("replace", state=link)
    wanted = [0, (5 + Y[1::3].sum()) / 4, (6 / 4 + Y[2::3].sum()) / 2.25]
    assert_allclose(app.results()["mean"], wanted, atol=1e-12)


@pytest.mark.parametrize("name", NIST)
def test_the_page_has_13_digits_on_nist(app, name):
    certified, basis = nist(name), NIST[name]
    x = np.reshape(certified.x, (len(certified.y), -1))
    columns = {f"x{j}": column.tolist() for j, column in enumerate(x.T)}
    curve = {"basis": "polynomial", "degree": basis.degree} if hasattr(basis, "degree") else {}
    table = text_of(**columns, y=certified.y.tolist())
    found = app.load(table, target="y", inputs=list(columns), intercept=basis.intercept, **curve)
    assert digits(found["mean"], certified.weights) >= 13


def test_flat_and_back_again_leaves_the_prior_as_it_was(app):
    app.ask("replace", state="prior_mean=1,2&prior_sd=2")
    before = app.results()
    choose(app, "prior_form", "Flat")
    assert_allclose(app.results()["mean"], before["least_squares"])
    choose(app, "prior_form", "One SD for all")
    assert app.results() == before


def test_the_forms_of_a_prior_keep_what_they_can_of_each_other(app):
    app.ask("replace", state="prior_mean=1,2&prior_cov=4,1,1,9")
    choose(app, "prior_form", "An SD for each")
    assert app.state.prior_sd == (2, 3)
    app.set(prior_sd=[10, 0.1])
    (slider,) = (each for _, each in elements(app.html()) if each.get("id") == "controls-prior_sd")
    app.ask("slide", key="prior_sd", value=float(slider["value"]) + 0.01, log="")
    assert app.state.prior_sd == pytest.approx([10.2, 0.102])
    app.ask("type", key="prior_mean", index="0", value="")
    assert app.state.prior_mean == (0, 2)


def test_a_prior_on_pasted_homework_is_in_the_units_typed(app):
    x, y = np.array([0, 1, 2, 3]), np.array([1, 3, 4, 7])
    app.load(text_of(x=x, y=y))
    choose(app, "prior_form", "One SD for all")
    choose(app, "noise", "Known")
    app.ask("type", key="prior_sd", value="2")
    app.ask("type", key="noise_sd", value="0.5")
    psi = sm.add_constant(x)
    wanted = np.linalg.solve(np.eye(2) / 4 + 4 * psi.T @ psi, 4 * psi.T @ y)
    assert_allclose(app.results()["mean"], wanted)


def test_the_default_prediction_is_a_case_that_could_occur(app):
    grade, score = (
        np.array([1, 1, 1, 4, 4, 4, 4, 1, 4]),
        np.array([9, 12, 15, 90, 99, 96, 93, 8, 97]),
    )
    table = text_of(g=[f"g{g}" for g in grade], on=[1, 0, 1, 1, 0, 1, 1, 1, 1], s=score, y=[*Y, 3])
    found = app.load(table, inputs=["g", "on", "s"])
    assert found["prediction"]["at"] == [1, 1, 94]


@pytest.mark.parametrize(("origin", "unit", "degree"), [(0, 1e-12, 9), (1.7e9, 1e6, 10)])
def test_every_view_opens_in_any_units(app, origin, unit, degree):
    steps = np.arange(40)
    table = text_of(x=origin + unit * steps, y=np.sin(steps / 4) + np.resize(B, 40) / 50)
    app.load(table, basis="polynomial", degree=degree)
    for tab in {"assumptions", "working", "basis"} & TABS.keys():
        app.set(tab=tab)
        app.finish()
        assert 'class="undefined"' not in app.figure.canvases[tab].fragment.html


@pytest.mark.parametrize(
    "keys",
    [
        "prior_sd=flat&prior_auto=1&noise=unknown&noise_sd=0.5",
        "scale=standard&prior_mean=0&prior_sd=10&prior_auto=1&noise=unknown&noise_sd=0.4&noise_dof=1",
    ],
)
def test_a_released_link_whose_prior_the_app_chose_gets_the_new_default(app, keys):
    app.load(SMALL, inputs=["a", "twice"])
    app.ask("replace", state=f"{app.state.text}&{keys}")
    assert_classical(app, "y ~ a", pd.DataFrame({"a": A, "y": Y}))
    app.set(prior_sd=3)
    app.set(prior_auto=True)
    assert_classical(app, "y ~ a", pd.DataFrame({"a": A, "y": Y}))


def test_a_link_that_names_columns_replaces_its_scenarios_formula(app):
    app.ask("replace", state="scenario=kidiq&target=mom_iq&inputs=mom_age")
    assert app.results()["formula"] == "mom_iq ~ mom_age"
    app.ask("replace", state="scenario=kidiq")
    app.set(target="mom_age")
    assert app.results()["formula"] == "mom_age ~ mom_hs + mom_iq + mom_hs:mom_iq"


def test_emptying_the_formula_keeps_its_columns(app):
    load(app, "houses.csv", formula="log(price) ~ area * district")
    app.set(formula=None)
    assert app.results()["formula"] == "log(price) ~ area + district"


def test_a_scenarios_noise_is_not_kept_for_a_function_of_its_target(app):
    app.ask("replace", state="formula=I(1000 * y) ~ x&n=100")
    assert app.results()["noise_sd"] == pytest.approx(200, rel=0.15)


@pytest.mark.parametrize("term", ["log(abs(x))", "I(1 / x)"])
def test_a_term_that_has_no_value_at_the_mean_predicts_for_a_row(term):
    x, y = np.array([-3, -2, -0.5, 1.5, 4]), np.array([1, 3, 2, 5, 4])
    found = Driver(f"x=-3,-2,-0.5,1.5,4&y=1,3,2,5,4&prior_sd=flat&formula=y ~ {term}").results()
    psi = np.log(abs(x)) if "log" in term else 1 / x
    np.testing.assert_allclose(found["mean"], np.polyfit(psi, y, 1)[::-1])


@pytest.mark.parametrize(
    "prior",
    ["priors=grade: 3:50:0.001", "prior_mean=0,0,50,0&prior_sd=999,999,0.001,999&noise_sd=10"],
)
@pytest.mark.parametrize("other", ["C(grade, 2)", "C(grade) - 1"])
def test_a_prior_on_a_difference_of_levels_is_not_moved_to_another_difference(prior, other):
    def third(driver):
        found = driver.results()
        return found["mean"][found["terms"].index("grade: 3")]

    means = pd.read_csv(Path(blr_app.__file__).parent / "data/files/electric.csv")
    means = means.groupby("grade").post_test.mean()
    driver = Driver(f"scenario=electric&formula=post_test ~ C(grade)&{prior}")
    assert third(driver) == pytest.approx(50, abs=0.01)
    driver.set(formula=f"post_test ~ {other}")
    assert third(driver) == pytest.approx(means[3] - means[2] * ("2" in other), rel=0.01)
    assert "grade: 3 (against 1)" in driver.html() and "is set aside" in driver.html()
    driver.set(formula="post_test ~ C(grade)")
    assert third(driver) == pytest.approx(50, abs=0.01)
