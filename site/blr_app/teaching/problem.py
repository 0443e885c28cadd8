"""The numbers that a calculation by hand starts from."""

from dataclasses import astuple, dataclass

import numpy as np

from blr_app.data.dataset import Array
from blr_app.teaching.working import Working

_MOST_ROWS = 30  # Past this nobody goes through the rows, so their sums stand for them.


@dataclass(frozen=True, eq=False)
class Problem:
    """A flat prior has no `prior_cov`, and known noise has no `noise_dof`.

    `variance` is σ², or the guess at it. `products` is [Ψ y]ᵀ[Ψ y], and `rows` is [Ψ y] or None.
    """

    n: int
    rows: Array | None
    products: Array
    prior_mean: Array
    prior_cov: Array | None
    variance: float
    noise_dof: float | None
    probe: Array | None
    psi: Array

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Problem) and self._numbers() == other._numbers()

    def __hash__(self) -> int:
        return hash(self._numbers())

    def _numbers(self) -> tuple[bytes | None, ...]:
        return tuple(None if v is None else np.asarray(v, float).tobytes() for v in astuple(self))

    @property
    def size(self) -> int:
        return len(self.psi)

    @property
    def classical(self) -> bool:
        """Whether the prior is flat and the noise unknown, so that s² takes the place of σ²."""
        return self.prior_cov is None and self.noise_dof is not None

    @property
    def line(self) -> bool:
        """Whether the rows are at hand, and hold a constant and one other term."""
        return self.rows is not None and self.size == 2 and bool((self.rows[:, 0] == 1).all())

    @property
    def suits_the_kernel(self) -> bool:
        """Whether there is a kernel, and its matrix is no larger than the weights' is."""
        known = self.rows is not None and self.prior_cov is not None and self.noise_dof is None
        return known and self.n <= self.size


def problem_of(working: Working) -> Problem:
    y, moment = working.analysis.y, working.moment[:, None]
    few = 0 < working.n <= _MOST_ROWS
    return Problem(
        n=working.n,
        rows=np.column_stack([working.some_rows(working.n), y]) if few else None,
        products=np.block([[working.gram, moment], [moment.T, np.array([[y @ y]])]]),
        prior_mean=np.zeros(working.size) if working.flat else working.prior_mean,
        prior_cov=None if working.flat else working.prior_cov,
        variance=np.nan if working.flat and working.unknown else working.variance,
        noise_dof=working.state.noise_dof if working.unknown else None,
        probe=None if working.state.probe is None else working.probe,
        psi=working.psi,
    )
