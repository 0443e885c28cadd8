"""A static server for this machine alone."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from blr_site.build.offline import WORKER
from blr_site.errors import BuildError


class Handler(SimpleHTTPRequestHandler):
    # Windows takes types from its registry, where .js is often text/plain.
    extensions_map = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}  # noqa: RUF012

    def __init__(self, *args: Any, refresh: Callable[[], None] | None = None, **kwargs: Any):
        self.refresh = refresh
        super().__init__(*args, **kwargs)

    def do_GET(self) -> None:
        """Bring the site up to date before a page is sent, or show why that cannot be done."""
        try:
            if self.refresh and self.path.partition("?")[0].endswith(("/", ".html")):
                self.refresh()
        except (BuildError, OSError) as error:
            print(f"blr-explorer: {error}", file=sys.stderr, flush=True)
            self.send_error(500, "The lessons could not be built", str(error).removesuffix("."))
        else:
            if self.refresh and self.path == f"/{WORKER}":
                self._send_editing_worker()
            else:
                super().do_GET()

    def _send_editing_worker(self) -> None:
        """Tell the service worker to ask us first. The folder stays fit to publish."""
        script = b"self.BLR_EDITING = true;" + Path(self.directory, WORKER).read_bytes()
        self.send_response(200)
        self.send_header("Content-Type", self.extensions_map[".js"])
        self.end_headers()
        self.wfile.write(script)

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def handle(self) -> None:
        with suppress(ConnectionError):  # The tab was closed during a download.
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass


def listen(
    folder: Path, port: int, refresh: Callable[[], None] | None = None
) -> ThreadingHTTPServer:
    handler = partial(Handler, directory=str(folder), refresh=refresh)
    try:
        return ThreadingHTTPServer(("127.0.0.1", port), handler)
    except (OSError, OverflowError) as error:
        raise BuildError(f"Could not use port {port} ({error}). Choose one with --port.") from None
