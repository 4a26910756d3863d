import { h } from "preact";
import { useState } from "preact/hooks";
import { signal } from "../core/signal.js";
import { Field } from "./controls.js";

/** The one that the user is working in, on any page. */
export const database = signal(0);

/** @param {string} text */
export function parseDatabase(text) {
  return /^[0-9]{1,9}$/.test(text) ? Number(text) : null;
}

/** What is not a number is shown only while it is being typed. */
export function DatabaseField() {
  const [unfinished, setUnfinished] = useState(/** @type {string | null} */ (null));
  const selected = database.use();
  /** @param {string} text */
  function set(text) {
    const typed = parseDatabase(text);
    setUnfinished(typed === null ? text : null);
    database.set(typed ?? selected);
  }
  return h(Field, {
    label: "Database",
    value: unfinished ?? String(selected),
    set,
    onBlur: () => setUnfinished(null),
    type: "number",
    min: 0,
    required: true,
    class: "narrow",
  });
}
