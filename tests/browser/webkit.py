"""Find and drive WebKitGTK, which has Safari's engine. Run as a module, this installs it if it can.

Playwright needs its own patched build, so this speaks WebDriver to the system's.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

from tests.browser.chromium import install_from_debian

PATIENCE = 90
ADVICE = (
    "No WebKit was found, so its tests are skipped. "
    "On Debian, install webkit2gtk-driver, xvfb and xauth."
)
_NOTE_ERRORS = """window.problems = [];
addEventListener("error", ({ message }) => problems.push(message));
addEventListener("unhandledrejection", ({ reason }) => problems.push(String(reason)));"""


def find():
    programs = all(map(shutil.which, ("WebKitWebDriver", "xvfb-run", "xauth")))
    return programs and next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser"), None)


def until(found):
    end = time.monotonic() + PATIENCE
    while not found():
        assert time.monotonic() < end, "WebKit took too long."
        time.sleep(0.1)


class Page:
    """Called as the function from firefox.py is, with a method of Puppeteer's and its arguments."""

    def __init__(self, address):
        self.address, self.pointer = address, []
        options = {"webkitgtk:browserOptions": {"binary": str(find()), "args": ["--automation"]}}
        session = self.send("", capabilities={"alwaysMatch": options})
        self.address += f"/{session['sessionId']}"
        self.send("/timeouts", script=PATIENCE * 1000)
        self.send("/window/rect", width=1366, height=900)

    def send(self, command, **body):
        request = Request(self.address + command, json.dumps(body).encode())
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=2 * PATIENCE) as response:
                return json.load(response)["value"]
        except HTTPError as error:
            raise AssertionError(error.read().decode()) from None

    def __call__(self, method, *arguments):
        return getattr(self, method.replace(".", "_"))(*arguments)

    def evaluate(self, expression):
        script = f"return Promise.resolve({expression}).then((value) => [value, window.problems])"
        value, problems = self.send("/execute/sync", script=script, args=[])
        assert not problems, "\n".join(problems)
        return value

    def goto(self, address):
        self.send("/url", url=address)
        self.send("/execute/sync", script=_NOTE_ERRORS, args=[])

    def reload(self):
        self.send("/refresh")
        self.send("/execute/sync", script=_NOTE_ERRORS, args=[])

    def waitForSelector(self, selector):
        self.waitForFunction(f"document.querySelector({json.dumps(selector)})")

    def waitForFunction(self, expression):
        until(lambda: self.evaluate(f"Boolean({expression})"))

    def mouse_move(self, x, y, options=None):
        self.pointer.append({"type": "pointerMove", "x": round(x), "y": round(y)})

    def mouse_down(self):
        self.pointer.append({"type": "pointerDown", "button": 0})

    def mouse_up(self):
        steps, self.pointer = [*self.pointer, {"type": "pointerUp", "button": 0}], []
        self.send("/actions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])


@contextmanager
def launch():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def listening():
        with suppress(URLError):
            return build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/status").read()

    command = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1000x24"]
    command += ["WebKitWebDriver", f"--port={port}"]
    env = os.environ | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}  # There is no graphics card.
    with subprocess.Popen(command, env=env, start_new_session=True) as driver:
        try:
            until(listening)
            yield Page(f"http://127.0.0.1:{port}/session")
        finally:
            os.killpg(driver.pid, signal.SIGTERM)


if __name__ == "__main__":
    if not find():
        install_from_debian("webkit2gtk-driver", "xvfb", "xauth")
    if not find():
        print(ADVICE, file=sys.stderr)
