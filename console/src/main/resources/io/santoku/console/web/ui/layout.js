/** @import { ComponentChildren } from "preact" */
/** @import { Loaded } from "../core/loading.js" */
import { Fragment, h } from "preact";

/** @param {{ title: string, tools?: ComponentChildren, children?: ComponentChildren }} props */
export function Page({ title, tools, children }) {
  return h(
    Fragment,
    null,
    h("header", { class: "page-head" }, h("h1", null, title), h("div", { class: "row" }, tools)),
    children,
  );
}

/** @param {{ title: ComponentChildren, tools?: ComponentChildren, children?: ComponentChildren }} props */
export function Card({ title, tools, children }) {
  return h(
    "section",
    { class: "card" },
    h("header", null, h("h2", null, title), h("div", { class: "row" }, tools)),
    children,
  );
}

/**
 * Labelled values side by side.
 * @param {{ figures: [label: string, value: ComponentChildren][] }} props
 */
export function Figures({ figures }) {
  return h(
    "dl",
    { class: "figures" },
    figures.map(([label, value]) =>
      h("div", { key: label }, h("dt", null, label), h("dd", null, value)),
    ),
  );
}

/** @typedef {"plain" | "accent" | "good" | "warning" | "bad"} Tone */

/** @param {{ tone?: Tone, children?: ComponentChildren }} props */
export function Badge({ tone = "plain", children }) {
  return h("span", { class: `badge ${tone}` }, children);
}

/** @param {{ error: Error | undefined }} props */
export function Problem({ error }) {
  return error ? h("p", { class: "notice bad", role: "alert" }, error.message) : null;
}

/**
 * Shows a value once it has come, and why if it has not.
 * @template T
 * @param {Loaded<T>} loaded
 * @param {(value: T) => ComponentChildren} show
 */
export function whenLoaded({ value, error }, show) {
  const waiting = error ? null : h("p", { class: "empty" }, "Loading…");
  return h(Fragment, null, h(Problem, { error }), value === undefined ? waiting : show(value));
}

/**
 * @param {number | null | undefined} amount
 * @param {(amount: number) => string} format
 */
export function orDash(amount, format) {
  return typeof amount === "number" ? format(amount) : h("span", { class: "muted" }, "–");
}
