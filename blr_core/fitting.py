"""The way in from Python: a formula and a frame."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from blr_core.arguments import whole
from blr_core.errors import ModelError, nearest, quoted
from blr_core.inference.fit import Fit
from blr_core.model.columns import Data, names_of
from blr_core.model.formula import Formula
from blr_core.model.model import DRAWS, Model
from blr_core.model.noise import KnownNoise, Noise, UnknownNoise
from blr_core.model.priors import Conjugate, Normal
from blr_core.model.syntax import parse

if TYPE_CHECKING:
    from blr_core.model.scale_priors import ScalePrior


def fit(
    formula: str,
    data: Data,
    *,
    where: str | None = None,
    errors: str | None = None,
    priors: Mapping[str, Normal] | Conjugate | None = None,
    noise: Noise | ScalePrior | None = None,
    tails: float | None = None,
    group_sd: ScalePrior | float | None = None,
    draws: int = DRAWS,
    seed: int = 0,
    seen: int | None = None,
) -> Fit:
    """Fit a formula to a dict of columns, or to a pandas or polars frame.

    Left out, each weight's prior is flat, p(σ) ∝ 1/σ, and error bars stand as they are given.
    """
    named = {} if isinstance(priors, Conjugate) else priors or {}
    for name, prior in named.items():
        if not isinstance(prior, Normal):
            raise ModelError(f"The prior for {quoted(name)} must be a Normal, and is {prior!r}.")
    model = Model(
        Formula.parse(formula, names_of(data)),
        where=None if where is None else parse(where),
        errors=errors,
        conjugate=priors if isinstance(priors, Conjugate) else Conjugate(),
        priors=tuple(named.items()),
        noise=noise or (UnknownNoise() if errors is None else KnownNoise(1.0)),
        tails=tails,
        group_sd=group_sd,
        draws=draws,
        seed=seed,
    )
    if group_sd is not None and not model.formula.group:
        raise ModelError("group_sd needs groups. Add (1 | group) to the formula.")
    rows = model.selection.rows(data)
    if rows.left_out and not len(rows):
        raise ModelError(f"No row can be used. {' '.join(map(str, rows.left_out))}")
    found = Fit(model, rows, None if seen is None else whole("seen", seen, most=len(rows)))
    for name in found.unused_priors:
        raise ModelError(
            f"There is no term {quoted(name)} to put a prior on. {nearest(name, found.terms)}"
        )
    _ = found.posterior
    return found
