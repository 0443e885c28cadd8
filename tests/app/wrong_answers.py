"""Forty wrong answers to the lessons' exercises, each computed from a named mistake.

They are model-labelled, and were written without sight of the checker's list of mistakes.
"""

from urllib.parse import parse_qsl

import numpy as np
from numpy import log, pi
from numpy.linalg import inv, solve


class Exercise:
    """An exercise's givens, and its right working."""

    def __init__(self, state):
        self.state = state
        given = {"prior_mean": "0,0", "prior_sd": "1", "noise_sd": "1", "at": "0", "probe": "0,0"}
        given |= parse_qsl(state.replace("flat", "inf"))

        def numbers(key):
            return np.array(given[key].split(","), dtype=float)

        self.x, self.y, self.m, self.w = map(numbers, ("x", "y", "prior_mean", "probe"))
        self.sigma, self.sd, self.at = (numbers(k)[0] for k in ("noise_sd", "prior_sd", "at"))
        self.v = self.sigma**2
        tied = "prior_cov" in given
        self.S = numbers("prior_cov").reshape(2, 2) if tied else np.diag([self.sd**2] * 2)
        self.P = inv(self.S) if tied else np.eye(2) / self.sd**2
        self.Psi = np.column_stack([np.ones_like(self.x), self.x])
        self.G, self.g = self.Psi.T @ self.Psi, self.Psi.T @ self.y
        self.A, self.b = self.P + self.G / self.v, self.P @ self.m + self.g / self.v
        self.Sigma = inv(self.A)
        self.mu = self.Sigma @ self.b
        self.psi = np.array([1, self.at])
        self.r = self.y - self.Psi @ self.w


def log_normal(miss, variance):
    return -log(2 * pi * variance) / 2 - miss**2 / (2 * variance)


def det(a):
    return a[0, 0] * a[1, 1] - a[0, 1] * a[1, 0]


def adjugate(a):
    return np.array([[a[1, 1], -a[0, 1]], [-a[1, 0], a[0, 0]]])


