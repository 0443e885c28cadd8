"""The site with no network, and the way from one deployment to the next."""

import io
import re
import subprocess
import sys

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from blr_site.build.offline import with_offline
from blr_site.build.output import write
from tests.browser.explorer import Explorer
from tests.browser.hosting import hosted
from tests.browser.test_own_data import LINE, TABLE, X, Y, choose, shows
from tests.browser.test_startup import REFERENCE, REFERENCE_MEAN

FRONT = "lessons/index.html"
"""It starts no Python, so it is the quickest of the pages that keep the site."""

_SCRIPT = "fetch('../blr.js').then((response) => response.text())"
_NOTE_THE_START = """const { register } = ServiceWorkerContainer.prototype;
ServiceWorkerContainer.prototype.register = function (address) {
  window.statusAtRegistration = document.querySelector("blr-figure")?.dataset.status;
  return register.call(this, address);
};"""
_UPDATE = """async () => {
  const registration = await navigator.serviceWorker.getRegistration();
  await registration.update();
  const worker = registration.installing ?? registration.waiting;
  const settled = () => !worker || ["activated", "redundant"].includes(worker.state);
  while (!settled()) await new Promise((done) => setTimeout(done, 20));
  return worker?.state ?? "redundant";
}"""


@pytest.fixture
def page(new_page):
    return new_page(service_workers="allow")


def next_build(files):
    """Other pages, and another name for the file readers, which are fetched only on demand."""

    def renamed(text):
        return text.replace(b"assets/later-", b"assets/later-2").replace(b"<title>", b"<title>New ")

    return with_offline(
        {
            renamed(name.encode()).decode(): data if name.endswith(".bin") else renamed(data)
            for name, data in files.items()
        }
    )


def says(page, text):
    expect(page.locator(".masthead .offline")).to_have_text(text)


def builds(page):
    """The caches that hold a copy of the site."""
    holds = """async (name) => (await (await caches.open(name)).keys()).some(
      ({ url }) => url.endsWith("/blr.js"))"""
    return {name for name in page.evaluate("caches.keys()") if page.evaluate(holds, name)}


def read_a_workbook(explorer):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in [("size", "price"), *zip(X, Y, strict=True)]:
        book.active.append(row)
    book.save(content)
    choose(explorer, "Open a table…", "prices.xlsx", content.getvalue())
    assert_allclose(shows(explorer, "prices.xlsx").results()["mean"], LINE)


def forget_downloads(page):
    """Empty the browser's own cache, so that it cannot stand in for the site's."""
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")


def test_after_one_visit_it_all_works_with_the_server_stopped(page, built, tmp_path, watch):
    watch.expect_error(r"Failed to load resource.*\.csv")
    write(built, tmp_path)
    for name in ("class.csv", "withdrawn.csv"):
        (tmp_path / name).write_text(TABLE, "utf-8")
    with hosted(tmp_path) as url:
        watch.allow_origin(url)
        page.add_init_script(_NOTE_THE_START)
        explorer = Explorer.open(page, url, "data=class.csv")
        explorer.go("data=withdrawn.csv")
        says(page, "Works offline")
        assert page.evaluate("statusAtRegistration") == "live"
        app = page.context.new_cdp_session(page)
        obstacles = app.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {each["errorId"] for each in obstacles} <= {"in-incognito"}
        (tmp_path / "withdrawn.csv").unlink()
        page.reload()
        expect(explorer.wait("error").element).to_contain_text("the server said 404")
    forget_downloads(page)

    page.goto(f"{url}?from=mail#{REFERENCE}")
    assert_allclose(explorer.wait().results()["mean"], REFERENCE_MEAN)
    read_a_workbook(explorer)
    assert_allclose(explorer.go("data=class.csv").drawn("data", "points")["y"], Y)
    with pytest.raises(Exception, match="could not be reached"):
        explorer.set(data="withdrawn.csv")

    page.goto(f"{url}lessons")
    page.locator(".contents a").nth(2).click()
    first = page.locator("blr-figure").first
    first.scroll_into_view_if_needed()
    assert np.isfinite(Explorer(page, first).wait().results()["mean"]).all()

    (python,) = page.workers
    page.get_by_role("link", name="Next Prediction").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Prediction")
    exercise = page.locator(".exercise blr-figure").first
    Explorer(page, exercise).results()
    exercise.get_by_role("textbox").fill("6.5")  # μ = (6/4, 5/3), at x = 3.
    exercise.get_by_role("textbox").press("Enter")
    expect(exercise.locator(".verdict")).to_have_text("Right.")
    assert page.workers == [python]


