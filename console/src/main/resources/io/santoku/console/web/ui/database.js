import { h } from "preact";
import { signal } from "../core/signal.js";
import { Field } from "./controls.js";

/** The one that the user is working in, on any page. */
export const database = signal(0);

export function DatabaseField() {
  /** @param {string} text */
  function set(text) {
    if (/^[0-9]{1,9}$/.test(text)) {
      database.set(Number(text));
    }
  }
  const value = String(database.use());
  return h(Field, { label: "Database", value, set, type: "number", min: 0, class: "narrow" });
}
