"""The component. It owns the state, and each view of it in a browser follows that."""

import json
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import panel as pn
import param
from bokeh.document import Document
from bokeh.model import Model
from panel.config import panel_extension
from panel.custom import JSComponent
from pyviz_comms import JupyterComm  # type: ignore[import-untyped]

from blr_app.analysis import Analysis
from blr_app.data import store
from blr_app.errors import InputError
from blr_app.state import State
from blr_app.state.transition import advance, arrive
from blr_core import Fit
from blr_site.component.link import NO_SITE, Visitor, built_site
from blr_site.component.picture import NotebookPicture, as_html
from blr_site.component.place import Place

# Jupyter and `panel serve --num-threads` deliver messages on threads of their own, and the switch
# that turns off Bokeh's validation while a figure is drawn belongs to the whole process.
_turn = threading.RLock()


class Explorer(JSComponent):
    """Bayesian linear regression, drawn in the browser and worked out here. See `explore`."""

    state = param.String(doc="The figure's state, as in a link. Setting it replaces every key.")

    _esm = Path(__file__).parents[1] / "web" / "component" / "loader.js"
    # Panel would copy a parameter into every visitor's page, so the state travels by the links.
    _rename: ClassVar[Mapping[str, str | None]] = {"state": None}

    def __init__(self, files: dict[str, bytes] | None = None, **params: Any) -> None:
        """`files` holds the tables that a state's `file` may name."""
        if not {"width", "sizing_mode"} & set(params):
            params["sizing_mode"] = "stretch_width"
        super().__init__(**params)  # type: ignore[no-untyped-call]
        self._places: dict[str, Place] = {}
        self._author = self._latest = Visitor(State({}), files or {})
        self._adopt(lambda: arrive(State.parse(self.state), None))
        self.param.watch(self._state_set, "state")

    @property
    def fit(self) -> Fit | None:
        """The fit on screen, or None where the figure says that there is none."""
        with self._working():
            return None if self._analysis.trouble else self._analysis.fit

    def set(self, **changes: object) -> None:
        """Change some keys and keep the rest, as in `set(prior_sd=0.5)`. None removes a key."""
        plain = {
            key: value.tolist() if isinstance(value, np.ndarray | np.generic) else value
            for key, value in changes.items()
        }
        self._adopt(lambda: advance(self._analysis, plain))

    def clone(self, *objects: Any, **params: Any) -> Self:
        return super().clone(**{"files": self._latest.files} | params)

    @contextmanager
    def _working(self) -> Iterator[None]:
        with _turn, store.using(self._latest.tables), np.errstate(all="ignore"):
            yield

    def _state_set(self, event: param.parameterized.Event) -> None:
        if event.new == self._analysis.state.text:
            return
        try:
            with param.discard_events(self):
                self._adopt(lambda: arrive(State.parse(event.new), self._analysis))
        except Exception:
            with param.discard_events(self):
                self.state = self._analysis.state.text
            raise

    def _adopt(self, analyse: Callable[[], Analysis]) -> None:
        """Make a change from Python. Rows that one visitor brought are shown to no other."""
        with _turn:
            with self._working():
                try:
                    analysis = analyse()
                except store.Missing as missing:
                    raise InputError(NO_SITE if missing.key == "data" else str(missing)) from None
                store.keep_only([analysis.state])
            new, author, latest = analysis.state, self._author, self._latest
            uploaded = new.file is not None and new.file not in author.files
            typed = new.y is not None and new.y == latest.state.y != author.state.y
            others = [author, *(place.visitor for place in self._places.values())]
            self._show(analysis, [latest] if uploaded or typed else [latest, *others])

    def _show(self, analysis: Analysis, visitors: list[Visitor]) -> None:
        self._analysis = analysis
        for visitor in visitors:
            visitor.state = analysis.state
        for place in self._places.values():
            place.follow()
        self.state = analysis.state.text

    def _process_event(self, event: Any) -> None:
        message = json.loads(event.data)
        with _turn:
            if not (place := self._places.get(event.model.id)):  # It was removed meanwhile.
                return
            if changed := place.answer(message):
                self._latest = place.visitor
                self._show(changed, [place.visitor])
            if message["ask"] == "rest" and place.picture and self._latest is place.visitor:
                with self._working():
                    place.picture.update(self._analysis)

    def _get_model(
        self,
        doc: Document,
        root: Model | None = None,
        parent: Model | None = None,
        comm: Any = None,
    ) -> Model:
        model = super()._get_model(doc, root, parent, comm)
        constants = {}
        with self._working():
            place = self._places[model.id] = Place(self._author, model, doc, comm)
            if doc.session_context:
                place.visitor = Visitor(self._author.state, self._author.files)
            elif isinstance(comm, JupyterComm):
                place.picture = NotebookPicture(self._analysis)
                constants = {"standIn": place.picture.mark}
            else:
                constants = {"picture": as_html(self._analysis)}
        model.data.esm_constants = constants  # type: ignore[attr-defined]
        return model

    def _cleanup(self, root: Model | None = None) -> None:
        if root and (shown := self._models.get(root.ref["id"])):
            with _turn:
                self._places.pop(shown[0].id).close()
        super()._cleanup(root)

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> Any:
        built_site()  # In a checkout this builds, and any trouble belongs in the cell's output.
        if not panel_extension._loaded:
            pn.extension(inline=True)  # Panel's scripts would otherwise come from the network.
        return super()._repr_mimebundle_(include, exclude)  # type: ignore[no-untyped-call]
