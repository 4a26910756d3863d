import { signal } from "./signal.js";

const MAX_ENTRIES = 100;

/** What was typed, newest first. It is never stored, as it may hold passwords. */
export function typingHistory() {
  const entries = signal(/** @type {string[]} */ ([]));
  return {
    entries,

    /** @param {string} text */
    add(text) {
      if (text.trim() !== "") {
        entries.set([text, ...entries.get().filter((each) => each !== text)].slice(0, MAX_ENTRIES));
      }
    },
  };
}
