"""The model's controls and the views that unfold, each held to an independent calculation."""

import random

import numpy as np
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from scipy import stats

from blr_app.data.scenarios import SCENARIOS
from blr_app.state.names import LAYERS, TABS
from tests.browser.explorer import Explorer
from tests.textbook import SDS, Posterior, distances, powers, vertices

X, Y = np.array([-1, 0.5, 1, 2, 4, 5]), np.array([2, 0.5, 1, 3, 6, 5])
POINTS = "x=-1,0.5,1,2,4,5&y=2,0.5,1,3,6,5&prior_sd=2&noise_sd=0.7"


def test_basis_prior_noise_and_table(page, site_url, axe):
    figure = Explorer.open(page, site_url, POINTS)
    figure.unfold("Basis").tick("Gaussian bumps").type("Count, typed", "3")
    figure.type("Width, typed", "1.5").type("Domain, to", "3").tab("Basis")

    def psi(x):
        return np.hstack([powers(x), np.exp(-((x[:, None] - [-1, 1, 3]) ** 2) / (2 * 1.5**2))])

    truth = Posterior.isotropic(psi(X), Y, 2, 0.7)
    functions = figure.drawn("basis", "functions")
    assert_allclose(functions["ys"].T, psi(functions["xs"][0]), atol=1e-12)
    assert_allclose(figure.drawn("terms", "terms")["ys"].T, functions["ys"].T * truth.mean)
    figure.choose("Weights shown, Across", "w₃: gaussian2(x)")
    block = np.ix_([3, 1], [3, 1])
    drawn = figure.drawn("posterior", "contours")
    assert_allclose(distances(drawn, truth.mean[[3, 1]], truth.cov[block]) / SDS, 1)
    expect(figure.element.get_by_role("heading", name="Likelihood")).to_contain_text("marginal")
    assert axe(page) == []

    figure.tick("Gaussian bumps").unfold("Basis").unfold("Prior")
    figure.choose("Kind of prior", "An SD for each").type("Prior SD, w₁: x", "1/4")
    figure.type("Prior mean, w₀: intercept", "1")
    general = Posterior(powers(X), Y, np.array([1, 0]), np.diag([4, 1 / 16]), 0.7)
    assert_allclose(figure.results()["mean"], general.mean)
    figure.choose("Kind of prior", "Full covariance").type("Prior covariance", "3 1\n1 2")
    general.s = np.array([[3, 1], [1, 2]])
    assert_allclose(distances(figure.drawn("prior", "contours"), general.m, general.s) / SDS, 1)
    assert_allclose(figure.results()["cov"], general.cov)

    figure.choose("Kind of prior", "Flat").unfold("Noise").choose("Noise level", "Unknown")
    figure.tab("Table").type("y of point 2", "3/2").press("Delete point 1").press("Add a point")
    figure.type("x of point 6", "7").type("y of point 6", "8,5")
    fit = stats.linregress([*X[1:], 7], [1.5, *Y[2:], 8.5])
    assert_allclose(
        figure.results()["intervals"][1], stats.t(4, fit.slope, fit.stderr).interval(0.95)
    )
    assert axe(page) == []


def test_probe_steps_and_lecture_controls(page, site_url, axe):
    figure = Explorer.open(page, site_url, POINTS)
    truth = Posterior.isotropic(powers(X), Y, 2, 0.7)
    figure.tap("prior", 0, 0).drag("posterior", (0, 0), (2, 0.5))
    w = figure.results()["probe"]["weights"]
    assert_allclose(w, [2, 0.5], atol=0.08)
    curve = figure.drawn("data", "probe_curve")
    assert_allclose(curve["ys"][0], powers(curve["xs"][0]) @ w)
    assert_allclose(figure.drawn("data", "residuals")["y1"], powers(X) @ w)
    scores = {
        "prior": stats.multivariate_normal(truth.m, truth.s).logpdf(w),
        "likelihood": truth.log_likelihood(w),
        "posterior": stats.multivariate_normal(truth.mean, truth.cov).logpdf(w),
    }
    for name, score in scores.items():
        shown = figure.element.get_by_text(f"log {name} ").inner_text().split()[-1]
        assert_allclose(float(shown.replace("−", "-")), score, rtol=1e-3)

    figure.press("Remove probe").unfold("Points").tick("One point at a time").press("Back")
    page.keyboard.press("ArrowLeft")
    earlier = Posterior.isotropic(powers(X[:3]), Y[:3], 2, 0.7)
    assert_allclose(
        distances(figure.drawn("prior", "contours"), earlier.mean, earlier.cov) / SDS, 1
    )
    ridge = vertices(figure.drawn("likelihood", "contours")) @ [1, X[3]] - Y[3]
    assert_allclose(np.abs(ridge).max(axis=1), 0.7 * SDS[:, 0])
    figure.press("Play")
    expect(figure.role("textbox", "Points seen, typed")).to_have_value("6")
    expect(figure.role("button", "Play")).to_be_visible()

    figure.unfold("Picture").tick("Sampled curves").tick("Plug-in band").type(
        "Interval level", "50%"
    )
    assert figure.drawn("data", "samples") is None
    band = figure.drawn("data", "plug_in")
    assert_allclose(band["ys"], stats.norm(powers(band["xs"][0]) @ truth.mean, 0.7).interval(0.5))
    assert axe(page) == []
    size = "f => parseInt(f.plots.data.model.below[0].major_label_text_font_size)"
    small = figure.element.evaluate(size)
    assert figure.press("Present").element.evaluate(size) > 1.4 * small


