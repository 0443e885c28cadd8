"""What the built site holds, and what its Python can do with the start bundle alone."""

import gzip
import json
import re
import subprocess
import sys
from importlib.metadata import version

import pytest

from blr_site.build import tools
from blr_site.build.bundles import ON_DEMAND
from blr_site.pyodide.archive import unpack

START_BUDGET = 8_200_000
"""Bytes sent until Python answers: no more than version 0.1.0 needed, by the same count."""
SITE_BUDGET = 14_000_000
"""Bytes of all assets, which must fit a 20 MB file as base64."""


def asset(site_folder, name):
    (path,) = site_folder.glob(f"assets/{name}-*.bin")
    return gzip.decompress(path.read_bytes())


@pytest.fixture
def run_at_start(site_folder, tmp_path):
    """Run code with just the files that the worker starts with, and parse what it prints."""
    (tmp_path / "standard").write_bytes(asset(site_folder, "standard"))
    files = unpack(asset(site_folder, "packages")) | unpack(asset(site_folder, "app"))

    def run(code, extras=False):
        more = unpack(asset(site_folder, "extras")) if extras else {}
        code = f"import json, sys\nfrom blr_site.pyodide import entry\nentry.start()\n{code}"
        printed = tools.run_python("run", code, tmp_path, tmp_path / "standard", files | more)
        return json.loads(printed)

    return run


def test_the_bytes_stay_within_budget(site_folder):
    assets = {path.name: path.stat().st_size for path in site_folder.glob("assets/*")}
    start = sum(size for name, size in assets.items() if not name.startswith(("extras", "later")))
    start += sum((site_folder / name).stat().st_size for name in ("index.html", "blr.js"))
    assert start < START_BUDGET
    assert sum(assets.values()) < SITE_BUDGET


def test_the_first_picture_is_the_workers_first_reply(site_folder, run_at_start):
    request = json.dumps({"figure": 1, "action": "open", "state": ""})
    reply = run_at_start(f"print(entry.answer({request!r}, None, None))")
    assert reply == json.loads(asset(site_folder, "picture"))


def test_the_first_figure_compiles_no_dataclass_and_a_new_one_still_works(run_at_start):
    counts = run_at_start("""
import dataclasses
texts = []
sys.addaudithook(lambda event, given: event == "compile" and texts.append(str(given[0])))
entry.answer(json.dumps({"figure": 1, "action": "open", "state": ""}), None, None)
count = lambda: sum("__create_fn__" in text for text in texts)
at_start = count()
new = dataclasses.make_dataclass("New", ["unheard_of"])(7)
print(json.dumps([at_start, count(), repr(new)]))
""")
    assert counts == [0, 1, "New(unheard_of=7)"]


def test_the_tour_misses_nothing_but_what_is_meant_to_wait(run_at_start):
    missed = run_at_start(
        """
from blr_app.runtime import tour
missed, handle = [], tour.handle
def noting(*request):
    try:
        return handle(*request)
    except entry.NotYetFetched as miss:
        missed.append(str(miss))
        return "{}"
tour.handle = noting
tour.everything()
print(json.dumps(missed))
""",
        extras=True,
    )
    assert {name.partition(".")[0] for name in missed} <= set(ON_DEMAND)


def test_everyday_use_needs_no_further_bundle_and_the_rest_asks_for_extras(run_at_start):
    asked = run_at_start("""
from blr_app.runtime import tour
tour.everyday()
def ask(action, **request):
    return entry.answer(json.dumps({"figure": 2, "action": action, **request}), None, None)
ask("open", state="")
changes = [{"noise_tails": 4}, {"priors": "x:0:1"}, {"tab": "models"}, {"scenario": "galton"}]
asked = [ask("set", changes=each) for each in changes]
print(json.dumps([*asked, json.loads(ask("release"))["state"]]))
""")
    assert asked == ["extras"] * 4 + [""]


def test_a_first_visit_gets_nothing_of_the_rarer_features(site_folder):
    app, standard, extras = (
        " ".join(unpack(asset(site_folder, name))) for name in ("app", "standard", "extras")
    )
    beyond = "inference/mixture. inference/gibbs. comparison. model/scale_priors. views/groups."
    others = "templates/models.html files/Howell1.csv files/co2.csv blr_tables/read. teaching/"
    exports = "exports/script. exports/report. exports/latex. report/page.html xml/ html/parser."
    for part in f"{beyond} {others} {exports} views/assumptions.".split():
        assert part in extras and part not in app + standard, part


def test_a_codec_asks_for_the_second_bundle_instead_of_seeming_unknown(run_at_start):
    code = "try: b'a'.decode('koi8_r')\nexcept entry.NotYetFetched as e: print(json.dumps(str(e)))"
    assert run_at_start(code) == "encodings.koi8_r"


def test_the_trimmed_libraries_make_the_document_that_whole_ones_do(site_folder):
    request = json.dumps({"figure": 1, "action": "open", "state": ""})
    code = f"from blr_app.runtime.worker import handle; print(handle({request!r}))"
    native = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    trimmed = json.loads(asset(site_folder, "picture"))

    def shape(value):
        """Everything but ids, which count the models made, and numbers, which round differently."""
        if isinstance(value, dict):
            if value.get("type") == "ndarray":
                return value["shape"]
            return {key: shape(item) for key, item in value.items() if key != "id"}
        if isinstance(value, list):
            return [*map(shape, value)]
        return float if isinstance(value, float) else value

    assert shape(trimmed["document"]["roots"]) == shape(native["document"]["roots"])
    assert trimmed["document"]["version"] == version("bokeh")


def test_the_libraries_that_wait_work(run_in_pyodide):
    printed = run_in_pyodide("""
import charset_normalizer, contourpy, python_calamine
print(contourpy.contour_generator(z=[[0, 1], [0, 1]]).lines(0.25)[0][:, 0].tolist())
print(ascii(str(charset_normalizer.from_bytes("café".encode("utf-16")).best())))
""")
    assert printed.splitlines() == ["[0.25, 0.25]", ascii("café")]


def test_browser_and_tests_use_the_same_panel_and_bokeh():
    pins = dict(re.findall(r"^(\S+)==(\S+)", (tools.HERE / "wheels.txt").read_text(), re.M))
    assert (pins["panel"], pins["bokeh"]) == (version("panel"), version("bokeh"))


def test_every_wheel_has_its_licence_on_the_site(site_folder):
    page = (site_folder / "licences.html").read_text("utf-8")
    notices = dict(re.findall(r"<summary>(\S+)[^<]*</summary>\s*<pre>([^<]*)", page))
    names = [wheel.name.partition("-")[0] for wheel in tools.wheels()]
    for name in [*names, "Pyodide", "Python", "morphdom"]:
        assert len(notices[name]) > 500, name
