/** What to do when this script, from some cache, names a file that a later build has replaced. */

const UPDATED = "BLR Explorer has been updated since this page was loaded. Reload the page.";
const PATIENCE_MS = 5000;

/**
 * Find out whether an asset that failed is still part of the site. If it is not, move to the
 * present build where nothing would be lost, and otherwise reject with advice for the reader.
 * @param {URL} root
 * @param {string} path
 */
export async function catchUp(root, path) {
  const version = await buildWithout(root, path).catch(() => null);
  if (!version) return;
  // A reload would take the script from the browser's cache again, unless that copy is renewed.
  await renew(import.meta.url);
  const here = new URL(location.href);
  // Only the site's own pages give the script a version, and no other page is ours to reload.
  const ours = new URL(import.meta.url).searchParams.has("v") && here.href.startsWith(root.href);
  const atWork = document.querySelector("blr-figure[data-status=live]");
  if (ours && !atWork && here.searchParams.get("build") !== version) {
    await renew(here.href);
    here.searchParams.set("build", version); // No cache on the way has seen this address.
    location.replace(here);
  }
  throw new Error(UPDATED);
}

/**
 * Return the version of the server's build, if that lacks the file. sw.js starts with its list.
 * @param {URL} root
 * @param {string} path
 * @returns {Promise<string | null>}
 */
async function buildWithout(root, path) {
  const address = new URL(`sw.js?at=${Date.now()}`, root);
  const response = await fetch(address, { signal: AbortSignal.timeout(PATIENCE_MS) });
  const list = /const BLR_BUILD=(.*);/.exec(await response.text());
  const { version, files } = JSON.parse(list?.[1] ?? "");
  return path in files ? null : version;
}

/** @param {string} address */
const renew = (address) =>
  fetch(address, { cache: "reload" })
    .then((response) => response.blob())
    .catch(() => {});
