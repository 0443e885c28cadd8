/** Boxes for a formula or a condition, marked `data-keep`. A mistake is pointed at beneath them. */

const TOKEN = /^(`[^`]*`?|"[^"]*"?|[\p{L}\p{N}_.]+|.?)/su;
const CONTEXT = 24; // Letters shown on either side of the place.

/** @param {Element} box */
export const isRefused = (box) => box.hasAttribute("aria-invalid");

/**
 * Such a box wraps its text, but holds one line: Enter sends it.
 * @param {KeyboardEvent} event
 */
export function commitOnEnter(event) {
  const box = /** @type {HTMLElement} */ (event.target);
  if (event.key !== "Enter" || event.isComposing || !box.matches("[data-keep]")) return;
  event.preventDefault();
  box.blur();
  box.focus();
}

/**
 * @param {Element} element
 * @param {{message: string, position?: number | null} | null} refusal Null takes the message down.
 */
export function pointAt(element, refusal) {
  const box = /** @type {HTMLTextAreaElement} */ (element);
  const slot = /** @type {Element} */ (box.nextElementSibling);
  if (!refusal) {
    box.removeAttribute("aria-invalid");
    return slot.replaceChildren();
  }
  box.setAttribute("aria-invalid", "true");
  slot.replaceChildren(made("p", refusal.message));
  if (typeof refusal.position === "number") {
    const letters = [...box.value.trim()]; // Python counts code points, in the stripped text.
    const before = letters.slice(0, refusal.position).join("");
    const rest = letters.slice(refusal.position).join("");
    const [token] = /** @type {RegExpMatchArray} */ (rest.match(TOKEN));
    const after = rest.slice(token.length);
    const start = before.length > CONTEXT ? `…${before.slice(-CONTEXT)}` : before;
    const end = after.length > CONTEXT ? `${after.slice(0, CONTEXT)}…` : after;
    slot.prepend(made("code", start, made("mark", token || "\u00a0"), end));
    const from = box.value.indexOf(box.value.trim()) + before.length;
    if (box.matches(":focus")) box.setSelectionRange(from, from + token.length);
  }
  slot.scrollIntoView({ block: "nearest" });
}

/**
 * @param {string} tag
 * @param {(string | Node)[]} children
 */
function made(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}
