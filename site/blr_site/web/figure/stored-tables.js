/**
 * Keeps tables on the device for as long as their tab lives.
 *
 * IndexedDB has the room but outlives the tab, which is wrong on a shared computer. So each table
 * is encrypted, under a key of its own in sessionStorage, which ends with the tab. Where either
 * store or the cipher is refused, nothing is kept, and the page warns before it is left.
 */

const PREFIX = "blr-explorer:";
const LIFE_MS = 7 * 24 * 3600 * 1000;
const CIPHER = "AES-GCM";
const [PIECE, TAG] = [2 ** 22, 16]; // In bytes. The cipher copies all that it is given.

/**
 * The id starts with the time. A ticket is `borrowed` if it came with a copy of another tab.
 * @typedef {{id: [number, string], secret: number[], borrowed?: boolean}} Ticket
 */

/**
 * Return what `remember` left in this tab under a name.
 * @param {string} name
 */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + name) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value Null removes it.
 */
export function remember(name, value) {
  try {
    if (value === null) sessionStorage.removeItem(PREFIX + name);
    else sessionStorage.setItem(PREFIX + name, JSON.stringify(value));
  } catch {
    // `recall` will find nothing, which its callers allow for.
  }
}

/** @param {string} name */
export const isStored = (name) => recall(name)?.id[0] > Date.now() - LIFE_MS;

/** Return the names of the tables that this tab has stored. */
export function storedNames() {
  try {
    const names = Object.keys(sessionStorage).filter((key) => key.startsWith(PREFIX));
    return names.map((key) => key.slice(PREFIX.length)).filter((name) => recall(name)?.secret);
  } catch {
    return [];
  }
}

/**
 * @param {string} name
 * @param {Blob} bytes
 */
export async function store(name, bytes) {
  try {
    const secret = [...crypto.getRandomValues(new Uint8Array(32))];
    /** @type {Ticket} */
    const ticket = { id: [Date.now(), crypto.randomUUID()], secret };
    // Not as a Blob, which a private window in WebKit refuses to store.
    const sealed = await (await crypt("encrypt", ticket, bytes)).arrayBuffer();
    await transact((tables) => {
      tables.delete(IDBKeyRange.upperBound([Date.now() - LIFE_MS]));
      return tables.put(sealed, ticket.id);
    });
    remember(name, ticket);
    claim(ticket);
  } catch {
    // `isStored` stays false.
  }
}

/** @param {string} name */
export async function restore(name) {
  const ticket = recall(name);
  try {
    const sealed = ticket && (await transact((tables) => tables.get(ticket.id)));
    if (ticket && !sealed) throw new Error("It has been deleted.");
    return ticket && (await crypt("decrypt", ticket, new Blob([sealed])));
  } catch {
    remember(name, null);
    return null;
  }
}

/** @param {string} name */
export async function erase(name) {
  const ticket = recall(name);
  remember(name, null); // Without its key it cannot be read, even if deleting it fails.
  if (!ticket) return;
  await claims.get(ticket.id[1])?.();
  if (ticket.borrowed) return; // The first tab may only be away, and so have no claim just now.
  const remove = () => transact((tables) => tables.delete(ticket.id)).catch(() => {});
  await navigator.locks.request(ticket.id[1], { ifAvailable: true }, (alone) => alone && remove());
}

/** @type {Map<string, () => Promise<unknown>>} Each one gives up this tab's claim to a table. */
const claims = new Map();

/**
 * A copy of a tab has copies of its tickets, so a table is not deleted while a tab claims it.
 * @param {Ticket} ticket
 */
function claim({ id }) {
  const given = new AbortController();
  const held = new Promise((resolve) => given.signal.addEventListener("abort", resolve));
  const over = navigator.locks.request(id[1], { mode: "shared" }, () => held).catch(() => {});
  claims.set(id[1], () => {
    given.abort();
    return over;
  });
}

/** @param {string} name */
async function takeUp(name) {
  const { held = [] } = await navigator.locks.query();
  const ticket = recall(name);
  if (!ticket) return;
  if (held.some((lock) => lock.name === ticket.id[1]))
    remember(name, { ...ticket, borrowed: true });
  claim(ticket);
}

for (const name of storedNames()) takeUp(name);

/**
 * @param {"encrypt" | "decrypt"} way
 * @param {Ticket} ticket
 * @param {Blob} bytes
 */
async function crypt(way, { secret }, bytes) {
  const key = await crypto.subtle.importKey("raw", new Uint8Array(secret), CIPHER, false, [way]);
  const size = way === "encrypt" ? PIECE : PIECE + TAG;
  const pieces = [];
  for (let i = 0; i * size < bytes.size; i++) {
    const piece = await bytes.slice(i * size, (i + 1) * size).arrayBuffer();
    const iv = Uint32Array.of(i, 0, 0); // A key serves one table, so no two pieces share both.
    pieces.push(new Blob([await crypto.subtle[way]({ name: CIPHER, iv }, key, piece)]));
  }
  return new Blob(pieces);
}

/**
 * @param {(tables: IDBObjectStore) => IDBRequest} step
 * @returns {Promise<any>} The step's result, once it is on the device.
 */
function transact(step) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("blr-explorer");
    opening.onupgradeneeded = () => opening.result.createObjectStore("tables");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("tables", "readwrite");
      const request = step(transaction.objectStore("tables"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });
}
