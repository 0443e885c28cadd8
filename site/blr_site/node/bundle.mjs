/** Print one minified script: node bundle.mjs NODE_MODULES OPTIONS, where OPTIONS is esbuild's. */

import { createRequire } from "node:module";
import { join } from "node:path";
import { styles } from "./styles.mjs";

const [modules, options] = process.argv.slice(2);
const esbuild = createRequire(import.meta.url)(join(modules, "esbuild"));

const usual = {
  bundle: true,
  minify: true,
  target: ["es2022", "safari16.4", "chrome112", "firefox121"], // As web/runtime/support.js says.
  nodePaths: [modules],
  plugins: [styles],
  write: false,
};
// Left alone, esbuild reads any tsconfig.json above the sources, and an installed copy has none.
const tsconfigRaw = { compilerOptions: { alwaysStrict: true } };
try {
  const { outputFiles } = await esbuild.build({ ...usual, tsconfigRaw, ...JSON.parse(options) });
  process.stdout.write(outputFiles[0].contents);
} catch {
  process.exitCode = 1; // esbuild has printed the errors.
}
