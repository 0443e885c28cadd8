/** Caches belong to a whole origin, so each copy of the site marks its own. */

export const TABLES = "tables";
export const PAGES = "pages";
export const SNAPSHOT = "snapshot";

/**
 * Return the name of one of a copy's caches. No address holds a space, so no copy's names start
 * with another's, even if it is in a folder of the other.
 * @param {string | URL} root
 * @param {string} part
 */
export const cacheName = (root, part) => `blr-explorer ${root} ${part}`;
