"""A static host for tests."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from blr_site.server import Handler

SUB_PATH = "/courses/blr/"


class _UnderSubPath(Handler):
    def do_GET(self):
        if self.path == SUB_PATH[:-1]:
            self.send_response(301)
            self.send_header("Location", SUB_PATH)
            return self.end_headers()
        if not self.path.startswith(SUB_PATH):
            return self.send_error(404)
        self.path = self.path.removeprefix(SUB_PATH[:-1])
        return super().do_GET()


class _WithCors(_UnderSubPath):
    def end_headers(self):
        self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()


class Plain(_UnderSubPath):
    """Says nothing of caching, so that a browser keeps an old file for a tenth of its age."""

    end_headers = SimpleHTTPRequestHandler.end_headers


@contextmanager
def hosted(folder, cors=False, host=_UnderSubPath):
    """Serve a folder under a sub-path, and give its address, which ends in a slash."""
    handler = partial(_WithCors if cors else host, directory=str(folder))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()
