"""One view in one figure: its charts, its markup and any slow work that it has put off."""

import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any, Generic, TypeVar

from blr_app.analysis import Analysis, Undefined
from blr_app.analysis.needs import Need
from blr_app.state.plots import PLOTS
from blr_app.ui.chart import Chart
from blr_app.ui.controls import control
from blr_app.ui.controls.forms import Control
from blr_app.ui.fragment import Fragment
from blr_app.ui.templating import render

T = TypeVar("T")

_SLICE_SECONDS = 0.008  # Half a frame, so that a slider never waits long behind slow work.


@dataclass
class _Job(Generic[T]):
    key: Hashable
    steps: Iterator[T] | None
    result: T | None = None
    shown: float = 0.0  # The share done that the view last drew.


class Canvas:
    """What a view's `draw(analysis, canvas)` draws on. It returns its template's variables.

    The template has the view's name, unless the variable `template` gives another.
    A view whose `NEEDS` are not met, or that raises `Undefined`, shows that note in its place.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self.fragment = Fragment()
        self.words = True  # Off for most steps of a drag, when the template is not rendered.
        self.charts: dict[str, Chart] = {}
        self._draw: Callable[[Analysis, Canvas], dict[str, object]]
        view = import_module(f"blr_app.views.{name}")
        self._draw = view.draw
        self._needs: tuple[Need, ...] = getattr(view, "NEEDS", ())
        self._used: list[Chart] = []
        self._jobs: dict[str, _Job[Any]] = {}
        self._wanted: list[_Job[Any]] = []
        self._kept: dict[str, Any] = {}
        self._hidden: tuple[str, ...] = ()
        self._dragging = False
        self._tabulated: str | None = None

    def chart(self, name: str) -> Chart:
        """Return the chart of this name, cleared. Names are unique across views."""
        if name not in self.charts:
            self.charts[name] = Chart(name)
        self._used.append(chart := self.charts[name])
        chart.begin(self._hidden, self._dragging, name == self._tabulated)
        return chart

    def controls(self, analysis: Analysis, *keys: str) -> list[Control]:
        """Return the controls for some keys. A slider's ends hold still while it is dragged."""
        found = [control(key, analysis) for key in keys]
        return [
            replace(c, track=self.steady(f"track {c.key.name}", c.track)) if c.track else c
            for c in found
        ]

    def steady(self, name: str, value: T) -> T:
        """Return `value`; but under a drag, what it was before the drag."""
        if not self._dragging or name not in self._kept:
            self._kept[name] = value
        kept: T = self._kept[name]
        return kept

    def store(self, name: str, make: Callable[[], T]) -> T:
        """Return something that lasts from one drawing to the next, making it the first time."""
        if name not in self._kept:
            self._kept[name] = make()
        kept: T = self._kept[name]
        return kept

    def rests(self, key: Hashable) -> bool:
        """Tell whether a view may skip this step of a drag, which has left its `key` as it was."""
        before, self._kept["rests"] = self._kept.get("rests"), key
        return not self.words and key == before

    def later(self, name: str, key: Hashable, steps: Callable[[], Iterator[T]]) -> T | None:
        """Return the last thing that `steps()` yielded once it has ended, and None until then.

        It runs between inputs, a few steps at a time, and starts again when `key` changes.
        """
        if name not in self._jobs or self._jobs[name].key != key:
            self._jobs[name] = _Job(key, steps())
        self._wanted.append(job := self._jobs[name])
        return job.result if job.steps is None else None

    def latest(
        self, name: str, key: Hashable, steps: Callable[[], Iterator[T | None]]
    ) -> tuple[T | None, bool]:
        """Like `later`, but give the last result meanwhile, and tell whether it is up to date."""
        result = self.later(name, key, steps)
        if result is not None:
            self._kept[f"latest {name}"] = result
        return self._kept.get(f"latest {name}"), result is not None

    def share_done(self, name: str) -> float:
        """Return how far slow work has come, if it yields that as a float on the way."""
        job = self._jobs[name]
        job.shown = job.result if isinstance(job.result, float) else 0.0
        return job.shown

    def forget(self) -> None:
        """Let go of slow work and its results, which would keep replaced rows in memory."""
        self._jobs, self._wanted, self._kept = {}, [], {}

    @property
    def busy(self) -> bool:
        return any(job.steps is not None for job in self._wanted)

    def work(self) -> bool:
        """Give one slice of time to the slow work, and tell whether there is news to draw."""
        job = next(job for job in self._wanted if job.steps is not None)
        steps, job.steps = job.steps, None  # So that a job which raises is not tried again.
        end = time.perf_counter() + _SLICE_SECONDS
        for job.result in steps or ():
            if time.perf_counter() > end:
                job.steps = steps
                return isinstance(job.result, float) and job.result > job.shown + 0.04
        return True

    def draw(self, analysis: Analysis, dragging: bool, words: bool = True) -> None:
        self._used, self._wanted = [], []
        self._hidden, self._dragging = analysis.state.hide, dragging
        self.words = words
        self._tabulated = analysis.state.tabulate
        lacking = next(filter(None, (need(analysis) for need in self._needs)), None)
        try:
            variables = {} if lacking else self._draw(analysis, self)
        except Undefined as undefined:
            lacking = undefined.note
        if lacking:
            self._wanted = []
            self.fragment.html = render("undefined", view=self.name, note=lacking)
            return
        for chart in self._used:
            chart.finish()
        if len(self.fragment.children) != len(self.charts):
            self.fragment.children = {name: chart.plot for name, chart in self.charts.items()}
        only = [name for name in analysis.state.only if PLOTS[name].view == self.name]
        if only and analysis.state.views:
            drawn = {chart.name: chart for chart in self._used}
            variables = {"template": "only", "names": only, "charts": drawn, "busy": self.busy}
            variables["plots"] = PLOTS
        if not words:
            return
        template = str(variables.pop("template", self.name))
        html = render(template, view=self.name, state=analysis.state, **variables)
        if html != self.fragment.html:
            self.fragment.html = html
