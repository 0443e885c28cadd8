/** Names the row under a resting mouse, in any plot whose figure has `data-hover`. */

const REST_MS = 200;
const GAP = 14;

/**
 * @param {HTMLElement} root
 * @param {(event: PointerEvent) => Promise<string[] | undefined>} ask Gives the lines to show.
 */
export function watchHover(root, ask) {
  const tip = document.createElement("div");
  tip.className = "tip";
  tip.setAttribute("aria-hidden", "true"); // The Table view says the same to a screen reader.
  let waiting = 0;

  function hide() {
    clearTimeout(waiting);
    waiting = 0;
    tip.remove();
  }

  /** @param {PointerEvent} event */
  async function show(event) {
    const mine = waiting;
    const lines = await ask(event).catch(() => []); // A failure is the figure's to report.
    const frame = root.parentElement;
    if (mine !== waiting || !lines?.length || !frame) return;
    tip.textContent = lines.filter(Boolean).join("\n");
    frame.append(tip);
    const box = frame.getBoundingClientRect();
    const scale = frame.offsetWidth / box.width;
    const left = (event.clientX - box.left) * scale + GAP;
    tip.style.left = `${Math.max(Math.min(left, frame.offsetWidth - tip.offsetWidth), 0)}px`;
    tip.style.top = `${(event.clientY - box.top) * scale + GAP}px`;
  }

  root.addEventListener("pointermove", (event) => {
    hide();
    const plot = /** @type {Element} */ (event.target).closest("[data-hover] > .plot");
    if (!plot || event.buttons || event.pointerType !== "mouse") return;
    const { clientX, clientY } = event; // Once it is over, an event forgets its target.
    const resting = /** @type {any} */ ({ clientX, clientY, target: plot });
    waiting = window.setTimeout(() => show(resting), REST_MS);
  });
  for (const name of ["pointerdown", "pointerleave", "keydown"]) root.addEventListener(name, hide);
}
