"""What is worked out from the rows alone: their products, residuals and least squares."""

from functools import partial
from typing import Any

import numpy as np

from blr_app.data.dataset import Array
from blr_app.teaching.attempt import Attempt, Way, present, stage
from blr_app.teaching.mistakes.algebra import diagonal, droppable, solved, squared


def rows(hand: Attempt) -> tuple[Array, Array]:
    """Ψ and y, as they are copied from the question."""
    table, given = present(hand.given.rows), hand.given
    places = droppable(given.n)
    ways = {f"point {i + 1} is left out": partial(np.delete, table, i, 0) for i in places}
    if given.line:
        ones, x, y = table.T
        ways["x and y have changed places"] = partial(np.column_stack, [ones, y, x])
        ways["the minus signs of x are dropped"] = partial(np.column_stack, [ones, abs(x), y])
        ways["Ψ has the columns x and y, where it needs ones and x"] = partial(
            np.column_stack, [x, y, y]
        )
    table = hand.either(table, {}, ways, throughout=True)
    return table[:, :-1], table[:, -1]


def _sum(hand: Attempt, total: Any) -> Any:
    def averaged() -> Any:
        return total / hand.given.n

    as_one = {"all N points count as one, so that σ² stands where σ²/N belongs": averaged}
    right = hand.either(total, {}, {"the sums are divided by N": averaged})
    return hand.either(right, as_one if hand.given.size == 1 else {}, throughout=True)


@stage("ΨᵀΨ", "Entry (i, j) of ΨᵀΨ is term i times term j, summed over the points.")
def gram(hand: Attempt) -> Any:
    if hand.given.rows is None:
        return _sum(hand, hand.given.products[:-1, :-1])
    design, _ = rows(hand)
    right, totals = design.T @ design, design.sum(axis=0)
    rare: dict[str, Way] = {
        "ΨΨᵀ where ΨᵀΨ belongs": lambda: design @ design.T,
        "the off-diagonal sums are left out": lambda: diagonal(right),
        "the columns of Ψ are in reverse order": lambda: right[::-1, ::-1],
    }
    if hand.given.line:
        n, total, x = len(design), totals[1], design[:, 1]

        def matrix(first: float, last: Any) -> Array:
            return np.array([[first, total], [total, last]])

        rare |= {
            "the first entry is 1, where the ones add up to N": lambda: matrix(1, x @ x),
            "the sum of x is squared, where the squares should be summed": (
                lambda: matrix(n, total**2)
            ),
            "the square of a negative x is left negative": lambda: matrix(n, x @ abs(x)),
            "x is not squared in the last entry": lambda: matrix(n, total),
            "the column of ones is left out of Ψ": lambda: [[x @ x]],
        }
    return _sum(hand, hand.either(right, {}, rare))


@stage("Ψᵀy", "Entry i of Ψᵀy is term i times y, summed over the points.")
def moment(hand: Attempt) -> Any:
    if hand.given.rows is None:
        return _sum(hand, hand.given.products[:-1, -1])
    design, y = rows(hand)
    right = design.T @ y
    rare: dict[str, Way] = {"the entries of Ψᵀy are in reverse order": lambda: right[::-1]}
    if hand.given.line:
        x = design[:, 1]
        rare |= {
            "the sums of x and y are multiplied, where the products should be summed": (
                lambda: [y.sum(), x.sum() * y.sum()]
            ),
            "the first entry is the sum of x, and not of y": lambda: [x.sum(), x @ y],
            "a minus sign is lost in a product of x and y": lambda: [y.sum(), abs(x * y).sum()],
        }
    return _sum(hand, hand.either(right, {}, rare))


@stage("the least-squares weights", "The least-squares weights solve ΨᵀΨ w = Ψᵀy.")
def least_squares(hand: Attempt) -> Any:
    weights = solved(hand, hand(gram), hand(moment), "ΨᵀΨ")
    if not hand.given.line:
        return weights
    design, y = rows(hand)
    x, slope = design[:, 1], weights[-1]

    def through_the_means(slope: Any) -> list[Any]:
        return [y.mean() - slope * x.mean(), slope]

    ends = (y[-1] - y[0]) / (x[-1] - x[0])
    rare = {
        "the slope times the mean of x is added to the mean of y, and not taken from it": (
            lambda: [y.mean() + slope * x.mean(), slope]
        ),
        "the intercept is taken to be the mean of y": lambda: [y.mean(), slope],
        "the slope comes from sums that are not centred": lambda: through_the_means(
            x @ y / (x @ x)
        ),
        "the slope's fraction is upside down": lambda: through_the_means(1 / slope),
        "the line is forced through the origin": lambda: [0, x @ y / (x @ x)],
        "the line joins the first point to the last": lambda: [y[0] - ends * x[0], ends],
    }
    of_two_groups = {
        "the second weight is the mean where x is 1, and not the gap between the two means": (
            lambda: [weights[0], weights.sum()]
        ),
        "the baseline is the group where x is 1, and not where it is 0": (
            lambda: [weights.sum(), -slope]
        ),
    }
    return hand.either(weights, of_two_groups if set(x) == {0, 1} else {}, rare)


def misses(hand: Attempt, weights: Array) -> Any:
    """y − Ψw."""
    design, y = rows(hand)
    fitted = design @ weights
    rare = {
        "the fitted values are taken for the residuals": lambda: fitted,
        "the fitted values are not subtracted from y": lambda: y,
        "the fitted values are added to y, and not subtracted": lambda: y + fitted,
        "the residuals are taken from the mean of y, and not from the fit": lambda: y - y.mean(),
    }
    common = {
        "the weights are applied in reverse order": lambda: y - design @ weights[::-1],
        "the first weight is left out of the fitted values": (
            lambda: y - design[:, 1:] @ weights[1:]
        ),
    }
    return hand.either(y - fitted, common, rare)


def error_from_sums(hand: Attempt, weights: Array) -> Any:
    """‖y − Ψw‖², where there are too many rows to go through."""
    extended = np.append(weights, -1)
    return extended @ hand.given.products @ extended


@stage("the residuals y − Ψw", "A residual is a point's y less the curve's height at its x.")
def residuals(hand: Attempt) -> Any:
    best = {"the least-squares weights are used, and not the given w": lambda: hand(least_squares)}
    return misses(hand, hand.either(present(hand.given.probe), {}, best))


@stage("the squared error E", "E is the sum of the squares of the residuals y − Ψw.")
def squared_error(hand: Attempt) -> Any:
    given = hand.given
    few = given.rows is not None
    total = squared(hand, hand(residuals)) if few else error_from_sums(hand, present(given.probe))
    common = {
        "the sum of squares is divided by N": lambda: total / given.n,
        "the sum of squares is halved": lambda: total / 2,
        "the square root of the sum of squares is taken": lambda: np.sqrt(total),
    }
    return hand.either(total, common)
