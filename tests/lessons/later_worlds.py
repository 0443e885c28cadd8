"""The symbols that one section of a later lesson brings in, or gives a meaning of its own.

Results come from blr_core's fits and from SciPy, and not from the formulas that they check.
"""

from functools import cache

import numpy as np
from scipy import stats

import blr_core as blr
from blr_app.state import State
from blr_app.state.transition import arrive
from blr_core.inference.kernels import equivalent_kernel, prior_kernel
from tests.lessons.world import Problem, column

OTHER = 0.25  # x′
BARS = np.array([0.5, 1.2, 0.8, 2.0, 0.3, 1.5])
CENTRED = Problem(m=(0, 0))


@cache
def opened(state):
    return arrive(State.parse(state), None)


@cache
def fitted(problem, formula="y ~ x", bars=False):
    data = {"x": problem.x, "y": problem.y, "e": BARS}
    cov = tuple(problem.S.flat)
    noise = blr.KnownNoise(1.0 if bars else problem.sigma)
    prior = blr.Conjugate(problem.m, (1.0,), cov)
    return blr.fit(formula, data, priors=prior, noise=noise, errors="e" if bars else None)


def _x(at):
    return at.problem.x[at.i]


def _kernel(kernel, a, b):
    """Each of a and b gives one input or several, from a world."""

    def value(at):
        found = kernel(fitted(at.problem), column(*np.ravel(a(at))), column(*np.ravel(b(at))))
        return found.item() if found.size == 1 else found

    return value


def _covariance_of_heights(at):
    """It is a quarter of the variance of their sum, less that of their difference."""
    a, b = blr.Linear()([_x(at), OTHER])
    plus, minus = at.problem.prior.weights.pointwise(np.array([a + b, a - b])).sd ** 2
    return (plus - minus) / 4


def _many_bumps(at):
    rows = blr.Gaussian(121, (-6, 6), 0.3)([_x(at), OTHER])[:, 1:]
    return rows[0] @ rows[1]


def _new(at):
    return at.problem.x_new


KERNELS = {
    "f(x)": lambda at: at.heights[at.i],
    "x'": lambda at: OTHER,
    r"\psi(x)": lambda at: column(1, _x(at)),
    r"\psi(x')": lambda at: column(1, OTHER),
    r"\operatorname{Cov}[f(x), f(x')]": _covariance_of_heights,
    "k(x, x')": _kernel(prior_kernel, _x, lambda at: OTHER),
    "k(x_*, x_*)": _kernel(prior_kernel, _new, _new),
    "k_*": _kernel(prior_kernel, lambda at: at.problem.x, _new),
    "K": _kernel(prior_kernel, lambda at: at.problem.x, lambda at: at.problem.x),
    "h(x, x')": _kernel(equivalent_kernel, _x, lambda at: OTHER),
    "h(x_*, x_i)": _kernel(equivalent_kernel, _new, _x),
}
BUMPS = KERNELS | {"k(x, x')": _many_bumps}


def _children(formula):
    """The weights are the fit's, and the case is a mother with g = 1 and q = 87."""

    def fit():
        return opened(f"scenario=kidiq&formula={formula}").fit

    def height(g):
        return lambda at: fit().curve_at(np.array([[g, 87.0]])).mean[0]

    def gap():
        return fit().contrast_at(np.array([[1, 87.0]]), np.array([[0, 87.0]]))

    symbols = {"g": lambda at: 1.0, "q": lambda at: 87.0}
    symbols |= {"f(g, q)": height(1), "f(1, q)": height(1), "f(0, q)": height(0)}
    symbols[r"\mathbb{E}[\text{gap}]"] = lambda at: gap().mean[0]
    symbols[r"\operatorname{Var}[\text{gap}]"] = lambda at: gap().sd[0] ** 2
    for j in range(4):
        symbols[f"w_{j}"] = symbols[rf"\mu_{j}"] = lambda at, j=j: fit().weights.mean[j]
    for i, j in ((1, 1), (1, 3), (3, 3)):
        symbols[rf"\Sigma_{{{i}{j}}}"] = lambda at, i=i, j=j: fit().weights.cov[i, j]
    for g in (0, 1):
        symbols[rf"\bar{{y}}_{g}"] = lambda at, g=g: fit().y[fit().x[:, 0] == g].mean()
        symbols[rf"\bar{{q}}_{g}"] = lambda at, g=g: fit().x[fit().x[:, 0] == g, 1].mean()
    return symbols


@cache
def _schools(problem, centre):
    """Each row is a school. A very narrow prior holds w₀ at `centre`, and τ is 0.9."""
    data = {"y": problem.y, "e": BARS, "school": list("ABCDEF")}
    priors = {"intercept": blr.Normal(centre, 1e-5)}
    return blr.fit("y ~ 1 + (1 | school)", data, errors="e", priors=priors, group_sd=0.9)


