"""A static server for this machine alone."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from blr_site.build.offline import WORKER
from blr_site.errors import BuildError

_OUR_CODE = re.compile(r"/(blr\.js|sw\.js|assets/\w+-[0-9a-f]{16}\.bin)")
_THIS_MACHINE = re.compile(r"https?://(localhost|127\.0\.0\.1|\[::1\])(:\d+)?")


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


class _ForOtherPages(Handler):
    """Lets a page of another origin use the element.

    Any site that the author visits can reach this server. So all get the explorer's own code, but
    tables and lessons go only to pages that this machine serves.
    """

    def end_headers(self) -> None:
        if hasattr(self, "headers"):  # There are none if the request could not be read.
            origin = self.headers.get("Origin", "")
            if _OUR_CODE.fullmatch(self.path.partition("?")[0]):
                self.send_header("Access-Control-Allow-Origin", "*")
            elif _THIS_MACHINE.fullmatch(origin):
                self.send_header("Access-Control-Allow-Origin", origin)
            self.send_header("Vary", "Origin")
        super().end_headers()


class _Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # On Windows it lets a second server take a busy port.


def listen(
    folder: Path, port: int, refresh: Callable[[], None] | None = None
) -> ThreadingHTTPServer:
    handler = partial(_ForOtherPages, directory=str(folder), refresh=refresh)
    try:
        return _Server(("127.0.0.1", port), handler)
    except (OSError, OverflowError) as error:
        raise BuildError(f"Could not use port {port} ({error}). Choose one with --port.") from None
