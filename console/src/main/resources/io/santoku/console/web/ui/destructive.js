import { h } from "preact";
import { confirmFirst } from "./confirm.js";

const MAX_SHOWN = 8;
const MAX_LENGTH = 200;

/**
 * Sends what was typed. If the server holds it back as destructive, it asks, and sends it again.
 * @template {{ unconfirmed: string[] }} T
 * @param {(askFirst: boolean) => Promise<T>} send
 * @returns {Promise<T | null>} null if the user declines
 */
export async function sendAskingFirst(send) {
  const outcome = await send(true);
  const { unconfirmed } = outcome;
  if (unconfirmed.length === 0) {
    return outcome;
  }
  const shown = unconfirmed
    .slice(0, MAX_SHOWN)
    .map((text) => (text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text));
  if (unconfirmed.length > MAX_SHOWN) {
    shown.push(`… and ${unconfirmed.length - MAX_SHOWN} more`);
  }
  const isConfirmed = await confirmFirst({
    title: "Run this?",
    consequence: h(
      "span",
      { class: "stack" },
      "It may delete data or disrupt clients, and cannot be undone.",
      h("bdi", { class: "data" }, shown.join("\n")),
    ),
    verb: "Run it",
  });
  return isConfirmed ? send(false) : null;
}
