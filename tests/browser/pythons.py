"""Real JupyterLab and `panel serve`, each in a process of its own on the loopback address."""

import json
import os
import re
import secrets
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]


@contextmanager
def _running(arguments, folder, announcement, **environment):
    """Run a Python module, and give what its announcement's pattern captures."""
    paths = {"PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "site")])}
    with subprocess.Popen(
        [sys.executable, "-u", "-m", *arguments],
        cwd=folder,
        env=os.environ | paths | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            said = ""
            while not (found := re.search(announcement, said)):
                said += (line := process.stdout.readline())
                assert line, said
            yield found[1]
        finally:
            process.terminate()
            said = process.communicate()[0]
            print(said)
    assert "could not answer its page" not in said


@contextmanager
def panel_server(script):
    arguments = ["panel", "serve", str(script), "--address=127.0.0.1", "--port=0"]
    with _running(arguments, script.parent, r"running at: (http\S+)\n") as url:
        yield url.replace("127.0.0.1", "localhost")  # The one origin that Bokeh lets in unasked.


@contextmanager
def jupyter_lab(folder):
    """Give a function from a notebook's name to its address. No settings of the user's are read."""
    home, token = folder / ".jupyter", secrets.token_hex()
    (settings := home / "lab/user-settings/@jupyterlab/apputils-extension").mkdir(parents=True)
    offline = {"fetchNews": "false", "checkForUpdates": False}
    (settings / "notification.jupyterlab-settings").write_text(json.dumps(offline))
    arguments = ["jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    arguments += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    places = dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"), str(home))
    address = r"(http://127\.0\.0\.1:[1-9]\d*/lab)"
    with _running(arguments, folder, address, JUPYTER_TOKEN=token, **places) as url:
        yield lambda name: f"{url}/tree/{name}?token={token}&reset"


class Notebook:
    """A notebook that is open in JupyterLab."""

    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        self.cells = page.locator(".jp-CodeCell")
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)

    def run(self, index):
        """Run a code cell from the keyboard, and return the locator of its outputs."""
        cell = self.cells.nth(index)
        prompt = cell.locator(".jp-InputPrompt")
        before = prompt.inner_text()
        cell.locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")
        done = re.compile(rf"^(?!{re.escape(before)})\[\d+\]:")
        expect(prompt).to_have_text(done, timeout=90_000)
        return cell.locator(".jp-OutputArea")

    def command(self, name):
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => {})", name)
