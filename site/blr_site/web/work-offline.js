/** The page's side of working offline: when the site is kept, and what the masthead says of it. */

import { keepsSite } from "./offline/own.js";
import { siteRoot, watch } from "./runtime/index.js";
import { wantSnapshot } from "./runtime/spare-time.js";

/** The pause after a figure is live, which leaves the first gestures the whole machine. */
const PAUSE_MS = 1500;
/** @type {Record<string, string>} By the worker's word on this page. */
const NEWS = { current: "Works offline", outdated: "Reload to update", incomplete: "" };

export function workOffline() {
  // Where the browser refuses workers or storage, or the server is away, there is nothing to say.
  if (keepsSite(siteRoot)) register().catch(() => {});
}

async function register() {
  await quiet();
  const { serviceWorker } = navigator;
  const registration = await serviceWorker.register(new URL("sw.js", siteRoot));
  serviceWorker.addEventListener("controllerchange", () => report(registration.active));
  await report(registration.active);
  await registration.update();
  await learnRedirect();
}

/**
 * The site's address without its last slash lies outside what a service worker may answer. Hosts
 * redirect it for good, and a browser that has once seen that follows it with no network.
 */
async function learnRedirect() {
  if (siteRoot.pathname !== "/") await fetch(siteRoot.href.slice(0, -1), { redirect: "manual" });
}

/** Wait until a figure is live or, in a page that has not started Python, for a pause. */
function quiet() {
  return new Promise((resolve) => {
    let timer = setTimeout(resolve, PAUSE_MS);
    watch(({ fraction }) => {
      clearTimeout(timer);
      // Python's first answer may be to ask for a table, or to refuse the link.
      if (fraction === 1) timer = setTimeout(resolve, 10 * PAUSE_MS);
    });
    const live = new AbortController();
    const onChange = (/** @type {Event} */ { target }) => {
      if (/** @type {Element} */ (target).localName !== "blr-figure") return;
      live.abort();
      setTimeout(resolve, PAUSE_MS);
    };
    document.addEventListener("change", onChange, { signal: live.signal });
  });
}

/** @param {ServiceWorker | null} worker */
async function report(worker) {
  if (!worker) return;
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(null, [port2]);
  const { data } = await new Promise((resolve) => {
    port1.onmessage = resolve;
  });
  const line = document.querySelector(".masthead .offline");
  line?.replaceChildren(NEWS[data]);
  line?.setAttribute("data-standing", data);
  if (data === "current") wantSnapshot();
}
