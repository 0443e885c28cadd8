"""The same posteriors by textbook formulas on fine, fixed grids, with SciPy's densities."""

import numpy as np
from scipy import interpolate, optimize, special, stats

import blr_core as blr

FLAT = (0.0, np.inf)


def scipy_prior(prior):
    """Return SciPy's distribution of the SD, or for an inverse gamma, of its square."""
    return {
        blr.HalfNormal: lambda: stats.halfnorm(scale=prior.sd),
        blr.HalfCauchy: lambda: stats.halfcauchy(scale=prior.scale),
        blr.Exponential: lambda: stats.expon(scale=1 / prior.rate),
        blr.Uniform: lambda: stats.uniform(prior.low, prior.high - prior.low),
        blr.InverseGamma: lambda: stats.invgamma(prior.shape, scale=prior.scale),
    }[type(prior)]()


def log_prior(prior, sd):
    if prior is None:
        return -np.log(sd)
    if isinstance(prior, blr.HalfStudent):
        return np.log(2) + stats.t.logpdf(sd, prior.dof, scale=prior.scale)
    if isinstance(prior, blr.InverseGamma):
        return scipy_prior(prior).logpdf(sd**2) + np.log(2 * sd)
    return scipy_prior(prior).logpdf(sd)


def axis(prior, low, high, count):
    """Return the middles of equal cells in the log of an SD, and their log prior masses."""
    edges = np.linspace(np.log(low), np.log(high), count + 1)
    sds = np.exp((edges[1:] + edges[:-1]) / 2)
    return sds, log_prior(prior, sds) + np.log(sds * (edges[1] - edges[0]))


def fixed(sd):
    return np.array([float(sd)]), np.zeros(1)


def moments(values, shares):
    mean = shares @ values
    return mean, np.sqrt(shares @ (values - mean) ** 2)


def scale_interval(sds, shares):
    """Return the 95% interval, from a spline through the log density on cells 50 times finer."""
    logs, step = np.log(sds), np.log(sds[1] / sds[0])
    ends = np.linspace(logs[0] - step / 2, logs[-1] + step / 2, 50 * len(sds) + 1)[1:]
    spline = interpolate.CubicSpline(logs, np.log(shares + 1e-30))
    below = np.cumsum(special.softmax(spline(ends - step / 100)))
    return np.exp(np.interp([0.025, 0.975], below, ends))


class Grid:
    """Normal noise. The groups' effects are weights like any other, in one dense matrix."""

    def __init__(self, psi, y, priors, noise, errors=None, codes=None, spread=None):
        errors = np.ones(len(y)) if errors is None else errors
        count = 0 if codes is None else codes.max() + 2  # The last group has no rows.
        spread = spread or fixed(1)
        self.sds, self.taus, self.size = noise[0], spread[0], psi.shape[1]
        sd, tau = (each.ravel() for each in np.meshgrid(noise[0], spread[0], indexing="ij"))
        x = (np.hstack([psi, np.eye(count)[codes]]) if count else psi) / errors[:, None]
        centre = np.append([mean for mean, _ in priors], np.zeros(count))
        widths = np.hstack(
            [np.tile([w for _, w in priors], (len(sd), 1)), np.tile(tau, (count, 1)).T]
        )
        precision = x.T @ x / sd[:, None, None] ** 2 + np.eye(len(centre)) / widths[:, None] ** 2
        self.cov, target = np.linalg.inv(precision), y / errors - x @ centre
        move = self.cov @ (target @ x) / sd[:, None] ** 2
        misfit = ((target - move @ x.T) ** 2).sum(1) / sd**2 + ((move / widths) ** 2).sum(1)
        logs = -misfit / 2 - np.linalg.slogdet(precision)[1] / 2 - np.log(errors).sum()
        logs -= len(y) * np.log(sd * np.sqrt(2 * np.pi)) + np.log(
            widths[:, np.isfinite(widths[0])]
        ).sum(1)
        logs += np.add.outer(noise[1], spread[1]).ravel()
        self.log_evidence, self.shares = special.logsumexp(logs), special.softmax(logs)
        self.means, self.sd = centre + move, sd

    def of(self, row, error=0.0):
        """Return the mean, SD and 95% interval of row @ (w, u), plus any noise."""
        row = np.pad(np.asarray(row, float), (0, self.means.shape[1] - len(row)))
        means, sds = self.means @ row, np.sqrt(self.cov @ row @ row + (error * self.sd) ** 2)
        mean = self.shares @ means
        sd = np.sqrt(self.shares @ ((means - mean) ** 2 + sds**2))

        def short(value, p):
            return self.shares @ special.ndtr((value - means) / sds) - p

        reach = mean - 9 * sd, mean + 9 * sd
        return mean, sd, *(optimize.brentq(short, *reach, (p,), 1e-9 * sd) for p in (0.025, 0.975))

    def scale(self, of_groups=False):
        values = self.taus if of_groups else self.sds
        shares = self.shares.reshape(len(self.sds), -1).sum(axis=0 if of_groups else 1)
        return *moments(values, shares), *scale_interval(values, shares)


class TailedGrid:
    """A line with Student-t noise, on a grid in its intercept, its slope and σ."""

    def __init__(self, x, y, tails, intercepts, slopes, noise, priors=(FLAT, FLAT), errors=None):
        self.tails, self.sds = tails, noise[0]
        self.a, self.b, self.sd = np.meshgrid(
            intercepts, slopes, noise[0], indexing="ij", sparse=True
        )
        logs = noise[1] + np.log(np.diff(intercepts)[0] * np.diff(slopes)[0])
        for values, (mean, sd) in zip((self.a, self.b), priors, strict=True):
            logs = logs + (stats.norm.logpdf(values, mean, sd) if sd < np.inf else 0 * values)
        for case in zip(x, y, np.ones(len(y)) if errors is None else errors, strict=True):
            logs = logs + self.log_density(*case)
        self.log_evidence, self.shares = special.logsumexp(logs), special.softmax(logs)
        self.weights = [
            moments(intercepts, self.shares.sum(axis=(1, 2))),
            moments(slopes, self.shares.sum(axis=(0, 2))),
        ]

    def log_density(self, x, y, error=1.0):
        z = (y - self.a - self.b * x) / (self.sd * error)
        peak = stats.t.logpdf(0, self.tails) - np.log(self.sd * error)
        return peak - (self.tails + 1) / 2 * np.log1p(z**2 / self.tails)

    def predictive_cdf(self, x, y):
        kept = self.shares > 1e-9
        z = ((y - self.a - self.b * x) / self.sd)[kept]
        return self.shares[kept] @ special.stdtr(self.tails, z)

    def scale(self):
        shares = self.shares.sum(axis=(0, 1))
        return *moments(self.sds, shares), *scale_interval(self.sds, shares)


def described(distribution, place=None):
    """Return the mean, SD and 95% interval of one of ours."""
    values = distribution.mean, distribution.sd, *distribution.interval()
    return [each if place is None else each[place] for each in values]


def assert_within(ours, expected, share):
    """Compare (mean, SD, ...) to this share of the SD."""
    np.testing.assert_allclose(ours, expected, rtol=0, atol=share * expected[1])
