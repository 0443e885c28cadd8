"""Find Chromium. Run as a module, this also installs it if it can."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
ADVICE = (
    "No Chromium was found. Put one on PATH, name one in BLR_CHROMIUM, "
    "or run: python -m playwright install --with-deps chromium"
)
ARGUMENTS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


def find(playwright):
    """The one named in $BLR_CHROMIUM, else one on PATH, else Playwright's own, else None."""
    own = playwright.chromium.executable_path
    choices = [
        os.environ.get("BLR_CHROMIUM"),
        *map(shutil.which, NAMES),
        Path(own).exists() and own,
    ]
    return next(filter(None, choices), None)


def launch(playwright, **options):
    path = find(playwright) or sys.exit(ADVICE)
    return playwright.chromium.launch(executable_path=path, args=ARGUMENTS, **options)


def launch_with_profile(playwright, folder, **options):
    """A context whose storage is on disk in `folder`, and outlasts the browser."""
    path = find(playwright) or sys.exit(ADVICE)
    return playwright.chromium.launch_persistent_context(
        folder, executable_path=path, args=ARGUMENTS, **options
    )


def install_from_debian(*packages):
    """Install packages, if this is Debian and we may."""
    if Path("/etc/debian_version").exists() and os.geteuid() == 0:
        for command in (["apt-get", "update", "-qq"], ["apt-get", "install", "-qqy", *packages]):
            subprocess.call(command, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})


def install(playwright):
    if not find(playwright):
        install_from_debian("chromium")  # First, because it brings the libraries that it needs.
    if not find(playwright):
        subprocess.call([sys.executable, "-m", "playwright", "install", "--no-shell", "chromium"])
    if not find(playwright):
        sys.exit(ADVICE)


if __name__ == "__main__":
    with sync_playwright() as session:
        install(session)
