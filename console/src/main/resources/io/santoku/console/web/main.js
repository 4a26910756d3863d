import { h, render } from "preact";
import { App } from "./shell/app.js";
import { applyTheme } from "./shell/theme.js";

applyTheme();
render(h(App, null), /** @type {HTMLElement} */ (document.getElementById("app")));
