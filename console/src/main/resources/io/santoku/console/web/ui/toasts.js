import { h } from "preact";
import { signal } from "../core/signal.js";

const TOAST_MILLIS = { good: 4000, bad: 12_000 };
const MAX_TOASTS = 4;

const toasts = signal(/** @type {{ tone: "good" | "bad", text: string }[]} */ ([]));

/** @param {string} text */
export function announce(text) {
  toast("good", text);
}

/** @param {string} text */
export function complain(text) {
  toast("bad", text);
}

export function Toasts() {
  const shown = toasts
    .use()
    .map(({ tone, text }) =>
      h("p", { class: `notice ${tone}`, role: tone === "bad" ? "alert" : "status" }, text),
    );
  return h("div", { class: "toasts" }, shown);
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
