"""A reader comes back after a new build is published, with an earlier one in some cache.

No test here routes requests, since Playwright then turns the browser's cache off.
"""

import hashlib
import json
import os
import re
import zipfile
from pathlib import Path

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from blr_site.build.deploys import with_versions
from blr_site.build.offline import with_offline
from blr_site.build.output import write
from tests.browser.explorer import Explorer
from tests.browser.hosting import Plain, hosted
from tests.browser.test_offline import _UPDATE, FRONT, says
from tests.browser.test_startup import REFERENCE, REFERENCE_MEAN

LONG_AGO = 1_500_000_000


@pytest.fixture
def released():
    """The explorer's page, script and service worker, as version 0.1.0 built them."""
    with zipfile.ZipFile(Path(__file__).with_name("released_site.zip")) as site:
        return {name: site.read(name) for name in site.namelist()}


@pytest.fixture
def earlier(built):
    """A build whose assets had other names. They never arrive, as if the reader left at once."""
    files = {name: data for name, data in built.items() if not name.startswith("assets/")}
    files["blr.js"] = files["blr.js"].replace(b"assets/", b"assets/old-")
    listed = {name.replace("assets/", "assets/old-"): b"" for name in built if name not in files}
    whole = with_offline(with_versions(files | listed))
    return {name: data for name, data in whole.items() if name not in listed}


@pytest.fixture
def publish(tmp_path, watch):
    """Put a build in place of the last. Its files are old, so a browser keeps them for months."""
    watch.expect_error(r"Failed to load resource.*/assets/")
    day = iter(range(LONG_AGO, 2 * LONG_AGO, 86_400))

    def put(files):
        write(files, tmp_path)
        date = next(day)
        for name in files:
            os.utime(tmp_path / name, (date, date))

    return put


def with_a_cache_of_its_own():
    seen = {}

    class Host(Plain):
        """Gives each address the file that it gave first, as a content network may for hours."""

        def translate_path(self, path):
            source = Path(super().translate_path(path))
            if path not in seen and source.is_file():
                seen[path] = source.with_name(f"kept-{len(seen)}{source.suffix}")
                os.link(source, seen[path])
            return str(seen.get(path, source))

    return Host


def assert_works(page):
    expect(page.locator("blr-figure")).to_have_attribute("data-status", "live", timeout=90_000)
    assert_allclose(Explorer(page).results()["mean"], REFERENCE_MEAN)


def leave_and_return(page, address, deploy):
    page.goto(address)
    Explorer(page).wait("error")
    page.goto("about:blank")
    deploy()
    page.goto(address, wait_until="commit")


def test_a_page_from_a_cache_moves_to_the_new_build(page, publish, earlier, built, tmp_path, watch):
    publish(earlier)
    with hosted(tmp_path, host=with_a_cache_of_its_own()) as url:
        watch.allow_origin(url)
        leave_and_return(page, f"{url}index.html#{REFERENCE}", lambda: publish(built))
        assert_works(page)
        assert "?build=" in page.url  # So the page did come from a cache.


def test_anothers_page_is_not_reloaded_but_says_that_a_reload_will_do(
    page, publish, earlier, built, tmp_path, watch
):
    mine = '<link rel="icon" href="icon.svg"><script type="module" src="blr.js"></script>'
    (tmp_path / "mine.html").write_text(f'{mine}<blr-figure state="{REFERENCE}"></blr-figure>')
    publish(earlier)
    with hosted(tmp_path, host=Plain) as url:
        watch.allow_origin(url)
        leave_and_return(page, f"{url}mine.html", lambda: publish(built))
        expect(Explorer(page).wait("error").element).to_contain_text("has been updated")
        page.reload()
        assert_works(page)


def test_a_reload_leaves_the_released_build_behind(page, publish, released, built, tmp_path, watch):
    publish(released)
    with hosted(tmp_path, host=Plain) as url:
        watch.allow_origin(url)
        leave_and_return(page, f"{url}#{REFERENCE}", lambda: publish(built))
        expect(Explorer(page).wait("error").element).to_contain_text("the server said 404")
        page.reload()
        assert_works(page)


def test_the_released_offline_copy_gives_way(new_page, publish, released, built, tmp_path, watch):
    page, worker = new_page(service_workers="allow"), released.pop("sw.js")
    hashes = json.dumps({name: hashlib.sha256(v).hexdigest() for name, v in released.items()})
    publish(released | {"sw.js": re.sub(rb"files:\{.*?\}", f"files:{hashes}".encode(), worker)})
    with hosted(tmp_path, host=Plain) as url:
        watch.allow_origin(url)
        page.goto(f"{url}#{REFERENCE}")
        page.evaluate("navigator.serviceWorker.register('sw.js')")
        page.wait_for_function("navigator.serviceWorker.controller")
        publish(built)
        assert page.evaluate(_UPDATE) == "activated"
        with page.expect_response(url.removesuffix("/")):
            page.goto(url + FRONT)
            says(page, "Works offline")
    page.goto(f"{url.removesuffix('/')}#{REFERENCE}")  # With no server, and no last slash.
    assert_works(page)
