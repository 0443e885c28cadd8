import "./runtime/support.js";
import { BlrFigure } from "./figure/element.js";
import { workOffline } from "./work-offline.js";

if (!customElements.get("blr-figure")) customElements.define("blr-figure", BlrFigure);
workOffline();
