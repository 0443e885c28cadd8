/** Keeps a figure's state and the page's address the same. */

const QUIET_MS = 250; // A rewrite of the address costs a frame, and browsers refuse many.

/** Return the state in the address. */
export const addressed = () => location.hash.slice(1);

/**
 * Return the state that the address had before the figure rewrote it, even after a reload.
 * @returns {string}
 */
export const firstAddressed = () => history.state?.firstAddressed ?? addressed();

/**
 * @param {import("./element.js").BlrFigure} figure
 * @param {AbortSignal} signal
 */
export function followAddress(figure, signal) {
  let timer = 0;
  const write = () => {
    const presenting = figure.state.split("&").includes("present=1");
    document.documentElement.classList.toggle("presenting", presenting);
    if (figure.state === addressed()) return;
    const kept = { ...history.state, firstAddressed: firstAddressed() };
    try {
      history.replaceState(kept, "", `#${figure.state}`);
    } catch {
      timer = window.setTimeout(write, QUIET_MS); // WebKit allows 100 in 10 seconds.
    }
  };
  /** @param {Event} event */
  const changed = (event) => {
    clearTimeout(timer);
    if (/** @type {CustomEvent} */ (event).detail.dragging)
      timer = window.setTimeout(write, QUIET_MS);
    else write();
  };
  const edited = () => {
    clearTimeout(timer);
    figure.state = addressed();
  };
  figure.addEventListener("change", changed, { signal });
  window.addEventListener("hashchange", edited, { signal });
}
