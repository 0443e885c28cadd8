"""The command as an author runs it."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
import venv
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from blr_site.build.export import exported_page
from blr_site.server import listen

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "blr_site"]
PIP = [sys.executable, "-m", "pip", "--quiet"]


def failure(*command, cwd, **env):
    done = subprocess.run(command, cwd=cwd, env=os.environ | env, capture_output=True, text=True)
    assert done.returncode != 0
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.parametrize("command", [[*COMMAND, "build"], [sys.executable, ROOT / "build.py"]])
def test_without_node_it_says_what_to_install(command, tmp_path):
    assert "Install Node.js 20 or later" in failure(*command, cwd=tmp_path, PATH=str(tmp_path))


def test_a_failed_download_is_reported(tmp_path):
    offline = {"npm_config_offline": "true", "npm_config_cache": str(tmp_path / "npm")}
    message = failure(*COMMAND, "build", cwd=tmp_path, BLR_CACHE=str(tmp_path), **offline)
    assert "Could not download Pyodide" in message


def test_a_port_in_use_is_reported(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        message = failure(*COMMAND, "serve", "--no-open", "--port", port, cwd=tmp_path)
    assert f"Could not use port {port}" in message


def test_serve_prints_an_address_that_gives_the_site(tmp_path):
    command = [*COMMAND, "serve", "--no-open", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stdout)
            with build_opener(ProxyHandler({})).open(next(filter(None, found))[0]) as response:
                assert b"<blr-figure" in response.read()
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("path", "origin", "allowed"),
    [
        ("blr.js", "https://example.org", "*"),
        ("marks.csv", "http://localhost:4000", "http://localhost:4000"),
        ("marks.csv", "https://example.org", None),
        ("marks.csv", "http://localhost.example.org", None),
        ("marks.csv", "null", None),
    ],
)
def test_serve_gives_its_code_to_any_page_and_tables_to_this_machines(
    tmp_path, path, origin, allowed
):
    (tmp_path / path).write_text("")
    with listen(tmp_path, 0) as server:
        threading.Thread(target=server.handle_request).start()
        request = Request(f"http://127.0.0.1:{server.server_port}/{path}", None, {"Origin": origin})
        with build_opener(ProxyHandler({})).open(request) as response:
            assert response.headers["Access-Control-Allow-Origin"] == allowed


def wheel_of_this_checkout(folder, **env):
    command = [*PIP, "wheel", "--no-deps", "--no-build-isolation", ROOT]
    subprocess.check_call(command, cwd=folder, env=os.environ | env)
    (wheel,) = folder.glob("*.whl")
    return wheel


def test_with_no_node_the_sources_still_give_a_wheel_that_has_the_library(tmp_path):
    names = zipfile.ZipFile(wheel_of_this_checkout(tmp_path, PATH=str(tmp_path))).namelist()
    assert {"blr_core/__init__.py", "blr_site/manual/docs/index.md"} <= set(names)
    assert not [name for name in names if name.startswith("blr_site/built/")]


def test_an_installed_wheel_gives_the_same_site_with_no_node(site_folder, tmp_path):
    wheel = wheel_of_this_checkout(tmp_path)
    venv.create(tmp_path / "env", symlinks=os.name != "nt")
    scripts = tmp_path / "env" / ("Scripts" if os.name == "nt" else "bin")
    bare = {"PATH": str(scripts), "PYTHONPATH": "", "BLR_CACHE": str(tmp_path / "cache")}
    install = [*PIP, "--python", tmp_path / "env", "install", "--no-compile", wheel]
    subprocess.check_call(install, env=os.environ | {"PYTHONPATH": ""})
    course, command = tmp_path / "course", scripts / "blr-explorer"
    course.mkdir()

    def run(*arguments):
        subprocess.check_call([command, *arguments], cwd=course, env=os.environ | bare)

    run("build")
    for path in filter(Path.is_file, site_folder.rglob("*")):
        assert (course / "_site" / path.relative_to(site_folder)).read_bytes() == path.read_bytes()

    run("export", "n=2", "--out", "figure.html")
    theirs, ours = (course / "figure.html").read_bytes(), exported_page("n=2", [])
    assert unpacked(theirs) == unpacked(ours)

    (course / "one.md").write_text("# One\n\nWords alone.\n")
    run("build", "--lessons", ".")
    assert "lessons/one.html" in (course / "_site" / "sw.js").read_text()
    assert not (course / "_site" / "lessons" / "priors.html").exists()
    (course / "one.md").write_text("# One\n\nA formula, $x^2$.\n")
    assert "Install Node.js" in failure(command, "build", "--lessons", ".", cwd=course, **bare)


def unpacked(page):
    """An exported file's contents, and all that stands round them."""
    before, contents, after = re.split(rb'(\{"state":.*?\}\})', page, maxsplit=1)
    return before, json.loads(contents), after
