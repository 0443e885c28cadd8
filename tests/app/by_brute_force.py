"""Posteriors past the conjugate one, on plain dense grids and without the project's code."""

import numpy as np
from scipy import stats


def over_sds(psi, y, priors, nodes, groups=None, errors=1.0):
    """Return the weights' means and SDs. `nodes` are (σ, τ, log prior), and priors (mean, SD)."""
    psi, y = np.array(psi, float), np.array(y, float)
    centre, sds = np.array(priors, float).T
    same = np.zeros((len(y),) * 2) if groups is None else np.equal.outer(groups, groups) * 1.0
    bars = np.ones(len(y)) * errors
    # With equal error bars, or one row to a group, these directions have independent noise.
    sizes, turn = np.linalg.eigh(same) if np.ptp(bars) == 0 else (same.diagonal(), np.eye(len(y)))
    psi, y = turn.T @ psi, turn.T @ (y - psi @ centre)
    logs, means, variances = [], [], []
    for sigma, tau, log_prior in nodes:
        noise = (sigma * bars) ** 2 + tau**2 * sizes
        cov = np.linalg.inv(psi.T / noise @ psi + np.diag(sds**-2.0))
        mean = cov @ (psi.T / noise @ y)
        misfit = y / noise @ (y - psi @ mean)
        logs.append(log_prior - (np.log(noise).sum() - np.linalg.slogdet(cov)[1] + misfit) / 2)
        means.append(centre + mean)
        variances.append(cov.diagonal())
    return moments(np.array(logs), np.array(means), np.array(variances))


def student_line(x, y, w, sigma, dof):
    """Return the log-likelihood of lines, whose intercepts and slopes are on w's last axis."""
    misses = np.asarray(y) - w[..., :1] - w[..., 1:] * np.asarray(x)
    return stats.t.logpdf(misses, dof, scale=sigma).sum(axis=-1)


def lines(left, right, bottom, top, count=301):
    steps = np.linspace(left, right, count), np.linspace(bottom, top, count)
    return np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2)


def moments(logs, means, variances=0.0):
    shares = np.exp(logs - logs.max())
    shares /= shares.sum()
    mean = shares @ means
    return mean, np.sqrt(shares @ ((means - mean) ** 2 + variances))
