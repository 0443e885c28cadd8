"""The textbook's formulas, stage by stage, each with the ways in which it goes wrong by hand.

To add a mistake, add its words and its formula to the `either` of the stage where it is made.
"""

from blr_app.teaching.attempt import Stage
from blr_app.teaching.mistakes import densities, kernel, posterior, prediction, sums
from blr_app.teaching.problem import Problem

STAGES = {
    each.name: each
    for module in (sums, posterior, prediction, kernel, densities)
    for each in vars(module).values()
    if isinstance(each, Stage)
}


def routes(step: str, given: Problem) -> list[Stage]:
    """Return the right methods for a step, of which the first is the one that the working shows."""
    if step == "log_evidence" and given.rows is not None and given.noise_dof is None:
        both = [densities.log_evidence, densities.evidence_as_density]
        return both[::-1] if given.n == 1 else both
    if step == "mean" and given.prior_cov is None:
        return [posterior.mean, sums.least_squares]
    if step in ("mean", "covariance") and given.noise_dof is None:
        return [STAGES[step], STAGES[f"{step}_as_ridge"]]
    by_kernel = kernel.FROM_KERNEL.get(STAGES[step])
    if by_kernel and given.suits_the_kernel:
        return [STAGES[step], by_kernel]
    return [STAGES[step]]
