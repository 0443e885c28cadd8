/** The script of an exported file: it sets out the state and the table, and then runs blr.js. */

import { putTable } from "../figure/open-tables.js";
import { fixTheme } from "../theme.js";
import { contents, unpack } from "./contents.js";

fixTheme(contents?.theme);
if (contents?.table) {
  const { source, bytes } = contents.table;
  // If it is damaged, the figure says that the table is lacking.
  await unpack(bytes).then((table) => putTable(source, new Blob([table])), reportError);
}
// An address that has a state already is a reload, or a bookmark.
if (contents?.state && !location.href.includes("#")) {
  history.replaceState(null, "", `#${contents.state}`);
}
await import("../blr.js");
