/** The service worker: it keeps a build of the site whole, and answers each page from one build. */

import { cacheName, PAGES, SNAPSHOT, TABLES } from "./names.js";
import { buildOf, buildsInUse, tie } from "./pages.js";

/** @type {any} TypeScript cannot hold a worker's types beside those of pages. */
const worker = self;
const ROOT = worker.registration.scope;
const CACHE = cacheName(ROOT, BLR_BUILD.version);
const HASHES = new Map(Object.entries(BLR_BUILD.files));
/** Set by `blr-explorer serve`, whose author must see each edit. The copy is then a fallback. */
const EDITING = Boolean(worker.BLR_EDITING);

/** @param {string} path */
const addressOf = (path) => ROOT + path.split("/").map(encodeURIComponent).join("/");

// Once this build is whole it serves each page that opens. Those open already keep their own, so
// nothing is gained by waiting, which a browser would do even through a reload.
worker.oninstall = (/** @type {any} */ event) =>
  event.waitUntil(keepAll().then(() => void worker.skipWaiting()));

worker.onactivate = (/** @type {any} */ event) => event.waitUntil(adoptPages());

worker.onfetch = (/** @type {any} */ event) => {
  const { request } = event;
  const path = request.method === "GET" ? pathOf(request.url) : null;
  if (path === null) return;
  if (request.mode !== "navigate") {
    event.respondWith(buildOf(event.clientId).then((build) => answer(request, path, build)));
    return;
  }
  // Some hosts redirect to addresses without the extension.
  const page = [path, `${path}.html`].find((name) => HASHES.has(name));
  if (page) {
    event.respondWith(tie(event.resultingClientId, CACHE).then(() => answer(request, page)));
  } else if (HASHES.has(`${path}/index.html`)) {
    event.respondWith(Response.redirect(addressOf(`${path}/`)));
  }
};

worker.onmessage = (/** @type {any} */ event) =>
  event.waitUntil(standing(event.source.id).then((word) => event.ports[0]?.postMessage(word)));

/**
 * Return the path in the site that an address names, or null.
 * @param {string} address
 */
function pathOf(address) {
  if (!address.startsWith(ROOT)) return null;
  const [named] = address.slice(ROOT.length).split(/[?#]/);
  try {
    return decodeURIComponent(named).replace(/(^|\/)$/, "$1index.html");
  } catch {
    return null; // A stray % is in no name of ours.
  }
}

/**
 * @param {Request} request
 * @param {string} path
 * @param {string} [build]
 */
async function answer(request, path, build = CACHE) {
  const kept = await caches.match(addressOf(path), { cacheName: build, ignoreVary: true });
  if (!kept) return fetch(request);
  return EDITING ? fetch(request).catch(() => kept) : kept;
}

/** Serve the page of a first visit too, which may yet need the file readers with no network. */
async function adoptPages() {
  await worker.clients.claim();
  for (const { id } of await worker.clients.matchAll()) {
    if (!(await buildOf(id))) await tie(id, CACHE);
  }
}

/**
 * Put the caches in order, and return how a page stands. Anything on the origin can delete one.
 * @param {string} id
 */
async function standing(id) {
  try {
    await dropUnusedBuilds();
    await keepAll();
  } catch {
    return "incomplete";
  }
  return EDITING || ((await buildOf(id)) ?? CACHE) === CACHE ? "current" : "outdated";
}

/** Keep every file that is not kept yet. None is stored until all have been checked. */
async function keepAll() {
  const isNew = !(await caches.has(CACHE));
  const held = isNew ? [] : await (await caches.open(CACHE)).keys();
  const absent = [...HASHES.keys()].filter((path) => !held.some((r) => r.url === addressOf(path)));
  const responses = await Promise.all(absent.map(checked));
  const cache = await caches.open(CACHE);
  try {
    await Promise.all(absent.map((path, i) => cache.put(addressOf(path), responses[i])));
  } catch (error) {
    if (isNew) await caches.delete(CACHE);
    throw error;
  }
}

/**
 * Return a file as this build has it: from an earlier build, the browser's cache or the server.
 * @param {string} path
 */
async function checked(path) {
  const address = addressOf(path);
  const sources = [
    () => caches.match(address, { ignoreVary: true }),
    () => fetch(address, { cache: "force-cache" }),
    () => fetch(address, { cache: "reload" }),
    () => fetch(`${address}?v=${HASHES.get(path)}`, { cache: "reload" }), // Past the host's cache.
  ];
  for (const source of sources) {
    const response = await source();
    if (!response?.ok) continue;
    const bytes = await response.arrayBuffer();
    const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
    const hash = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
    // A new response, since one that was redirected may not answer for a page.
    if (hash === HASHES.get(path)) return new Response(bytes, { headers: response.headers });
  }
  throw new Error(`${path} is missing from the server, or is not the file that was built.`);
}

async function dropUnusedBuilds() {
  const ours = (await caches.keys()).filter((name) => name.startsWith(cacheName(ROOT, "")));
  // A later build may be filling its cache. It will tidy up in its turn.
  if (worker.registration.installing || worker.registration.waiting) return;
  const lasting = [TABLES, PAGES, SNAPSHOT].map((part) => cacheName(ROOT, part));
  const needed = [CACHE, ...lasting, ...(await buildsInUse())];
  await Promise.all(ours.map((name) => needed.includes(name) || caches.delete(name)));
}