def test_predict_and_weights(page, site_url, axe):
    figure = Explorer.open(page, site_url, POINTS).tab("Prediction")
    truth = Posterior.isotropic(powers(X), Y, 2, 0.7)
    figure.tap("predictive_surface", 3, 1)
    assert_allclose(float(figure.state["at"]), 3, atol=0.03)
    figure.type("Predict at, x", "4.5").type("Draws, typed", "4800").press("Draw 200")
    at = truth.predict(powers(4.5))
    exact = figure.drawn("cross_section", "exact")
    assert_allclose(exact["ys"][0], at.pdf(exact["xs"][0]))
    pile = figure.drawn("cross_section", "pile")
    below = np.cumsum(pile["top"] * (pile["right"] - pile["left"]))
    assert np.abs(below - at.cdf(pile["right"])).max() < 1.63 / np.sqrt(5000)
    shades = figure.drawn("predictive_surface", "density")
    heights = truth.predict(powers(shades["xs"][0])).pdf(shades["ys"][:5])
    assert_allclose(heights / heights[:, :1], 1)
    row = figure.element.get_by_role("row", name="The weights")
    expect(row).to_contain_text(f"{truth.curve(powers(4.5)).var()[0]:.4g}")
    assert axe(page) == []

    figure.tab("Weights")
    fit = stats.linregress(X, Y)
    wanted = {
        "prior": stats.norm([0, 0], 2),
        "posterior": stats.norm(truth.mean, np.sqrt(np.diag(truth.cov))),
        "least_squares": stats.t(4, [fit.intercept, fit.slope], [fit.intercept_stderr, fit.stderr]),
    }
    for name, each in wanted.items():
        ends = figure.drawn("weights", f"{name}_interval")
        assert_allclose([ends["x0"], ends["x1"]], each.interval(0.95))
    assert axe(page) == []


_USE = """async (figure, [which, how]) => {
  const controls = figure.shadowRoot.querySelectorAll("[data-action]:not([data-action=play])");
  const control = controls[Math.floor(which * controls.length)];
  if (control.matches("button, [type=checkbox]")) return control.click();
  const { min, max } = control;
  if (control.options) control.selectedIndex = Math.floor(how * control.options.length);
  else if (control.type === "range") control.value = +min + how * (max - min);
  else control.value = Math.round(4 * how);
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
}"""
# The plots with nothing but paper inside their frame, on both of their canvases.
_BLANK = """(figure) => Object.entries(figure.plots).filter(([, view]) => {
  const { left, top, width, height } = view.frame.bbox;
  const paper = view.model.background_fill_color.match(/[0-9]+/g).map(Number);
  return [view.canvas_view.primary, view.canvas_view.overlays].every(({ ctx }) => {
    const { data } = ctx.getImageData(left + 3, top + 3, width - 6, height - 6);
    for (let i = 0; i < data.length; i += 4)
      if (data[i + 3] && paper.some((value, k) => value !== data[i + k])) return false;
    return true;
  });
}).map(([name]) => name)"""


def test_a_random_walk_through_the_page_leaves_no_plot_blank(page, site_url):
    chance, figure, states = random.Random(0), Explorer.open(page, site_url), set()
    for scenario, tab in zip(chance.sample(list(SCENARIOS), len(TABS)), TABS, strict=True):
        figure.set(scenario=scenario, tab=tab, unfold=["basis", "prior", "noise", "picture"])
        for _ in range(3):
            figure.element.evaluate(_USE, [chance.random(), chance.random()])
            states.add(str(figure.settle().state))
        assert figure.element.evaluate(_BLANK) == [], figure.state
    assert len(states) > 1.5 * len(TABS)
    figure.go("").set(hide=list(LAYERS))
    assert figure.element.evaluate(_BLANK) == ["data"]  # So the check can tell.


def test_check_says_that_it_is_working_until_the_verdict_comes(page, site_url):
    figure = Explorer.open(page, site_url, "x=0,1,2&y=1,3,4&views=exercise")
    sign = "(button) => getComputedStyle(button, '::after').content"
    meanwhile = figure.element.locator("#exercise-answer").evaluate(f"""(box) => {{
      box.value = "7.77, 1.234";
      box.dispatchEvent(new Event("change", {{ bubbles: true }}));
      return ({sign})(box.nextElementSibling);
    }}""")
    assert "Wait" in meanwhile
    expect(figure.element.locator(".verdict")).to_be_visible()
    assert figure.settle().role("button", "Check").evaluate(sign) == "none"
