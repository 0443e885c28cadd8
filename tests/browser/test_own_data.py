"""A user's table in the page: how it comes in, how it is kept, and what can be taken away."""

import base64
import csv
import io
import subprocess
import sys
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose
from PIL import Image
from playwright.sync_api import expect

from tests.browser.explorer import Explorer

X, Y = [1.25, 2.5, 4, 5.5, 7, 9.75], [3.5, 5.25, 9, 11, 15.5, 19]
LINE = np.polyfit(X, Y, 1)[::-1]
TABLE = "Größe;Preis\n" + "\n".join(f"{x};{y}".replace(".", ",") for x, y in zip(X, Y, strict=True))

_FILE = """const file = new File([Uint8Array.from(atob(content), (c) => c.charCodeAt(0))], name);"""
_LOAD = f"(figure, [name, content]) => {{ {_FILE} return figure.load(file); }}"
_DROP = f"""(figure, [name, content]) => {{ {_FILE}
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(file);
  figure.dispatchEvent(new DragEvent("drop", {{ dataTransfer, bubbles: true, cancelable: true }}));
}}"""
_STORED = """() => new Promise((resolve) => {
  indexedDB.open("blr-explorer").onsuccess = ({ target: { result } }) => {
    result.transaction("tables").objectStore("tables").getAll().onsuccess = ({ target }) =>
      resolve(Promise.all(target.result.map((bytes) => new Blob([bytes.slice(-500)]).text())));
  };
})"""


def give(explorer, how, name, content):
    explorer.element.evaluate(how, [name, base64.b64encode(content).decode()])


def choose(explorer, button, name, content):
    with explorer.page.expect_file_chooser() as chooser:
        explorer.role("button", button).click()
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})


def shows(explorer, name):
    expect(explorer.role("combobox", "Scenario").locator("option:checked")).to_have_text(name)
    return explorer.wait().settle()


def saved(explorer, button):
    with explorer.page.expect_download() as download:
        explorer.role("button", button).click()
    return Path(download.value.path())


def test_tables_come_in_by_every_door_and_results_go_out(new_page, site_url, axe):
    page = new_page(
        locale="de-DE", color_scheme="dark", permissions=["clipboard-read", "clipboard-write"]
    )
    explorer = Explorer.open(page, site_url)
    choose(explorer, "Open a table…", "alt.csv", TABLE.encode("cp1252"))
    found = shows(explorer, "alt.csv").results()
    assert found["terms"] == ["intercept", "Größe"]
    assert_allclose(found["mean"], LINE)
    assert_allclose(explorer.drawn("data", "points")["x"], X)
    assert "15.5" not in page.url

    give(explorer, _DROP, "neu.csv", TABLE.encode("utf-8-sig"))
    assert shows(explorer, "neu.csv").results() == found
    give(explorer, _DROP, "letter.pdf", b"%PDF-1.7")
    expect(explorer.element.get_by_role("alert")).to_contain_text('"letter.pdf" could not be read')
    assert shows(explorer, "neu.csv").results() == found

    page.evaluate("navigator.clipboard.writeText('x;y\\n0,125;1,250\\n2;3,5')")
    page.locator("h1").click()
    page.keyboard.press("Control+V")
    points = shows(explorer, "Pasted table").drawn("data", "points")
    assert (points["x"].tolist(), points["y"].tolist()) == ([0.125, 2], [1.25, 3.5])
    assert shows(explorer.press("Undo"), "neu.csv").results() == found

    explorer.choose("Target", "Größe").tick("Log: Preis")
    assert_allclose(explorer.results()["mean"], np.polyfit(np.log(Y), X, 1)[::-1])
    explorer.press("Reset").press("Check columns").unfold("Points").unfold("Export")
    assert axe(page) == []

    weights = csv.DictReader(io.StringIO(saved(explorer, "Weights (CSV)").read_text("utf-8-sig")))
    assert_allclose([float(row["mean"]) for row in weights], LINE)
    script = [sys.executable, "-X", "utf8", saved(explorer, "Python script")]
    assert f"Größe: {LINE[1]:.12g} " in subprocess.check_output(script, encoding="utf-8")
    with page.expect_download() as download:
        choose(explorer, "Predict for another table…", "more.csv", "Größe\n3\n20\n".encode())
    rows = list(csv.DictReader(io.StringIO(Path(download.value.path()).read_text("utf-8-sig"))))
    assert_allclose([float(row["predicted Preis"]) for row in rows], LINE @ [[1, 1], [3, 20]])
    expect(explorer.element.get_by_text("Extrapolations: 1.")).to_be_visible()

    explorer.press("Prior × likelihood")
    picture = np.array(Image.open(saved(explorer, "Posterior as PNG")).convert("RGB"))
    assert picture.shape[1] >= 1500
    assert (picture == 255).all(axis=2).mean() > 0.8
    assert (picture[-150:] == (0x1F, 0x23, 0x28)).all(axis=2).any()  # The legend, in dark ink.

    state, work = explorer.set(level=0.5).state, saved(explorer, "Save work").read_bytes()
    explorer.role("button", "Forget it").click()
    shows(explorer, "A straight line")
    assert page.evaluate("sessionStorage.length") == 0
    give(explorer, _LOAD, "work.blr", work)
    assert explorer.state == state
    assert_allclose(explorer.results()["mean"], LINE)


