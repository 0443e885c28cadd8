"""Drives a figure as a person does, and reads back what its plots were given to draw."""

import numpy as np
from playwright.sync_api import expect

from blr_app.state.names import GROUPS

START_MS = 90_000

_DRAWN = """(figure, [plot, mark]) => {
  const renderer = figure.plots[plot]?.model.renderers.find((r) => r.name === mark && r.visible);
  if (!renderer) return null;
  const plain = (value) => (typeof value === "object" ? Array.from(value, plain) : value);
  const source = renderer.data_source;
  return Object.fromEntries(source.columns().map((name) => [name, plain(source.get(name))]));
}"""

_PLACE = """(figure, [plot, x, y]) => {
  const view = figure.plots[plot];
  const box = view.el.getBoundingClientRect();
  const scale = box.width / view.el.offsetWidth;
  const { x_scale, y_scale } = view.frame;
  return [box.left + scale * x_scale.compute(x), box.top + scale * y_scale.compute(y)];
}"""

_SPANS = """(figure, plot) => {
  const { x_range, y_range } = figure.plots[plot].model;
  return [[x_range.start, x_range.end], [y_range.start, y_range.end]];
}"""

_BOXES = """(figure) => Object.fromEntries(Object.entries(figure.plots).map(([name, view]) => {
  const { top, height } = view.el.getBoundingClientRect();
  return [name, [top, height]];
}))"""

_CENTRE = "element => element.scrollIntoView({block: 'center'})"


class Explorer:
    """One <blr-figure>. `element` is its locator, for finding controls by role and name."""

    def __init__(self, page, element=None):
        self.page = page
        self.element = element or page.locator("blr-figure")

    @classmethod
    def open(cls, page, site_url, state=""):
        page.goto(f"{site_url}index.html#{state}")
        return cls(page).wait()

    def wait(self, status="live"):
        expect(self.element).to_have_attribute("data-status", status, timeout=START_MS)
        return self

    def go(self, state):
        """Edit the address, which is far quicker than loading the page again."""
        self.page.evaluate(
            """(state) => new Promise((resolve) => {
              if (location.hash.slice(1) === state) return resolve();
              addEventListener("hashchange", resolve, { once: true });
              location.hash = state;
            })""",
            state,
        )
        self.wait()
        return self.settle()

    def settle(self):
        """Wait until all that was asked for is drawn, slow work included."""
        self.results()
        expect(self.element.locator("[aria-busy=true]")).to_have_count(0, timeout=START_MS)
        return self

    def results(self):
        return self.element.evaluate("figure => figure.results()")

    def set(self, **changes):
        self.element.evaluate("(figure, changes) => figure.set(changes)", changes)
        return self.settle()

    @property
    def state(self):
        """The state's keys, each with its text."""
        text = self.element.evaluate("figure => figure.results().then(() => figure.state)")
        return dict(part.split("=") for part in text.split("&") if part)

    def drawn(self, plot, mark):
        """Return a mark's columns, or None if it is not on screen."""
        self.settle()
        columns = self.element.evaluate(_DRAWN, [plot, mark])
        return columns and {name: _array(column) for name, column in columns.items()}

    def spans(self, plot):
        return self.element.evaluate(_SPANS, plot)

    def boxes(self):
        """Return the top and the height of each plot on the screen."""
        return self.element.evaluate(_BOXES)

    def place(self, plot, x, y, scroll=True):
        """Bring a plot into view, and return where a place in its units is on the screen."""
        if scroll:
            self.element.locator(f"#plot-{plot}").evaluate(_CENTRE)
        return self.element.evaluate(_PLACE, [plot, float(x), float(y)])

    def swipe(self, start, end):
        """Draw a finger from one place on the screen to another."""
        screen = self.page.context.new_cdp_session(self.page)
        for i, (x, y) in enumerate(np.linspace(start, end, 8)):
            touch = {"type": "touchMove" if i else "touchStart", "touchPoints": [{"x": x, "y": y}]}
            screen.send("Input.dispatchTouchEvent", touch)
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return self.settle()

    def tap(self, plot, x, y):
        self.page.mouse.click(*self.place(plot, x, y))
        return self.settle()

    def drag(self, plot, start, end):
        self.page.mouse.move(*self.place(plot, *start))
        self.page.mouse.down()
        self.page.mouse.move(*self.place(plot, *end), steps=6)
        self.page.mouse.up()
        return self.settle()

    def role(self, role, name):
        return self.element.get_by_role(role, name=name, exact=True)

    def press(self, name):
        self.role("button", name).click()
        return self.settle()

    def unfold(self, name):
        self.element.locator(".folds").get_by_role("button", name=name, exact=True).click()
        return self.settle()

    def tab(self, name):
        """Open the view with this label, whichever tab it is under."""
        group = next(label for label, views in GROUPS.items() if name in views.values())
        tab = self.element.locator(".tabs").get_by_role("button", name=group, exact=True)
        if tab.get_attribute("aria-expanded") == "false":
            tab.click()
            self.settle()
        if len(GROUPS[group]) > 1:
            self.element.locator(".subtabs").get_by_role("button", name=name, exact=True).click()
        return self.settle()

    def type(self, name, text):
        box = self.role("textbox", name)
        box.fill(text)
        box.press("Tab")
        return self.settle()

    def choose(self, name, option):
        self.role("combobox", name).select_option(label=option)
        return self.settle()

    def tick(self, name):
        self.role("checkbox", name).click()
        return self.settle()


def _array(column):
    ragged = column and isinstance(column[0], list) and len(set(map(len, column))) > 1
    return [np.array(row) for row in column] if ragged else np.array(column)
