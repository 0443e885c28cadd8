/** What the first figure is drawn with, before Python has loaded. */

import { fetchAsset } from "./assets.js";

/** @type {Map<string, Promise<string>>} */
const texts = new Map();

/**
 * An asset as text, fetched once unless that fails.
 * @param {string} name
 */
function text(name) {
  let result = texts.get(name);
  if (!result) {
    result = fetchAsset(name).then((bytes) => new TextDecoder().decode(bytes));
    result.catch(() => texts.delete(name));
    texts.set(name, result);
  }
  return result;
}

/** BokehJS takes 150 ms at 20 Mbit/s. Much sooner, and Python's files will be quick too. */
const FAST_LINK_MS = 120;
const LONGEST_WAIT_MS = 500;
/** @type {Promise<unknown> | undefined} */
let turn;

/**
 * Run Python's downloads once those for drawing have ended, so that drawing has the bandwidth first.
 * Drawing then keeps this thread busy, so it lets the worker be given its files first if the link
 * is fast, or if they are on the device.
 * @param {() => Promise<void>} download
 * @param {Promise<boolean>} onDevice
 */
export function afterDrawingFetched(download, onDevice) {
  const began = performance.now();
  const fetched = Promise.allSettled(texts.values());
  const done = fetched.then(download);
  turn = fetched.then(async () => {
    const wait = performance.now() - began < FAST_LINK_MS ? LONGEST_WAIT_MS : 0;
    const [ended, waited] = [done.catch(() => {}), new Promise((end) => setTimeout(end, wait))];
    return (await onDevice) ? ended : Promise.race([ended, waited]);
  });
  return done;
}

/** @type {{Bokeh?: any}} */
const holder = {};

/**
 * BokehJS. It installs itself on `this`, so a host page's own copy is neither used nor disturbed.
 * @returns {Promise<any>}
 */
export async function loadBokeh() {
  const source = await text("bokeh");
  await turn;
  if (!holder.Bokeh) new Function(source).call(holder);
  return holder.Bokeh;
}

/**
 * The reply that Python will give on opening the default figure, as the build recorded it.
 * @returns {Promise<any>}
 */
export const firstPicture = async () => JSON.parse(await text("picture"));
