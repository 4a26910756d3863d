/** @import { ComponentChildren } from "preact" */
import { Fragment, h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { signal } from "../core/signal.js";

const TOAST_MILLIS = { good: 4000, bad: 12_000 };
const MAX_TOASTS = 4;

/** @typedef {{ title: string, consequence: ComponentChildren, verb: string }} Question */

const toasts = signal(/** @type {{ tone: "good" | "bad", text: string }[]} */ ([]));
const asking = signal(
  /** @type {(Question & { answer: (isYes: boolean) => void }) | null} */ (null),
);

/** @param {string} text */
export function announce(text) {
  toast("good", text);
}

/** @param {string} text */
export function complain(text) {
  toast("bad", text);
}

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

/** @param {{ title: string, close: () => void, children?: ComponentChildren }} props */
export function Dialog({ title, close, children }) {
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => ref.current?.showModal(), []);
  return h("dialog", { ref, "aria-label": title, onClose: close }, h("h2", null, title), children);
}

/** Where toasts and questions appear. */
export function Messages() {
  const question = asking.use();
  const shown = toasts
    .use()
    .map(({ tone, text }) =>
      h("p", { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" }, text),
    );
  return h(
    Fragment,
    null,
    question && h(Confirmation, question),
    h("div", { class: "toasts" }, shown),
  );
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

/**
 * @param {"good" | "bad"} tone
 * @param {string} text
 */
function toast(tone, text) {
  const added = { tone, text };
  toasts.set([...toasts.get(), added].slice(-MAX_TOASTS));
  setTimeout(() => toasts.set(toasts.get().filter((each) => each !== added)), TOAST_MILLIS[tone]);
}
