/** @import { ComponentChildren } from "preact" */
import { h } from "preact";
import { place } from "../core/place.js";
import { signal } from "../core/signal.js";
import { Dialog } from "./dialog.js";

/** @typedef {{ title: string, consequence: ComponentChildren, verb: string }} Question */

const asking = signal(
  /** @type {(Question & { answer: (isYes: boolean) => void }) | null} */ (null),
);

// After the browser's Back button, a question would be about something that is no longer shown.
place.listen(() => asking.get()?.answer(false));

/**
 * Whatever destroys or disrupts something asks this first.
 * @param {Question} question
 * @returns {Promise<boolean>}
 */
export function confirmFirst(question) {
  asking.get()?.answer(false);
  return new Promise((resolve) => {
    /** @param {boolean} isYes */
    function answer(isYes) {
      asking.set(null);
      resolve(isYes);
    }
    asking.set({ ...question, answer });
  });
}

/** Where questions appear. */
export function Questions() {
  const question = asking.use();
  return question && h(Confirmation, question);
}

/** @param {Question & { answer: (isYes: boolean) => void }} props */
function Confirmation({ title, consequence, verb, answer }) {
  return h(
    Dialog,
    { title, close: () => answer(false) },
    h("p", null, consequence),
    h(
      "div",
      { class: "row end" },
      h("button", { type: "button", onClick: () => answer(false) }, "Cancel"),
      h("button", { type: "button", class: "danger solid", onClick: () => answer(true) }, verb),
    ),
  );
}
