"""The plots of the larger views that an embedded figure can show alone, through the key `only`."""

from typing import NamedTuple


class Plot(NamedTuple):
    """`tap` and `drag` are as in the `plot` macro."""

    view: str
    title: str
    tap: str = ""
    drag: str = ""


_MOVE_ALONG = ("move_along", "at:move_along")
PLOTS = {
    "kernel_map": Plot("kernel", "Prior covariance of two heights", *_MOVE_ALONG),
    "prior_kernel": Plot("kernel", "Prior covariance with the chosen x", *_MOVE_ALONG),
    "equivalent_kernel": Plot("kernel", "Each point's say at the chosen x", *_MOVE_ALONG),
    "ridge_path": Plot("ridge", "The path to least squares", "move_penalty", "now:move_penalty"),
    "ridge_intervals": Plot("ridge", "Credible and confidence intervals"),
    "evidence_surface": Plot("evidence", "Evidence over the two SDs", "move_sds", "sds:move_sds"),
    "rival_evidence": Plot("evidence", "Evidence of each model", "choose_rival"),
    "rival_errors": Plot("evidence", "Errors of each model", "choose_rival"),
    "diagnostic": Plot("assumptions", "Residuals"),
    "ladder": Plot("assumptions", "Intervals from repeated experiments"),
    "coverage": Plot("assumptions", "How often the intervals hold"),
    "pooling": Plot("groups", "Each group's mean"),
    "group_sd": Plot("groups", "How much the groups differ"),
    "row_weights": Plot("outliers", "How much each row counts"),
    "inclusion": Plot("models", "Which terms are in the model"),
    "bayes_factors": Plot("models", "How the prior's scale moves a Bayes factor"),
}
