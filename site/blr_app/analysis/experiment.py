"""The repeated experiment for a scenario's generated data."""

from collections.abc import Iterator
from functools import partial

from blr_app.analysis.analysis import Analysis
from blr_app.data.generated import Process
from blr_app.notes import Note
from blr_core.diagnostics import coverage


def repeat(analysis: Analysis, process: Process) -> Iterator[coverage.Experiment | Note | None]:
    state = analysis.state
    classical = {"prior_sd": "flat", "prior_mean": 0, "noise": "unknown", "noise_sd": 1}
    flat = Analysis(state.changed(classical), analysis)
    if flat.trouble:
        more = {"n": len(flat.data)} if flat.n < len(flat.data) else {"basis": "linear"}
        offer = "See all points" if "n" in more else "Use a straight line"
        return iter([Note(f"The experiment uses a flat prior. {flat.trouble.text}", offer, more)])
    if flat.data.truth is None or not flat.model.is_conjugate:
        return iter([Note("The experiment needs x and y as they were made, and normal noise.")])
    noise = partial(process.errors, dials=state)
    world = coverage.World(
        flat.data.truth, noise, process.curve, process.noise_sd, flat.true_weights
    )
    return coverage.repeat(flat.fit, world, state.repeats, state.seed)
