import { h, render } from "preact";
import { applyTheme } from "./core/theme.js";
import { App } from "./shell/app.js";

applyTheme();
render(h(App, null), /** @type {HTMLElement} */ (document.getElementById("app")));
