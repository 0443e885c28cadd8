"""What the worker calls: the app, and a way to learn that it needs a further bundle."""

import gc
import json
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from blr_site.pyodide import generated
from blr_site.pyodide.paths import EXTRAS, LATER, WITH_EXTRAS


class NotYetFetched(BaseException):
    """Not an ImportError, which codecs and optional imports would swallow and remember."""


class Later:
    """The last finder on `sys.meta_path`, so it hears only of modules that are missing."""

    def __init__(self, names: list[str]) -> None:
        self.names = set(names)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        extra = name.partition(".")[0] in WITH_EXTRAS and not Path(EXTRAS).exists()
        if extra or name in self.names:
            raise NotYetFetched(name)


def start() -> None:
    sys.meta_path.append(Later(Path(LATER).read_text("utf-8").split()))


@cache
def _app() -> Callable[..., str]:
    gc.disable()  # What imports make lasts for good, so there is nothing to collect, now or later.
    generated.reuse()
    try:
        from blr_app.runtime.worker import handle
    finally:
        gc.freeze()
        gc.enable()
    return handle


def warm_up() -> None:
    """Start, and use the default figure once, before a snapshot (web/runtime/snapshot.mjs)."""
    from bokeh.io.doc import curdoc
    from bokeh.util import serialization

    start()
    handle = _app()
    # Bokeh numbers its models. With the same numbers, the first reply is the picture on screen.
    curdoc()  # The first figure would make this, and it takes two numbers.
    first_id = serialization._simple_id
    for action in ("open", "set", "results", "close"):
        request = {"figure": 1, "action": action, "state": "", "changes": {"noise_sd": 1}}
        handle(json.dumps(request))
    serialization._simple_id = first_id
    gc.collect()
    gc.freeze()


def answer(request: str, payload: Any, progress: Callable[[str, float], None]) -> str:
    """The app's reply in JSON; or "extras" or "later", to be asked again with that bundle."""
    try:
        return _app()(request, payload.to_bytes() if payload is not None else None, progress)
    except NotYetFetched as missing:
        bundle = "extras" if str(missing).partition(".")[0] in WITH_EXTRAS else "later"
    except OSError:  # A template or a scenario's table is missing.
        if Path(EXTRAS).exists():
            raise
        bundle = "extras"
    # importlib.invalidate_caches would import importlib.metadata, which is not here yet either.
    sys.path_importer_cache.clear()
    return bundle
