"""The Panel component that every part of a figure is made of.

Panel's stock widgets lack accessible names, and each brings a shadow root and stylesheets. A
fragment is native HTML instead, with slots for Bokeh plots and for further fragments.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

import param
from bokeh.core import properties
from bokeh.document import Document
from bokeh.model import DataModel, Model
from panel.reactive import Reactive
from panel.viewable import Viewable


class FragmentModel(DataModel):
    html = properties.String(default="")
    children = properties.Dict(properties.String, properties.Instance(Model), default={})


class Fragment(Reactive):
    html = param.String(doc="The markup. An element with data-slot=NAME shows the child NAME.")
    children = param.Dict(default={}, doc="Bokeh plots and fragments, by name.")

    _rename: ClassVar[Mapping[str, str | None]] = dict.fromkeys(Viewable.param)
    _manual_params: ClassVar[list[str]] = ["children"]

    def _get_model(
        self,
        doc: Document,
        root: Model | None = None,
        parent: Model | None = None,
        comm: Any = None,
    ) -> Model:
        model = FragmentModel(html=self.html)
        root = root or model
        self._models[root.ref["id"]] = (model, parent)
        self._manual_update((), model, doc, root, parent, comm)
        return model

    def _update_design(self, *_: Any) -> None:
        """Have no Panel design: the figure's stylesheet does that job, and costs no imports."""
        self._design = None  # type: ignore[assignment]

    def _manual_update(
        self, events: Any, model: Model, doc: Document, root: Model, parent: Model | None, comm: Any
    ) -> None:
        def model_of(child: Model | Fragment) -> Model:
            if isinstance(child, Model):
                return child
            made = child._models.get(root.ref["id"])
            return made[0] if made else child._get_model(doc, root, model, comm)

        model.update(children={name: model_of(child) for name, child in self.children.items()})
