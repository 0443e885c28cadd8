"""The Kernel view and its mathematics, against scikit-learn's Gaussian process and refits."""

import numpy as np
import pytest
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF

import blr_core as blr
from blr_app.analysis.kernels import shades
from blr_core.inference.kernels import equivalent_kernel, prior_kernel
from tests.app.driver import Driver, elements

LINE = "x=0,1,3&y=1,3,4&prior_cov=2,-0.5,-0.5,1&noise_sd=0.5&at=2&tab=kernel"


def test_many_bumps_draw_the_kernels_of_a_gaussian_process():
    page = Driver("scenario=sine&n=25&count=50&domain=-1,2&prior_sd=0.4&at=0.3&tab=kernel")
    kernel = 0.4**2 * np.sqrt(np.pi) * 0.1 / (3 / 49) * RBF(0.1 * np.sqrt(2))
    drawn = page.drawn("prior_kernel", "kernel")
    np.testing.assert_allclose(drawn["ys"][0], kernel(drawn["xs"][0][:, None], [[0.3]]).ravel())
    says = page.drawn("equivalent_kernel", "says")
    process = GaussianProcessRegressor(kernel, alpha=0.3**2, optimizer=None)
    expected = process.fit(says["x"][:, None], np.eye(25)).predict([[0.3]])[0]
    np.testing.assert_allclose(says["y"], expected, atol=1e-8)


@pytest.mark.parametrize("more", ["", "&noise=unknown", "&scale=standard&prior_mean=1"])
def test_the_slice_meets_the_prior_variance_at_the_chosen_x(more):
    prior = Driver(f"{LINE}{more}&n=0").figure.analysis
    drawn = Driver(LINE + more).drawn("prior_kernel", "kernel")
    height = np.interp(2, drawn["xs"][0], drawn["ys"][0])
    assert height == pytest.approx(prior.curve(prior.at[None]).scale[0] ** 2)


def test_a_flat_prior_has_the_hat_matrix_and_offers_a_prior_that_has_a_covariance():
    page = Driver("x=0,1,3&y=1,3,4&prior_sd=flat&noise=unknown&at=2&views=kernel")
    expected = [1, 2] @ np.linalg.pinv([[1, 0], [1, 1], [1, 3]])
    np.testing.assert_allclose(page.drawn("equivalent_kernel", "says")["y"], expected)
    assert list(page.plots()) == ["equivalent_kernel"]
    assert "A flat prior has no covariance" in page.html()
    with pytest.raises(blr.ModelError, match="not flat"):
        prior_kernel(page.figure.analysis.fit, np.ones((1, 1)), np.ones((1, 1)))


def test_with_error_bars_a_say_is_divided_by_the_square_of_the_bar():
    data = {"x": [0, 1, 3], "y": [1, 3, 4], "e": np.array([1, 2, 0.5])}
    fit, case = blr.fit("y ~ x", data, errors="e"), np.array([[2.0]])
    says = equivalent_kernel(fit, case, fit.x)[0] / data["e"] ** 2
    refits = [np.polyval(np.polyfit(data["x"], y, 1, w=1 / data["e"]), 2) for y in np.eye(3)]
    np.testing.assert_allclose(says, refits)


def test_a_shade_leaves_out_its_hole():
    x = np.linspace(-2, 2, 101)
    ring = 1 - abs(np.hypot(x, x[:, None]) - 1)
    found = shades(x, ring, 1)
    xs, ys = found.xs[3], found.ys[3]  # Where the height is over ½.
    area = abs(xs @ np.roll(ys, 1) - ys @ np.roll(xs, 1)) / 2
    assert area == pytest.approx(np.pi * (1.5**2 - 0.5**2), rel=0.01)


@pytest.mark.parametrize(
    "state", ["n=0", "scenario=penguins&prior_sd=1&effect=1", "scenario=sine&x_range=50,60&at=55"]
)
def test_all_three_plots_are_drawn_with_no_points_a_text_input_or_no_covariance(state):
    assert len(Driver(f"{state}&views=kernel").plots()) == 3


@pytest.mark.parametrize("views", ["data,kernel", "data,kernel&only=prior_kernel"])
def test_a_tap_moves_the_chosen_x_and_leaves_the_data_plots_axes_alone(views):
    page = Driver(f"scenario=sine&views={views}")
    before = page.plots()["data"].y_range.end
    (tap,) = (a["data-tap"] for _, a in elements(page.html()) if a.get("id") == "plot-prior_kernel")
    page.ask(tap, x=0.2, y=0.1, x_span=[-0.05, 1.05], y_span=[-0.2, 0.9])
    assert page.state.at == (0.2,)
    assert page.plots()["data"].y_range.end == before


def test_under_a_drag_a_simple_map_follows_and_an_intricate_one_waits_for_the_release():
    def maps(state, key, value):
        driver, drawn = Driver(f"{state}&tab=kernel"), []
        for action in ("results", "slide", "release"):
            driver.ask(action, key=key, value=value, log="", gesture=1)
            drawn.append(np.concatenate(driver.drawn("kernel_map", "together")["xs"]).tolist())
        return drawn

    before, during, after = maps("scenario=sine", "width", "-0.5")
    assert before != during == after
    before, during, after = maps("scenario=mauna_loa", "period", "0.1")
    assert before == during != after


def test_a_drag_draws_a_wiggly_curve_roughly_and_its_release_draws_it_in_full():
    driver = Driver("scenario=mauna_loa")
    x = driver.drawn("data", "mean")["xs"][0]
    driver.ask("slide", key="noise_sd", value="0", log="", gesture=1)
    rough = driver.drawn("data", "mean")
    driver.ask("release")
    full = driver.drawn("data", "mean")
    assert len(rough["xs"][0]) == 400 < len(x) == len(full["xs"][0])
    between = np.interp(rough["xs"][0], full["xs"][0], full["ys"][0])
    np.testing.assert_allclose(rough["ys"][0], between, atol=0.1)
