/** Stops the script, with a plain message in each figure, in a browser that cannot run it. */

const TOO_OLD =
  "This browser is too old to show the figure. " +
  "It needs Safari 16.4, Chrome or Edge 112, Firefox 121, or a later one.";
const NO_WEBASSEMBLY =
  "The figure needs WebAssembly, which this browser lacks or has switched off, " +
  "as Lockdown Mode does. Allow it for this site, or use another browser.";

const recent =
  "DecompressionStream" in window &&
  "adoptedStyleSheets" in document &&
  CSS.supports("(container-type: inline-size) and selector(:has(a))");
const obstacle = recent ? typeof WebAssembly === "undefined" && NO_WEBASSEMBLY : TOO_OLD;

if (obstacle) {
  for (const figure of document.querySelectorAll("blr-figure")) {
    figure.innerHTML = `<p role="alert" style="padding: 1em">${obstacle}</p>`;
  }
  throw new Error(obstacle);
}
