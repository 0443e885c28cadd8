/** Lets the page around a frame set and read its figure. docs/scripting.md has the protocol. */

/** @typedef {import("../figure/element.js").BlrFigure} Figure */

const PRIVATE = "This figure has held a table of the reader's own, so it no longer answers.";

/** @param {Figure} figure */
export function answerParent(figure) {
  /** @type {string | null} The parent's origin, once it has spoken. */
  let origin = null;

  // Settings worked out from a table outlast it, in the undo history and in the address. So the
  // silence lasts too, and a mark in the address carries it through a reload.
  const isPrivate = () => {
    const address = new URL(location.href);
    if (address.searchParams.has("private")) return true;
    address.searchParams.set("private", "1");
    if (figure.hadFile) history.replaceState(history.state, "", address);
    return figure.hadFile;
  };

  /** @param {any} message */
  async function answer({ blr, changes, state }) {
    if (isPrivate()) throw new Error(PRIVATE);
    if (blr === "set") await figure.set(changes);
    else if (blr === "replace") await replace(figure, state);
    else if (blr !== "get") throw new Error('blr must be "get", "set" or "replace".');
    const results = await figure.results();
    return { state: figure.state, results };
  }

  window.addEventListener("message", async (event) => {
    if (event.source !== window.parent || typeof event.data?.blr !== "string") return;
    origin = event.origin === "null" ? "*" : event.origin; // A file or a sandbox has no name.
    const found = await answer(event.data).catch((error) => ({ error: error.message }));
    // Asked again: a table may have come meanwhile, and even an error can name its columns.
    const told = isPrivate() ? { error: PRIVATE } : found;
    window.parent.postMessage({ blr: "reply", id: event.data.id, ...told }, origin);
  });

  figure.addEventListener("change", (event) => {
    if (isPrivate() || !origin) return;
    const { dragging } = /** @type {CustomEvent} */ (event).detail;
    window.parent.postMessage({ blr: "change", state: figure.state, dragging }, origin);
  });

  window.parent.postMessage({ blr: "ready" }, "*");
}

/**
 * @param {Figure} figure
 * @param {unknown} state
 */
async function replace(figure, state) {
  if (typeof state !== "string") throw new Error('replace needs a state, such as "n=2".');
  if (figure.dataset.status === "live") await figure.request({ action: "replace", state });
  else figure.state = state;
}
