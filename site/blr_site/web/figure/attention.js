/** Where the focus and the scroll go once a button has done its work. */

/**
 * Call before a button's request. The function returned is for when the answer has been drawn.
 * @param {HTMLElement} root
 * @param {HTMLButtonElement} button Its `data-then` may hold the id of what to focus next.
 */
export function attendTo(root, button) {
  const shadow = /** @type {ShadowRoot} */ (root.getRootNode());
  const { then } = button.dataset;
  const hadFocus = shadow.activeElement === button;
  const buttons = [...root.querySelectorAll("button")];
  return () => {
    if (button.ariaExpanded === "true") reveal(button);
    if (then) focusOn(shadow.getElementById(then));
    if (!hadFocus || button.isConnected || document.activeElement !== document.body) return;
    const earlier = buttons.slice(0, buttons.indexOf(button)).reverse();
    earlier.find((each) => each.offsetParent)?.focus({ preventScroll: true });
  };
}

/**
 * Let Enter lead from a box to the control whose id is in its `data-then`.
 * @param {KeyboardEvent} event
 */
export function moveOnEnter(event) {
  const box = event.target;
  if (event.key !== "Enter" || !(box instanceof HTMLInputElement) || !box.dataset.then) return;
  event.preventDefault(); // Or the same key would press a button that takes the focus.
  focusOn(/** @type {ShadowRoot} */ (box.getRootNode()).getElementById(box.dataset.then));
}

/** @param {HTMLElement | null} control */
function focusOn(control) {
  control?.focus();
  if (control instanceof HTMLInputElement) control.select();
}

/**
 * Scroll to what a button has unfolded, if that has opened out of sight.
 * @param {HTMLElement} button
 */
function reveal(button) {
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const behavior = still ? "instant" : "smooth";
  const fold = button.closest(".folds > section")?.querySelector("[data-slot]");
  if (fold) {
    fold.scrollIntoView({ block: "nearest", behavior: "instant" });
    // On a phone the group has opened over the foot of the page, and perhaps over a plot.
    const plots = [...(button.closest(".stage")?.querySelectorAll(".plot") ?? [])];
    const inView = plots.find((plot) => top(plot) >= 0 && top(plot) < innerHeight / 2);
    inView?.scrollIntoView({ block: "nearest", behavior });
  } else if (top(button) > innerHeight / 2) button.scrollIntoView({ block: "start", behavior });
}

/** @param {Element} element */
const top = (element) => element.getBoundingClientRect().top;
