/**
 * Python's memory with the app imported, from which a later start can resume. This is the only use
 * of Pyodide's private options, and tests/browser/test_snapshot.py fails if they change.
 *
 * Pyodide's snapshot does not say where compiled modules, such as NumPy's, were linked. So the
 * Python that makes it and the one that resumes it both link them before anything else, in one
 * order, which puts them in the same places.
 */

import { contentsOf } from "./python.mjs";

/** @typedef {import("pyodide").PyodideConfig} Config */

/**
 * Add to Pyodide's options what it takes to resume from a snapshot or, given none, to make one.
 * @param {Config} config With `createPyodideModule`, and an `fsInit` that unpacks the archives.
 * @param {Promise<Uint8Array>[]} archives
 * @param {Uint8Array} [snapshot]
 * @returns {Config}
 */
export function withSnapshot(config, archives, snapshot) {
  const [create, unpackAll] = /** @type {any[]} */ ([config.createPyodideModule, config.fsInit]);
  /** @type {any} Emscripten's own object. */
  let module;
  return /** @type {Config} */ ({
    ...config,
    ...(snapshot ? { _loadSnapshot: snapshot } : { _makeSnapshot: true }),
    createPyodideModule(/** @type {any} */ settings) {
      settings.preRun.unshift((/** @type {any} */ made) => {
        module = made;
      });
      return create(settings);
    },
    async fsInit(FS) {
      await unpackAll(FS);
      for (const [path] of (await Promise.all(archives)).flatMap(contentsOf)) {
        if (!path.endsWith(".so")) continue;
        const linking = module.loadWebAssemblyModule(FS.readFile(path), { loadAsync: true }, path);
        module.preloadedWasm[path] = await linking;
      }
      if (snapshot) module.growMemory(snapshot.length);
    },
  });
}

/**
 * Warm up a Python that has been asked nothing, and return its memory.
 * @param {any} pyodide Started with the options above.
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function takeSnapshot(pyodide) {
  const functions = pyodide._module.wasmTable;
  const linked = functions.length;
  pyodide.runPython("from blr_site.pyodide.entry import warm_up; warm_up()");
  for (let place = linked; place < functions.length; place++) {
    if (functions.get(place)) throw new Error("Warming up linked code that a snapshot would lose.");
  }
  return pyodide.makeMemorySnapshot();
}