def test_an_open_page_keeps_its_build_and_a_reload_gives_the_next(page, built, tmp_path, watch):
    write(built, tmp_path)
    with hosted(tmp_path) as url:
        watch.allow_origin(url)
        explorer = Explorer.open(page, url, REFERENCE)
        says(page, "Works offline")
        old = builds(page)
        write(next_build(built), tmp_path)
        assert page.evaluate(_UPDATE) == "activated"
        says(page, "Reload to update")

        other = page.context.new_page()
        other.goto(url + FRONT)
        says(other, "Works offline")
        assert other.title().startswith("New")
        other.close()
        forget_downloads(page)
        read_a_workbook(explorer)  # With the old readers, which the server no longer has.
        assert page.title() == "BLR Explorer"
        assert "<title>New" not in page.evaluate("fetch('embed.html').then((r) => r.text())")

    page.reload()
    assert page.title() == "New BLR Explorer"
    assert_allclose(explorer.wait().results()["mean"], LINE)
    says(page, "Works offline")
    assert len(builds(page)) == 1
    assert not builds(page) & old


def test_a_deployment_that_is_cut_off_changes_nothing(page, built, tmp_path, watch):
    write(built, tmp_path)
    new = next_build(built)
    (later,) = (name for name in new if "/later-" in name)
    with hosted(tmp_path) as url:
        watch.allow_origin(url)
        page.goto(url + FRONT)
        says(page, "Works offline")
        old = builds(page)
        for unfinished in (
            {name: data for name, data in new.items() if name != later},
            new | {later: new[later][:99_999]},
            new | {"embed.html": built["embed.html"]},
        ):
            write(unfinished, tmp_path)
            forget_downloads(page)
            assert page.evaluate(_UPDATE) == "redundant"
            assert builds(page) == old
        page.reload()
        assert not page.title().startswith("New")
        assert later not in page.evaluate(_SCRIPT)
        says(page, "Works offline")

        write(new, tmp_path)
        assert page.evaluate(_UPDATE) == "activated"
        page.reload()
        assert page.title().startswith("New")
        assert later in page.evaluate(_SCRIPT)


def test_copies_keep_apart_and_a_deleted_cache_is_filled_again(page, built, tmp_path, watch):
    write(built, tmp_path)
    write(built, tmp_path / "2027")
    with hosted(tmp_path) as url:
        watch.allow_origin(url)
        for root in (url, f"{url}2027/"):
            page.goto(root + FRONT)
            says(page, "Works offline")
        page.evaluate("caches.open('another app')")
        before = builds(page)
        write(next_build(built), tmp_path)
        page.goto(url + FRONT)
        assert page.evaluate(_UPDATE) == "activated"
        page.reload()
        says(page, "Works offline")
        assert page.evaluate("caches.has('another app')")
        (gone,) = before - builds(page)
        assert len(before) == 2
        assert "2027/" not in gone

        page.evaluate("(name) => caches.delete(name)", next(n for n in before if "2027/" in n))
        page.goto(f"{url}2027/{FRONT}")
        says(page, "Works offline")
    forget_downloads(page)
    for root, title in ((url, "New Licences"), (f"{url}2027/", "Licences")):
        page.goto(f"{root}licences.html")
        assert page.title().startswith(title)


def test_a_page_that_only_uses_the_element_keeps_nothing(page, built, tmp_path, watch):
    write(built, tmp_path)
    host = '<link rel="icon" href="icon.svg"><script type="module" src="blr.js"></script>'
    (tmp_path / "mine.html").write_text(f'{host}<iframe src="{FRONT}"></iframe>')
    with hosted(tmp_path) as url:
        watch.allow_origin(url)
        page.goto(f"{url}mine.html")
        page.wait_for_timeout(2500)  # Longer than the site's own pages wait.
        assert page.evaluate("navigator.serviceWorker.getRegistrations()") == []
        assert page.evaluate("caches.keys()") == []


def test_serve_shows_an_edit_at_the_next_reload(page, tmp_path, watch):
    lesson = tmp_path / "course" / "first.md"
    lesson.parent.mkdir()
    lesson.write_text("# One\n\nBefore the edit.\n")
    command = [sys.executable, "-m", "blr_site", "serve", "--no-open", "--port", "0"]
    command += ["--lessons", "course"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stdout)
            url = next(filter(None, found))[0]
            watch.allow_origin(url)
            page.goto(f"{url}lessons/first.html")
            says(page, "Works offline")
            lesson.write_text("# One\n\nAfter the edit.\n")
            page.reload()
            assert "After the edit." in page.content()
            says(page, "Works offline")
        finally:
            server.terminate()
    page.goto(f"{url}licences.html")
    assert page.title().startswith("Licences")
