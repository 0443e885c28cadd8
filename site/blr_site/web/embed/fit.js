/** Fits a figure to its frame: first by the height of its plots, then by the size of it all. */

const [LEAST, MOST] = [0.6, 3];
const HALVINGS = 11; // Enough to come within a pixel or two.
const SCALES = [1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65]; // Any smaller, and text is hard to read.

/** Widths of a frame, each with the scale that it should get by with, which leaves some to spare. */
const COLUMNS = { 320: 0.7, 380: 0.75, 480: 0.8, 560: 0.85, 640: 0.9, 700: 1, 860: 1, 1200: 1 };

/**
 * @param {HTMLElement} figure
 * @param {number} stretch
 */
function heightAt(figure, stretch) {
  figure.style.setProperty("--blr-stretch", String(stretch));
  return figure.offsetHeight + 1; // That is rounded, and half a pixel too many brings a scrollbar.
}

/**
 * Return the least height of a frame that holds this figure, in a phone's column or any wider one.
 * @param {HTMLElement} figure
 */
export function heightForAnyWidth(figure) {
  const before = figure.style.cssText;
  figure.toggleAttribute("framed", true);
  const heights = Object.entries(COLUMNS).map(([width, scale]) => {
    figure.style.width = `${Number(width) / scale}px`;
    return scale * heightAt(figure, LEAST);
  });
  figure.toggleAttribute("framed", false);
  figure.style.cssText = before;
  return Math.max(...heights);
}

/** @param {import("../figure/element.js").BlrFigure} figure */
export function fitFrame(figure) {
  const frame = /** @type {HTMLElement} */ (figure.parentElement);

  /**
   * @param {number} scale
   * @param {number} stretch
   */
  const fits = (scale, stretch) => {
    figure.classList.toggle("shrunk", scale < 1);
    figure.style.setProperty("--scale", String(scale));
    return scale * heightAt(figure, stretch) <= frame.clientHeight;
  };

  // Plots stand in rows, beside text that wraps, so trying is the only sure way to know.
  const fit = () => {
    const scrolled = frame.scrollTop;
    frame.style.overflow = "hidden"; // A scrollbar would change the width between tries.
    // A whole page, and the whole explorer, are meant to scroll.
    const mayShrink = window.parent !== window && /(^|&)views=/.test(figure.state);
    const scale = (mayShrink ? SCALES : [1]).find((each) => fits(each, LEAST));
    if (scale) {
      let [low, high] = [LEAST, MOST];
      for (let i = 0; i < HALVINGS; i++) {
        const middle = (low + high) / 2;
        [low, high] = fits(scale, middle) ? [middle, high] : [low, middle];
      }
      fits(scale, low);
    } else fits(1, 1); // It must scroll anyway, and may as well have room.
    frame.style.overflow = "";
    frame.scrollTop = scrolled;
  };

  const sizes = new ResizeObserver(() => requestAnimationFrame(fit));
  sizes.observe(figure);
  sizes.observe(frame);
}
