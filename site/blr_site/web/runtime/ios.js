/**
 * Keeps Pyodide from using WebAssembly's garbage collection on iOS, where version 18 crashes on it
 * (pyodide/pyodide#5428). Pyodide has two small modules that use it, and does without each one if
 * it does not compile. This must run in the worker before Pyodide's own code does.
 */

import { ON_IOS } from "./device.js";

const EXPORTS_OF_THOSE = /trampoline_call|JsvError_Check/;
const LONGEST = 4096; // In bytes. A library is far longer, and need not be searched.

/** @param {AllowSharedBufferSource} bytes */
function refuseThose(bytes) {
  if (bytes.byteLength < LONGEST && EXPORTS_OF_THOSE.test(new TextDecoder().decode(bytes))) {
    throw new WebAssembly.CompileError("iOS may crash on this module.");
  }
}

if (self.name === ON_IOS) {
  const { compile } = WebAssembly;
  WebAssembly.compile = async (bytes) => {
    refuseThose(bytes);
    return compile(bytes);
  };
  WebAssembly.Module = new Proxy(WebAssembly.Module, {
    construct(Module, [bytes]) {
      refuseThose(bytes);
      return new Module(bytes);
    },
  });
}
