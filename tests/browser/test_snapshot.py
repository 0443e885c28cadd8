"""A return visit resumes Python from its snapshot, and starts as usual when that will not do."""

import gzip
import json

import pytest

from tests.browser.explorer import Explorer
from tests.browser.hosting import hosted
from tests.browser.snapshots import NOTE_PLANS, kept_snapshot
from tests.browser.test_offline import read_a_workbook
from tests.browser.test_own_data import choose
from tests.browser.test_startup import REFERENCE, REFERENCE_MEAN

PRIVATE = b"okapi_dose,okapi_gain\n1,2\n2,5\n3,5\n4,9\n"
_HOLDS = """async ([{ name, address }, texts]) => {
  const kept = await caches.match(address, { cacheName: name });
  const memory = new TextDecoder("latin1").decode(await kept.arrayBuffer());
  return texts.map((text) => memory.includes(text));
}"""
_SPOIL = """async ([{ name, address }, place, signed]) => {
  const cache = await caches.open(name);
  const kept = await cache.match(address);
  const bytes = new Uint8Array(await kept.arrayBuffer());
  bytes[place] ^= 1;
  const sum = new Uint32Array(await crypto.subtle.digest("SHA-256", bytes)).join("-");
  const headers = signed ? { Checksum: sum } : kept.headers;
  await cache.put(address, new Response(bytes, { headers }));
}"""
_ASK_DURING_THE_MAKING = """const { postMessage } = Worker.prototype;
Worker.prototype.postMessage = function (message, ...rest) {
  postMessage.call(this, message, ...rest);
  if (message.plan !== "make") return;
  let ended = false;
  this.terminate = () => (ended = true);
  document.querySelector("blr-figure").set({ noise_sd: 1 }).then(() => (window.ended = ended));
};"""


def plans_on_opening(page, address):
    page.goto("about:blank")
    page.goto(address)
    assert Explorer(page).wait().results()["mean"] == pytest.approx(REFERENCE_MEAN)
    return [plan for plan in page.evaluate("plans") if plan != "make"]


def test_the_life_of_a_snapshot(new_page, site_folder, watch):
    page = new_page(service_workers="allow")
    page.add_init_script(NOTE_PLANS)
    with hosted(site_folder) as url:
        watch.allow_origin(url)
        explorer = Explorer.open(page, url)
        choose(explorer, "Open a table…", "okapi.csv", PRIVATE)
        page.wait_for_url(lambda address: "file=" in address)
        kept = kept_snapshot(page)
        assert page.evaluate(_HOLDS, [kept, ["blr_core", "okapi"]]) == [True, False]
        reference = f"{url}#{REFERENCE}"

        assert plans_on_opening(page, reference) == ["resume"]
        read_a_workbook(Explorer(page))  # Which links a further compiled module.

        # If the first reply were not the picture on screen, the figure would be drawn twice.
        page.goto(f"{url}index.html")
        Explorer(page).wait()
        picture = gzip.decompress(next(site_folder.glob("assets/picture-*")).read_bytes())
        assert page.evaluate("[plans[0], JSON.parse(reply)]") == ["resume", json.loads(picture)]

        page.evaluate(_SPOIL, [kept, 20_000_000, False])
        assert plans_on_opening(page, reference) == ["boot"]
        assert kept_snapshot(page)["size"] == kept["size"]

        watch.expect_error("invalid magic number")
        page.evaluate(_SPOIL, [kept, 0, True])  # Sound to us, but Pyodide refuses it.
        assert plans_on_opening(page, reference) == ["resume", "boot"]
        assert kept_snapshot(page)["size"] == 0
        assert plans_on_opening(page, reference) == ["boot"]


def test_a_request_ends_the_making_of_a_snapshot(new_page, site_url):
    page = new_page(service_workers="allow")
    page.add_init_script(_ASK_DURING_THE_MAKING)
    page.goto(site_url)
    page.wait_for_function("window.ended !== undefined")
    assert page.evaluate("ended")
