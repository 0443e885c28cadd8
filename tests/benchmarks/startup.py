"""A first visit, with an empty cache, until Python has answered a change of the noise SD."""

from functools import partial

from tests.benchmarks.visits import apps, medians


def start(app, mbit):
    with app.visit(mbit, service_workers="allow") as page:
        return page.evaluate("probe.start()") | {"bytes": app.server.bytes_sent}


def _sooner(what, ours, stock, target):
    ratio = f"{stock / ours:.1f}× sooner (target {target}×)"
    return what, f"{ours / 1000:.2f} s", f"stock live at {stock / 1000:.2f} s", ratio


def rows():
    with apps() as both:
        ours, stock = medians(partial(start, mbit=None), *both)
        ours_20, stock_20 = medians(partial(start, mbit=20), *both)
    yield _sooner("cold start, until Python has answered", ours["live"], stock["live"], 4)
    yield _sooner("the same at 20 Mbit/s", ours_20["live"], stock_20["live"], 2.2)
    yield (
        "bytes sent until then",
        f"{ours['bytes'] / 1e6:.2f} MB",
        f"stock {stock['bytes'] / 1e6:.2f} MB",
        f"{ours['bytes'] / stock['bytes']:.0%} (target: the 8.08 MB of version 0.1.0)",
    )
    yield _sooner("first drawn figure, at 20 Mbit/s", ours_20["drawn"], stock_20["live"], 10)