def mistakes():
    """Yield the name of each mistake, the exercise's state and the answer that it leads to."""
    e = Exercise("question=log_likelihood&x=0,1,2&y=1,2,5&probe=1,1&noise_sd=2")
    misfit, constant = e.r @ e.r / (2 * e.v), -log(2 * pi * e.v) / 2
    yield "constant counted once", e.state, constant - misfit
    yield "base-10 logarithm", e.state, -1.5 * np.log10(2 * pi * e.v) - misfit
    yield "residuals not squared", e.state, 3 * constant - abs(e.r).sum() / (2 * e.v)
    yield "negative log-likelihood", e.state, misfit - 3 * constant
    yield "no half in the exponent", e.state, 3 * constant - 2 * misfit

    e = Exercise("question=gram&x=-1,0,2&y=0,1,4")
    yield "ones in the last column", e.state, e.G[::-1, ::-1]
    yield "minus one squared is minus one", e.state, [[3, 1], [1, e.x @ abs(e.x)]]
    both = np.column_stack([e.x, e.y])
    yield "x and y as the columns", e.state, both.T @ both

    e = Exercise("question=least_squares&x=-1,0,2&y=0,1,5")
    yield "not divided by the determinant", e.state, adjugate(e.G) @ e.g
    yield "each equation solved alone", e.state, e.g / np.diag(e.G)
    yield "x regressed on y", e.state, np.polyfit(e.y, e.x, 1)[::-1]
    yield "corners not negated", e.state, abs(adjugate(e.G)) @ e.g / det(e.G)

    e = Exercise("question=mean&x=-1,0,1&y=0,1,5&prior_sd=2&noise_sd=2")
    yield "noise left out of b", e.state, solve(e.A, e.g)
    yield "multiplied by A", e.state, e.A @ e.b

    e = Exercise("question=mean&x=2&y=3&prior_mean=1,-1&prior_sd=0.5&noise_sd=0.5")
    yield "m added without its precision", e.state, solve(e.A, e.m + e.g / e.v)
    yield "prior mean added at the end", e.state, e.m + solve(e.A, e.g / e.v)

    e = Exercise("question=precision&x=-1,1,2&y=0,2,5&prior_sd=0.5&noise_sd=2")
    yield "prior added to every entry", e.state, e.P[0, 0] + e.G / e.v
    yield "both SDs used as variances", e.state, np.eye(2) / e.sd + e.G / e.sigma
    yield "whole sum divided by the variance", e.state, (e.P + e.G) / e.v
    yield "multiplied by the noise variance", e.state, e.P + e.G * e.v

    e = Exercise("question=information&x=-1,1,2&y=0,2,5&prior_mean=1,2&prior_sd=0.5&noise_sd=2")
    yield "S for its inverse", e.state, e.S @ e.m + e.g / e.v
    yield "prior's share subtracted", e.state, e.g / e.v - e.P @ e.m
    yield "sum of x for sum of y", e.state, e.P @ e.m + np.array([e.x.sum(), e.g[1]]) / e.v

    e = Exercise("question=mean&x=0,2&y=1,4&prior_mean=1,-1&prior_cov=2,1,1,1&noise_sd=0.5")
    each = 1 / e.S
    yield "S inverted entry by entry", e.state, solve(each + e.G / e.v, each @ e.m + e.g / e.v)
    own = np.diag(np.diag(each))
    yield "prior's tie ignored", e.state, solve(own + e.G / e.v, own @ e.m + e.g / e.v)
    yield "diagonal not swapped", e.state, (e.A * [[1, -1], [-1, 1]]) @ e.b / det(e.A)

    shared = "x=-1,0,1&y=0,1,5&prior_sd=2&noise_sd=2&at=3"
    e = Exercise(f"question=predictive_mean&{shared}")
    yield "intercept left out", e.state, e.mu[1] * e.at
    yield "least squares used", e.state, e.psi @ solve(e.G, e.g)

    e = Exercise(f"question=curve_variance&{shared}")
    yield "input not squared", e.state, e.Sigma[0, 0] + e.at * e.Sigma[1, 1]
    yield "prior covariance used", e.state, e.psi @ e.S @ e.psi

    e = Exercise("question=predictive_variance&x=0,2&y=1,4&prior_sd=0.5&noise_sd=0.5&at=4")
    curve = e.psi @ e.Sigma @ e.psi
    yield "cross term counted once", e.state, curve - e.at * e.Sigma[0, 1] + e.v
    yield "SDs added and then squared", e.state, (np.sqrt(curve) + e.sigma) ** 2
    yield "noise precision added", e.state, curve + 1 / e.v

    e = Exercise("question=penalty&x=0,1,2&y=1,3,4&prior_sd=2&noise_sd=0.5")
    yield "prior precision alone", e.state, 1 / e.sd**2

    e = Exercise("question=covariance&x=-1,0,2&y=0,1,5&prior_sd=flat&noise_sd=2")
    yield "inverse divided by the variance", e.state, inv(e.G) / e.v
    yield "determinant as ad + bc", e.state, e.v * adjugate(e.G) / (det(e.G) + 2 * e.G[0, 1] ** 2)

    e = Exercise("question=log_evidence&x=2&y=3&prior_mean=1,-1&prior_sd=2&noise_sd=2")
    row = e.Psi[0]
    yield "noise left out", e.state, log_normal(e.y[0] - row @ e.m, row @ e.S @ row)
    after = log_normal(e.y[0] - row @ e.mu, row @ e.Sigma @ row + e.v)
    yield "posterior used for the prior", e.state, after

    e = Exercise("question=noise_variance&x=-2,-1,0,1,2&y=0,2,1,5,4&prior_sd=flat&noise=unknown")
    left = e.y - e.Psi @ solve(e.G, e.g)
    yield "divided by N - 1", e.state, left @ left / 4
    yield "variance of y itself", e.state, e.y.var(ddof=1)


def typed(answer):
    """Return an answer as a student types it: four figures, and semicolons between rows."""
    return "; ".join(" ".join(f"{v:.4g}" for v in row) for row in np.atleast_2d(answer))
