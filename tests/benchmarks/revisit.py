"""A return visit in a new browser session, against a first visit on an unlimited link."""

import tempfile

from tests.benchmarks.visits import medians, ours
from tests.browser.snapshots import kept_snapshot


def twice(app):
    with tempfile.TemporaryDirectory() as profile:
        with app.visit(service_workers="allow", profile=profile) as page:
            cold = page.evaluate("probe.start()")["live"]
            started = app.server.bytes_sent
            snapshot = kept_snapshot(page)
            rest = app.server.bytes_sent - started
            # So that only the service worker can spare the download, as on the next day.
            page.context.new_cdp_session(page).send("Network.clearBrowserCache")
        with app.visit(20, service_workers="allow", profile=profile) as page:
            warm = page.evaluate("probe.start()")["live"]
            again = app.server.bytes_sent
    sizes = {"start": started, "rest": rest, "again": again, "snapshot": snapshot["size"]}
    return {"cold": cold, "warm": warm} | sizes


def rows():
    with ours() as app:
        (found,) = medians(twice, app)
    yield (
        "return visit in a new browser session, at 20 Mbit/s",
        f"{found['warm'] / 1000:.2f} s, {found['again'] / 1000:.1f} kB sent",
        f"our unthrottled cold start, {found['cold'] / 1000:.2f} s",
        f"{found['warm'] / found['cold']:.2f}× as long (target 0.5×)",
    )
    yield (
        "bytes sent afterwards, to work offline",
        f"{found['rest'] / 1e6:.2f} MB",
        f"{found['start'] / 1e6:.2f} MB to start",
        "",
    )
    yield "the snapshot, made and kept on the device", f"{found['snapshot'] / 1e6:.0f} MB", "", ""
