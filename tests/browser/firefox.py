"""Find and drive an ordinary Firefox. Run as a module, this installs one if it can.

Playwright needs its own patched build, so Puppeteer does the driving, by WebDriver BiDi.
"""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from blr_site.build.tools import node
from tests.browser.chromium import install_from_debian

PLACES = (
    "firefox",
    "firefox-esr",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    r"C:\Program Files\Mozilla Firefox\firefox.exe",
)
ADVICE = (
    "No Firefox was found, so its tests are skipped. Install it (on Debian, as firefox-esr), "
    "or name one in BLR_FIREFOX."
)


def find():
    return os.environ.get("BLR_FIREFOX") or next(filter(None, map(shutil.which, PLACES)), None)


@contextmanager
def launch():
    """Give a function that calls a page's method, and fails on any error in the page."""
    command = [node(), Path(__file__).with_suffix(".mjs"), find()]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as driver:

        def page(method, *arguments):
            print(json.dumps([method, *arguments]), file=driver.stdin, flush=True)
            reply = json.loads(driver.stdout.readline())
            assert not reply["problems"], "\n".join(reply["problems"])
            return reply["value"]

        yield page


if __name__ == "__main__":
    if not find():
        install_from_debian("firefox-esr")
    if not find():
        print(ADVICE, file=sys.stderr)
