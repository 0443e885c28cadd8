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

/** @type {Promise<unknown> | undefined} */
let turn;

/**
 * Run Python's downloads once those for drawing have ended, so that drawing has the bandwidth first.
 * Drawing then keeps this thread busy, so files that are on the device go to the worker first.
 * @param {() => Promise<void>} download
 * @param {Promise<boolean>} onDevice
 */
export function afterDrawingFetched(download, onDevice) {
  const done = Promise.allSettled(texts.values()).then(download);
  turn = onDevice.then((near) => (near ? done : undefined)).catch(() => {});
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
