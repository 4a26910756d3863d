/** @import { ComponentChildren } from "preact" */
/** @import { Question } from "../../ui/confirm.js" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../core/format.js";
import { confirmFirst } from "../../ui/confirm.js";
import { Button, Field } from "../../ui/controls.js";
import { FormDialog } from "../../ui/dialog.js";
import { announce } from "../../ui/toasts.js";

/** A copy of a busy shard is always a few entries behind. */
export const NOTABLE_LAG_ENTRIES = 100;

/**
 * @typedef {object} Change
 * @property {() => Promise<unknown>} make
 * @property {string} outcome what to say once it is made
 * @property {Question} [question] asked first
 */

/** @param {number | null | undefined} entries */
export function describeLag(entries) {
  return typeof entries === "number" ? counted(entries, "entry", "entries") : "unknown";
}

/** @param {{ entries: number | null | undefined }} props */
export function Lag({ entries }) {
  const look = (entries ?? Infinity) >= NOTABLE_LAG_ENTRIES ? "map-lagging" : undefined;
  return h("span", { class: look }, describeLag(entries));
}

/**
 * @param {Change} change
 * @param {() => void} reload
 */
async function carryOut({ make, outcome, question }, reload) {
  if (question === undefined || (await confirmFirst(question))) {
    await make();
    announce(outcome);
    reload();
  }
}

/**
 * @param {{ verb: string, subject: string, change: Change, isDangerous?: boolean, reload: () => void }} props
 */
export function ChangeButton({ verb, subject, change, isDangerous, reload }) {
  const action = () => carryOut(change, reload);
  return h(
    Button,
    { action, label: `${verb} ${subject}`, look: isDangerous ? "danger" : "plain" },
    verb,
  );
}

/**
 * A button that opens a form, which explains the change and so is its question too.
 * @param {{ title: string, submit: string, advice: string, change: Change, reload: () => void, children?: ComponentChildren }} props
 */
export function ChangeDialog({ title, submit, advice, change, reload, children }) {
  const [isOpen, setOpen] = useState(false);
  const close = () => setOpen(false);
  const action = () => carryOut(change, reload);
  return h(
    Fragment,
    null,
    h(Button, { action: () => setOpen(true) }, title),
    isOpen &&
      h(FormDialog, { title, submit, action, close }, h("p", { class: "muted" }, advice), children),
  );
}

/** @param {{ value: string, set: (value: string) => void }} props */
export function RaftAddressField({ value, set }) {
  return h(Field, { label: "Raft address", value, set, placeholder: "host:port", required: true });
}
