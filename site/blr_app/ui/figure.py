"""One figure: a state, its analysis, and the views that show it."""

import time

from panel.viewable import Viewable, Viewer

from blr_app.analysis import Analysis
from blr_app.data.store import is_own_table
from blr_app.runtime import pace
from blr_app.state.history import History
from blr_app.ui import screen
from blr_app.ui.canvas import Canvas
from blr_app.ui.fragment import Fragment
from blr_app.ui.templating import render

_WORDS_SECONDS = 0.12


class Figure(Viewer):
    """Only the views on screen are drawn. One that has been closed is kept for reopening."""

    def __init__(self, analysis: Analysis, history: History | None = None) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.analysis = analysis
        self.history = history or History()
        self.canvases: dict[str, Canvas] = {}
        self._shown: list[Canvas] = []
        self._page = Fragment()
        self._dragging = self._words_owed = False
        self._worded = 0.0
        self.draw()

    def __panel__(self) -> Viewable:
        return self._page

    @property
    def html(self) -> str:
        """The markup around the views, with an empty slot for each of `canvases` that is shown."""
        return str(self._page.html)

    def advance(self, analysis: Analysis, gesture: int | None = None) -> None:
        """Move to a new state, as a step that can be undone."""
        history = self.history.after(self.analysis.state, analysis.state, gesture)
        self._move(analysis, history, dragging=gesture is not None)

    def settle(self) -> None:
        """End a drag. A fit that made do with few draws is made again with all of them."""
        if self.analysis.model.draws != pace.draws():
            self.analysis = Analysis(self.analysis.state.under({}), self.analysis)
        self.draw()

    def travel(self, back: bool) -> None:
        """Undo, or redo."""
        history, state = (self.history.undo if back else self.history.redo)(self.analysis.state)
        self._move(Analysis(state, self.analysis).checked(), history, dragging=False)

    def _move(self, analysis: Analysis, history: History, dragging: bool) -> None:
        """If drawing fails, the figure goes back to where it was."""
        before = self.analysis, self.history
        if is_own_table(self.analysis.state) and analysis.data is not self.analysis.data:
            for canvas in self.canvases.values():
                canvas.forget()
        self.analysis, self.history = analysis, history
        try:
            self.draw(dragging)
        except BaseException:
            self.analysis, self.history = before
            self.draw()
            raise

    def draw(self, dragging: bool = False) -> None:
        self._dragging, self._words_owed = dragging, False
        if dragging:
            self._follow(words=time.perf_counter() - self._worded > _WORDS_SECONDS)
            return
        plan = screen.plan(self.analysis.state)
        self.canvases |= {name: Canvas(name) for name in plan.canvases if name not in self.canvases}
        self._shown = [self.canvases[name] for name in plan.canvases]
        for canvas in self._shown:
            canvas.draw(self.analysis, dragging)
        if len(self._page.children) != len(self.canvases):
            self._page.children = {name: canvas.fragment for name, canvas in self.canvases.items()}
        self._page.html = render(
            plan.template,
            plan=plan,
            state=self.analysis.state,
            can_undo=bool(self.history.past),
            can_redo=bool(self.history.future),
        )

    def _follow(self, words: bool) -> None:
        """Keep up with a drag: plots at every step, and text only as fast as it can be read."""
        for canvas in self._shown:
            if canvas.name not in screen.STILL_UNDER_A_DRAG and (words or canvas.charts):
                canvas.draw(self.analysis, dragging=True, words=words)
        self._words_owed = not words
        if words:
            self._worded = time.perf_counter()

    @property
    def busy(self) -> bool:
        return self._words_owed or any(canvas.busy for canvas in self._shown)

    def work(self) -> None:
        """Carry on for a moment with what has been put off."""
        canvas = next((canvas for canvas in self._shown if canvas.busy), None)
        if self._words_owed:
            self._follow(words=True)
        elif canvas and canvas.work():
            canvas.draw(self.analysis, self._dragging)
