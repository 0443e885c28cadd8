/** The colours of a page that is one figure and nothing else. */

/** @param {string | null} theme "light" or "dark". Anything else follows the reader's system. */
export function fixTheme(theme = new URLSearchParams(location.search).get("theme")) {
  if (theme !== "light" && theme !== "dark") return;
  document.documentElement.dataset.theme = theme;
  document.querySelector("blr-figure")?.setAttribute("theme", theme);
}
