/** @import { TargetedEvent } from "preact" */
/** @import { Draft, Notation } from "./notation.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { asError } from "../../core/loading.js";
import { Choice, Field } from "../../ui/controls.js";
import { Problem } from "../../ui/layout.js";
import { bytesOf, draftIn } from "./notation.js";

/** @type {[Notation, string][]} */
const NOTATIONS = [
  ["text", "Text"],
  ["escaped", "Escaped"],
  ["hex", "Hex"],
];

/** @type {[millis: string, name: string][]} */
const TTL_UNITS = [
  ["1000", "seconds"],
  ["60000", "minutes"],
  ["3600000", "hours"],
  ["86400000", "days"],
];

/** @typedef {{ amount: string, unitMillis: string }} Ttl as the user is typing it */

/** @type {Ttl} */
export const NO_TTL = { amount: "", unitMillis: TTL_UNITS[0][0] };

/**
 * Any bytes, in the notation that the user picks.
 * @param {{ label: string, draft: Draft, set: (draft: Draft) => void, rows?: number, readOnly?: boolean }} props
 */
export function BytesField({ label, draft, set, rows = 5, readOnly }) {
  const [error, setError] = useState(/** @type {Error | undefined} */ (undefined));
  /** @param {Notation} notation */
  function switchTo(notation) {
    try {
      set(draftIn(notation, bytesOf(draft)));
      setError(undefined);
    } catch (failure) {
      setError(asError(failure));
    }
  }
  /** @param {TargetedEvent<HTMLTextAreaElement>} event */
  function onInput(event) {
    set({ ...draft, text: event.currentTarget.value });
    setError(undefined);
  }
  const switches = NOTATIONS.map(([notation, name]) =>
    h(
      "button",
      {
        type: "button",
        "aria-pressed": notation === draft.notation,
        onClick: () => switchTo(notation),
      },
      name,
    ),
  );
  return h(
    "div",
    { class: "field bytes-field" },
    h("span", null, label),
    h("textarea", {
      "aria-label": label,
      value: draft.text,
      rows,
      readOnly,
      spellcheck: false,
      onInput,
    }),
    h("div", { class: "notations" }, switches),
    h(Problem, { error }),
  );
}

/** @param {{ ttl: Ttl, set: (ttl: Ttl) => void, required?: boolean }} props */
export function TtlField({ ttl, set, required }) {
  return h(
    "div",
    { class: "field-pair" },
    h(Field, {
      label: "Expires in",
      value: ttl.amount,
      set: (amount) => set({ ...ttl, amount }),
      type: "number",
      min: 0,
      step: "any",
      required,
      placeholder: required ? "" : "never",
    }),
    h(Choice, {
      label: "Unit",
      value: ttl.unitMillis,
      set: (unitMillis) => set({ ...ttl, unitMillis }),
      options: TTL_UNITS,
    }),
  );
}

/** @param {Ttl} ttl */
export function millisOf({ amount, unitMillis }) {
  return amount === "" ? null : Math.round(Number(amount) * Number(unitMillis));
}
