/** Starting Python, the same way in the worker and, under Node, in the build. */

/** @typedef {import("pyodide").PyodideAPI} Pyodide */

/** A zip file with nothing in it. The standard library comes in our archives instead. */
export const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...new Array(18).fill(0));

/** @param {Uint8Array} archive */
const endOfTable = (archive) => 4 + new DataView(archive.buffer, archive.byteOffset).getUint32(0);

/**
 * The path and size of each file in an archive.
 * @param {Uint8Array} archive
 * @returns {[string, number][]}
 */
export const contentsOf = (archive) =>
  JSON.parse(new TextDecoder().decode(archive.subarray(4, endOfTable(archive))));

/**
 * Write the files of an archive (pyodide/archive.py) into Pyodide's file system, without copying.
 * @param {any} FS
 * @param {Uint8Array} archive
 */
export function unpack(FS, archive) {
  let start = endOfTable(archive);
  let made = "";
  for (const [path, size] of contentsOf(archive)) {
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (folder !== made) FS.mkdirTree(folder);
    made = folder;
    FS.writeFile(path, archive.subarray(start, start + size), { canOwn: true });
    start += size;
  }
}

/**
 * Options for `loadPyodide` that give it these archives and no package index.
 * @param {object} info from pyodide-lock.json
 * @param {Promise<Uint8Array>[]} archives
 * @returns {import("pyodide").PyodideConfig}
 */
export function options(info, archives) {
  return {
    lockFileContents: JSON.stringify({ info, packages: {} }),
    // A fixed hash seed keeps sets in one order, so the build's first picture is the worker's.
    env: { PYTHONPATH: "/lib/python3.14", PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1" },
    fsInit: async (FS) => {
      for (const archive of archives) unpack(FS, await archive);
    },
  };
}
