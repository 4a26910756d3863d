import { h } from "preact";
import { Data } from "./table.js";

/**
 * A table's cell, with a detail in small print. Either is cut off if it is long.
 * @param {{ main: string, detail: string }} props
 */
export function TwoLines({ main, detail }) {
  return h(
    "div",
    { class: "two-lines" },
    h(Data, { bytes: main }),
    detail && h("bdi", { class: "muted" }, detail),
  );
}