def test_a_table_outlives_a_crash_and_a_reload_but_not_its_tab(page, site_url):
    explorer = Explorer.open(page, site_url)
    long = ("# " + "x" * 9000 + "\n") * 500 + TABLE  # Long enough to be stored in two pieces.
    give(explorer, _LOAD, "prices.csv", long.encode())
    page.wait_for_function("sessionStorage.length === 2")  # The state, and the table's key.
    link = page.url
    with page.expect_worker():
        page.workers[0].evaluate("setTimeout(() => { throw new Error('out of memory'); })")
    assert_allclose(explorer.wait().results()["mean"], LINE)
    (stored,) = page.evaluate(_STORED)
    assert "Preis" not in stored

    explorer.choose("Scenario", "Overfitting")
    page.reload()
    explorer.wait().role("button", "Back to prices.csv").click()
    assert_allclose(shows(explorer, "prices.csv").results()["mean"], LINE)

    other = Explorer(page.context.new_page())
    other.page.goto(link)
    expect(other.wait("error").element).to_contain_text('needs the file "prices.csv"')
    choose(other, "Choose the file…", "prices.csv", TABLE.replace("19", "91").encode())
    expect(other.element).to_contain_text("is not the file that this link was made with")
    choose(other, "Choose the file…", "renamed.csv", long.encode())
    assert_allclose(other.wait().results()["mean"], LINE)

    other.page.wait_for_function("sessionStorage.length === 2")
    assert len(page.evaluate(_STORED)) == 2
    explorer.role("button", "Forget it").click()
    shows(explorer, "A straight line")
    assert len(page.evaluate(_STORED)) == 1
    assert "prices" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_data_comes_only_from_the_site_and_a_table_that_cannot_be_kept_is_guarded(
    page, site_url, watch
):
    watch.expect_error("absent.csv|ERR_FAILED.*outside-the-site")
    page.add_init_script("indexedDB.open = () => { throw new DOMException('Refused'); };")
    page.route("**/tables/prices.csv", lambda route: route.fulfill(body=TABLE.encode()))
    moved = {"status": 302, "headers": {"Location": "/outside-the-site.csv"}}
    page.route("**/moved.csv", lambda route: route.fulfill(**moved))
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    explorer = Explorer.open(page, site_url, "data=tables/prices.csv")
    assert_allclose(explorer.results()["mean"], LINE)
    assert explorer.results()["dof"] == len(X) - 2  # Only under the flat prior.
    attempt = "(figure, data) => figure.set({ data }).catch((error) => error.message)"
    for address, words in {
        "moved.csv": "pointed elsewhere",
        "absent.csv": "404",
        "../outside-the-site.csv": "inside this site",
        "/outside-the-site.csv": "inside this site",
    }.items():
        assert words in explorer.element.evaluate(attempt, address)
    assert not [url for url in asked if "outside-the-site" in url]
    assert_allclose(explorer.results()["mean"], LINE)

    choose(explorer, "Open a table…", "mine.csv", TABLE.encode())
    shows(explorer, "mine.csv")
    with page.expect_event("dialog") as warning:
        page.close(run_before_unload=True)
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
