"""What the worker calls: the app, and a way to learn that it needs the second bundle."""

import gc
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from blr_site.pyodide.paths import LATER


class NotYetFetched(BaseException):
    """Not an ImportError, which codecs and optional imports would swallow and remember."""


class Later:
    """The last finder on `sys.meta_path`, so it hears only of modules that are missing."""

    def __init__(self, names: list[str]) -> None:
        self.names = set(names)

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in self.names:
            raise NotYetFetched(name)


def start() -> None:
    sys.meta_path.append(Later(Path(LATER).read_text("utf-8").split()))


@cache
def _app() -> Callable[..., str]:
    gc.disable()  # What imports make lasts for good, so there is nothing to collect, now or later.
    try:
        from blr_app.runtime.worker import handle
    finally:
        gc.freeze()
        gc.enable()
    return handle


def answer(request: str, payload: Any, progress: Callable[[str, float], None]) -> str | None:
    """The app's reply; or None, to be asked again once the second bundle is unpacked."""
    try:
        return _app()(request, payload.to_bytes() if payload is not None else None, progress)
    except NotYetFetched:
        # importlib.invalidate_caches would import importlib.metadata, which is not here yet either.
        sys.path_importer_cache.clear()
        return None
