"""Looking at the snapshot that a page has kept."""

NOTE_PLANS = """{
  window.plans = [];
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message.plan) {
      plans.push(message.plan instanceof ArrayBuffer ? "resume" : message.plan);
      this.addEventListener("message", ({ data }) => (window.reply ??= data.text));
    }
    postMessage.call(this, message, ...rest);
  };
}"""
"""Lists in `plans` how each worker was told to start, and keeps the first `reply`."""

KEPT = """(async () => {
  for (const end = Date.now() + 90_000; Date.now() < end; ) {
    const name = (await caches.keys()).find((each) => each.endsWith(" snapshot"));
    const [key] = name ? await (await caches.open(name)).keys() : [];
    const kept = key && (await caches.match(key, { cacheName: name }));
    if (kept) return { name, address: key.url, size: (await kept.blob()).size };
    await new Promise((done) => setTimeout(done, 100));
  }
  throw new Error("No snapshot was kept.");
})()"""


def kept_snapshot(page):
    """Wait for it, and return its cache's `name`, its `address` there and its `size`."""
    return page.evaluate(KEPT)
