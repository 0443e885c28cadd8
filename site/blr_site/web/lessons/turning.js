/**
 * Goes from one lesson to another within one document, so that Python and BokehJS stay running.
 * The browser still looks after the history, scrolling and focus. Whatever this cannot do, or a
 * browser without the Navigation API, makes an ordinary visit.
 */

const ORDINARY = "ordinary";

/** The path of the lesson on screen. The address runs ahead of it on Back and Forward. */
let shown = location.pathname;
let fetching = new AbortController();

/** @param {() => void} onTurn Called once another lesson is in the page. */
export function turnPagesInPlace(onTurn) {
  if (!("navigation" in window && "parseHTMLUnsafe" in Document)) return;
  navigation.addEventListener("navigate", (event) => {
    fetching.abort();
    const address = new URL(event.destination.url);
    const { info, navigationType, signal } = event;
    if (!event.canIntercept || address.pathname === shown || info === ORDINARY) return;
    if (navigationType === "traverse") {
      const handler = async () => {
        const page = await fetchLesson(address, signal);
        if (signal.aborted) return;
        if (page) await show(page, onTurn);
        else location.reload();
      };
      event.intercept({ handler });
    } else if (info instanceof Document) {
      const handler = () => {
        scrollTo({ top: 0, behavior: "instant" });
        return show(info, onTurn);
      };
      event.intercept({ handler });
    } else if (navigationType === "push" && event.downloadRequest === null && isBeside(address)) {
      event.preventDefault(); // The address stays until the lesson is here.
      fetching = new AbortController();
      const { signal } = fetching;
      fetchLesson(address, signal).then((page) => {
        if (!signal.aborted) navigation.navigate(address, { info: page ?? ORDINARY });
      });
    }
  });
}

/** @param {URL} address */
const isBeside = (address) =>
  address.pathname.endsWith(".html") &&
  new URL(".", address).href === new URL(".", location.href).href;

/**
 * Return the page at an address, or null if it cannot take this one's place.
 * @param {URL} address
 * @param {AbortSignal} signal
 */
async function fetchLesson(address, signal) {
  const outdated = document.querySelector(".offline[data-standing=outdated]");
  // A figure with unsaved work objects to this, and an ordinary visit then asks the reader.
  const unsaved = !dispatchEvent(new Event("beforeunload", { cancelable: true }));
  if (outdated || unsaved || !isPlainLesson(document)) return null;
  try {
    const response = await fetch(address, { signal });
    const page = Document.parseHTMLUnsafe(await response.text());
    // Scripts and styles are named by their content, so a page of another build names others.
    const loaded = needs(document);
    const fits = isPlainLesson(page) && needs(page).every((tag) => loaded.includes(tag));
    return response.ok && fits ? page : null;
  } catch {
    return null;
  }
}

/**
 * Homework counts on having a document to itself.
 * @param {Document} page
 */
const isPlainLesson = (page) =>
  page.querySelector(".lesson main") && !page.querySelector(".student");

/** @param {Document} page */
const needs = (page) => [...page.head.querySelectorAll("script, link")].map((tag) => tag.outerHTML);

/**
 * Put a page's lesson in place of this one. Resolves once it has its height, for scrolling.
 * @param {Document} page
 * @param {() => void} onTurn
 */
async function show(page, onTurn) {
  shown = location.pathname;
  document.title = page.title;
  for (const part of ["meta[name=description]", "main"]) {
    document.querySelector(part)?.replaceWith(/** @type {Element} */ (page.querySelector(part)));
  }
  onTurn();
  const sheets = [...document.querySelectorAll(".still")].flatMap((still) => [
    ...(still.shadowRoot?.querySelectorAll("link") ?? []),
  ]);
  const settled = (/** @type {HTMLLinkElement} */ sheet) =>
    sheet.sheet ??
    new Promise((resolve) => {
      sheet.onload = sheet.onerror = resolve;
    });
  await Promise.all(sheets.map(settled));
}
