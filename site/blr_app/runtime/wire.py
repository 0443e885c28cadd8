"""A figure's Bokeh document as JSON for the page: whole at first, then one patch for a change.

Left to itself, a Bokeh document walks every property of every model whenever one is added, and
gzips each array. Here a model is visited once, when first sent, and columns travel beside the
patch. That relies on a figure never dropping a model. tests/app/test_wire.py holds the result to
Bokeh's own.
"""

from binascii import b2a_base64
from typing import Any

import bokeh
import numpy as np
from bokeh.core.serialization import Serializer
from bokeh.document import Document
from bokeh.document.events import ColumnDataChangedEvent, DocumentChangedEvent
from bokeh.model import Model
from bokeh.models import ColumnDataSource
from panel.io.state import state as panel_state
from panel.viewable import Viewable

from blr_app.ui.fragment import FragmentModel


class Wire(Serializer):
    def __init__(self, component: Viewable) -> None:
        super().__init__()
        self._events: list[DocumentChangedEvent] = []
        self._sources: dict[str, Any] = {}
        self._sent: dict[str, dict[str, Any]] = {}
        self._document = Document()
        self._document.models._push_freeze()
        self._root = component.get_root(self._document, preprocess=False)
        self._document.on_change(lambda event: self._events.append(event))

    def whole(self) -> dict[str, Any]:
        classes, roots = self.encode([FragmentModel]), self.encode([self._root])
        return {"version": bokeh.__version__, "defs": classes, "roots": roots, **self.patch()}

    def patch(self) -> dict[str, Any]:
        events = []
        for event in self._events:
            if isinstance(event, ColumnDataChangedEvent):
                self._sources[event.model.id] = event.model
            else:
                events.append(self.encode(event))
        columns = {name: self._changed(source) for name, source in self._sources.items()}
        self._events, self._sources = [], {}
        return {"events": events, "columns": columns}

    def close(self) -> None:
        del panel_state._views[self._root.ref["id"]]

    def _changed(self, source: Any) -> dict[str, Any]:
        """Return the columns that have been replaced since they were last sent."""
        sent, now = self._sent.get(source.id, {}), dict(source.data)
        self._sent[source.id] = now
        return {key: _packed(column) for key, column in now.items() if column is not sent.get(key)}

    def _encode(self, obj: Any) -> Any:
        """Give a new model with only the properties that were set; BokehJS has the defaults."""
        if not isinstance(obj, Model):
            return super()._encode(obj)
        self.add_ref(obj, obj.ref)
        obj.document = self._document
        given = dict.fromkeys(obj._property_values)
        if isinstance(obj, ColumnDataSource):
            self._sources[obj.id] = obj
            del given["data"]
        attributes = {name: self.encode(obj.lookup(name).get_value(obj)) for name in given}
        name = obj.__qualified_model__
        return {"type": "object", "name": name, "id": obj.id, "attributes": attributes}


def _packed(column: Any) -> dict[str, Any]:
    """Return texts as they are, and numbers as base64, with the lengths of any rows."""
    if isinstance(column, np.ndarray):
        return {"doubles": b2a_base64(column.tobytes(), newline=False).decode()}
    if not column or isinstance(column[0], str):
        return {"items": list(column)}
    return _packed(np.concatenate(column)) | {"lengths": [len(row) for row in column]}
