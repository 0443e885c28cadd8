import "./runtime/support.js";
import { BlrFigure } from "./figure/element.js";
import { fixTheme } from "./theme.js";
import { workOffline } from "./work-offline.js";

if (document.querySelector("blr-figure[data-whole-page]")) fixTheme();
if (!customElements.get("blr-figure")) customElements.define("blr-figure", BlrFigure);
workOffline();