def _school(at, centre=None):
    found = _schools(at.problem, at.w[0, 0] if centre is None else centre).groups.pooling().partial
    return found.mean[at.i], found.sd[at.i] ** 2


SCHOOLS = {
    r"\tau": lambda at: 0.9,
    "e_i": lambda at: BARS[at.i],
    r"\theta_i": lambda at: 1.3,
    r"p(\theta_i)": lambda at: stats.norm.pdf(1.3, at.w[0, 0], 0.9),
    "A_i": lambda at: 1 / _school(at)[1],
    "b_i": lambda at: np.divide(*_school(at)),
    r"\mu_i": lambda at: _school(at)[0],
    "B_i": lambda at: _school(at, 1.0)[0] - _school(at, 0.0)[0],
    r"p(y \mid w_0, \tau)": lambda at: np.exp(_schools(at.problem, at.w[0, 0]).log_evidence),
}


def _level_variance(at):
    fit = opened("scenario=sleepstudy&noise=known&noise_sd=30&group_sd=40").fit
    return fit.weights.pointwise(np.array([[1, 4.5]])).sd[0] ** 2


SLEEPERS = {
    r"\operatorname{Var}[\bar{f}]": _level_variance,
    r"\tau": lambda at: 40.0,
    r"\sigma": lambda at: 30.0,
    "n": lambda at: 10.0,
    "G": lambda at: 18.0,
}


def _barred(at):
    return fitted(at.problem, bars=True).weights


def _stretched(at):
    data = {"x": at.problem.x, "y": at.problem.y, "e": BARS}
    return blr.fit("y ~ x", data, errors="e", noise=blr.UnknownNoise())


ERROR_BARS = {
    "e_i": lambda at: BARS[at.i],
    r"\chi^2": lambda at: np.square(at.noises / BARS).sum(),
    r"\chi^2_\text{min}": lambda at: _stretched(at).chi_squared,
    "s": lambda at: _stretched(at).noise_sd,
    r"p(y \mid w)": lambda at: stats.norm.pdf(at.noises, 0, BARS).prod(),
    "A": lambda at: np.linalg.inv(_barred(at).cov),
    "b": lambda at: column(*np.linalg.solve(_barred(at).cov, _barred(at).mean)),
}


def _expected_precision(at):
    """A point's own precision, in units of 1/σ², averaged over its posterior."""
    precisions = np.exp(np.arange(-15, 5, 0.05))
    prior = precisions * stats.gamma.pdf(precisions, 2, scale=1 / 2)
    likelihood = stats.norm.pdf(at.noises[at.i], 0, at.sigma / np.sqrt(precisions))
    return np.average(precisions, weights=prior * likelihood)


TAILS = {
    r"\nu": lambda at: 4.0,
    "r_i": lambda at: at.noises[at.i],
    "v_i": _expected_precision,
    r"p(y_i \mid w)": lambda at: stats.t.pdf(at.noises[at.i], 4, scale=at.sigma),
    r"p(y \mid w)": lambda at: stats.t.pdf(at.noises, 4, scale=at.sigma).prod(),
}


def _model(place):
    fit = opened("scenario=attitude").fit
    data = {v.column: x for v, x in zip(fit.rows.inputs, fit.x.T, strict=True)} | {"y": fit.y}
    return blr.compare("y ~ complaints + learning + raises", data).models[place]


MODELS = {
    tex.replace("#", str(place + 1)): lambda at, read=read, place=place: read(_model(place))
    for place in (0, 1)
    for tex, read in {
        r"p(H_# \mid y)": lambda model: model.probability,
        r"p(y \mid H_#)": lambda model: np.exp(model.log_bayes_factor),
        "p(H_#)": lambda model: model.prior_probability,
    }.items()
}

# Each section's problem, where it is not the general one, and its own symbols.
SECTIONS = {
    "Which inputs matter": (None, MODELS),
    "A prior over curves": (CENTRED, KERNELS),
    "The kernel of a line": (Problem(m=(0, 0), S=2.5 * np.eye(2)), KERNELS),
    "The mean is a weighted sum of the targets": (CENTRED, KERNELS),
    "Doing without the weights": (CENTRED, KERNELS),
    "Gaussian processes": (CENTRED, BUMPS),
    "Comparing like with like": (None, _children("kid_score~mom_hs+mom_iq")),
    "An interaction": (None, _children("kid_score~mom_hs*mom_iq")),
    "Ask about cases": (None, _children("kid_score~mom_hs*mom_iq")),
    "Eight schools": (None, SCHOOLS),
    "How far each school moves": (None, SCHOOLS),
    "Letting the data choose": (None, SCHOOLS),
    "Repeated measures": (None, SLEEPERS),
    "Points with error bars": (None, ERROR_BARS),
    "When the bars are wrong": (None, ERROR_BARS),
    "Heavy tails": (None, TAILS),
}
