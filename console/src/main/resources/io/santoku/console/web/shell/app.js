/** @import { Gets } from "santoku-api" */
import { Fragment, h } from "preact";
import { get, hasToken, loginReason, post, restartWith } from "../core/api.js";
import { useLoaded } from "../core/loading.js";
import { linkTo, place } from "../core/place.js";
import { theme, toggleTheme } from "../core/theme.js";
import { Questions } from "../ui/confirm.js";
import { Button } from "../ui/controls.js";
import { whenLoaded } from "../ui/layout.js";
import { Data } from "../ui/table.js";
import { Toasts } from "../ui/toasts.js";
import { Brand, Login } from "./login.js";
import { PAGES } from "./pages.js";

/** @typedef {Gets["/api/caller"]} Caller */

export function App() {
  const caller = useLoaded(() => get("/api/caller"), []);
  return loginReason.use() ? h(Login, null) : whenLoaded(caller, (known) => h(Console, known));
}

/** @param {Caller} caller */
function Console(caller) {
  const wanted = place.use().page;
  const current = PAGES.find((page) => page.id === wanted) ?? PAGES[0];
  document.title = `${current.title} · Santoku`;
  const links = PAGES.map(({ id, title, icon }) =>
    h(
      "a",
      { key: id, href: linkTo(id), "aria-current": id === current.id ? "page" : undefined },
      h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: icon })),
      title,
    ),
  );
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "shell" },
      h("aside", null, h(Brand, null), h("nav", null, links), h(Account, caller)),
      h("main", null, h(current.view, null)),
    ),
    h(Questions, null),
    h(Toasts, null),
  );
}

/** @param {Caller} caller */
function Account({ user, version }) {
  async function logOut() {
    await post("/api/logout", {}).finally(() => restartWith(null));
  }
  return h(
    "footer",
    null,
    h("p", null, h(Data, { bytes: user }), ` on ${location.host}`),
    h("p", null, `Version ${version}`),
    h(
      "div",
      { class: "row" },
      h(Button, { action: toggleTheme }, theme.use() === "dark" ? "Light" : "Dark"),
      hasToken()
        ? h(Button, { action: logOut }, "Log out")
        : h(Button, { action: () => loginReason.set("wanted") }, "Log in"),
    ),
  );
}
