"""Inverting, multiplying and squaring, which go wrong in the same ways wherever they are done."""

from functools import partial
from typing import Any

import numpy as np

from blr_app.data.dataset import Array
from blr_app.teaching.attempt import Attempt

_MOST_TO_LEAVE_OUT = 6


def droppable(count: int) -> range:
    """The places in a list, if it is so short that leaving out each can be tried."""
    return range(count if 1 < count <= _MOST_TO_LEAVE_OUT else 0)


def diagonal(matrix: Array) -> Array:
    return np.diag(matrix.diagonal())


def inverted(hand: Attempt, matrix: Array, name: str) -> Any:
    """The adjugate over the determinant, as it is taught for two rows."""
    inverse = np.linalg.inv(matrix)
    if len(matrix) <= 3:
        exact = np.linalg.det(matrix)
        adjugate, determinant = inverse * exact, hand.write("determinant", exact)
        if len(matrix) == 2 and matrix[0, 1]:
            (a, b), (c, d) = matrix
            adjugate = hand.either(
                adjugate,
                {
                    f"the off-diagonal signs are not changed in inverting {name}": (
                        lambda: np.array([[d, b], [c, a]])
                    ),
                    f"the diagonal entries are not swapped in inverting {name}": (
                        lambda: np.array([[a, -b], [-c, d]])
                    ),
                },
                {f"{name} is only divided by its determinant, not inverted": lambda: matrix},
            )
            determinant = hand.either(
                determinant,
                {f"the determinant of {name} is taken as ad + bc": lambda: a * d + b * c},
                {
                    f"the determinant of {name} is taken as bc − ad": lambda: b * c - a * d,
                    f"the determinant of {name} is taken as ad alone": lambda: a * d,
                    f"the determinant of {name} is taken as ad − b": lambda: a * d - b,
                },
            )
        factor = hand.write("factor", 1 / determinant)
        if len(matrix) > 1:
            factor = hand.either(
                factor,
                {f"the division by the determinant of {name} is missing": lambda: 1},
                {f"the determinant of {name} multiplies where it should divide": lambda: exact},
            )
        inverse = adjugate * factor
    inverse = hand.either(
        inverse,
        {f"{name} where {_bracketed(name)}⁻¹ belongs": lambda: matrix},
        {
            f"{name} is inverted entry by entry": lambda: np.where(matrix, 1 / matrix, 0),
            f"only the diagonal of {name} is inverted": lambda: np.diag(1 / matrix.diagonal()),
        },
    )
    return hand.write("inverse", inverse)


def _bracketed(name: str) -> str:
    return name if len(name) == 1 else f"({name})"


def solved(hand: Attempt, matrix: Array, vector: Array, name: str) -> Any:
    inverse = inverted(hand, matrix, name)
    weights = hand.either(
        inverse @ vector,
        {},
        {
            "the inverse's off-diagonal entries are dropped from the product": (
                lambda: inverse.diagonal() * vector
            ),
            "each row of the inverse is summed before it is multiplied": (
                lambda: inverse.sum(axis=1) * vector
            ),
            "the entries of the vector that the inverse multiplies are in reverse order": (
                lambda: inverse @ vector[::-1]
            ),
        },
    )
    return hand.either(weights, {"the weights are in reverse order": lambda: weights[::-1]})


def sandwiched(hand: Attempt, psi: Array, matrix: Array, name: str) -> Any:
    """ψᵀ matrix ψ."""
    terms = hand.write("terms", np.outer(psi, psi) * matrix)
    own = np.trace(terms)
    cross = terms.sum() - own
    return hand.either(
        own + cross,
        {
            f"the cross terms, from the off-diagonal entries of {name}, are dropped": lambda: own,
            "the cross term is counted once, and not twice": lambda: own + cross / 2,
            "the cross terms have the wrong sign": lambda: own - cross,
            f"the entries of ψ are not squared on the diagonal of {name}": (
                lambda: psi @ matrix.diagonal() + cross
            ),
        },
        {
            f"{name} is multiplied by ψ on one side only": lambda: (matrix @ psi).sum(),
            f"the diagonal of {name} is added up without ψ": lambda: np.trace(matrix),
            f"the entries of {name} are added up without ψ": lambda: matrix.sum(),
            f"only the first entry of {name} is used": lambda: matrix[0, 0],
            f"the first diagonal entry of {name} is left out": lambda: own + cross - terms[0, 0],
        },
    )


def squared(hand: Attempt, residuals: Array) -> Any:
    """The sum of their squares."""
    squares = hand.write("squares", residuals**2)
    total = squares.sum()
    one_short = {
        f"the square of residual {i + 1} is left out of the sum": partial(float, total - squares[i])
        for i in droppable(len(squares))
    }
    return hand.either(
        total,
        {
            "the residuals are added without being squared": residuals.sum,
            "the sizes of the residuals are added, and not their squares": abs(residuals).sum,
        },
        {
            "the residuals are added first and squared afterwards": lambda: residuals.sum() ** 2,
            "the square of a negative residual is left negative": (
                lambda: residuals @ abs(residuals)
            ),
            **one_short,
        },
    )


def rooted(hand: Attempt, variance: Any) -> Any:
    words = "the square root is taken, which gives an SD and not a variance"
    return hand.either(variance, {words: lambda: np.sqrt(variance)})
