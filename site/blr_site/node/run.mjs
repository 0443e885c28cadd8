/** Run Python code in a fresh Pyodide: node run.mjs JOB, where JOB is JSON from build/tools.py. */

import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { EMPTY_ZIP, options } from "../web/runtime/python.mjs";

// Left to itself, Node prints the line that threw, which is a megabyte of minified Pyodide.
process.on("uncaughtException", (error) => {
  console.error(error.message ?? error);
  process.exit(1);
});

const job = JSON.parse(process.argv[2]);
const { loadPyodide } = await import(pathToFileURL(join(job.pyodide, "pyodide.mjs")).href);
const { info } = JSON.parse(await readFile(join(job.pyodide, "pyodide-lock.json"), "utf8"));

const archives = job.archives.map((/** @type {string} */ path) => readFile(path));
const settings = options(info, archives);
settings.env = { ...settings.env, ...job.env };
if (!job.stock) {
  settings.stdLibURL = join(job.scratch, "empty.zip");
  await writeFile(settings.stdLibURL, EMPTY_ZIP);
}
const pyodide = await loadPyodide(settings);
pyodide.FS.mkdir("/work");
pyodide.FS.mount(pyodide.FS.filesystems.NODEFS, { root: job.folder }, "/work");
pyodide.runPython(job.code);
