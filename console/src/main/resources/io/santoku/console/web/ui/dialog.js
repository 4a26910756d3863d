/** @import { ComponentChildren } from "preact" */
import { h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { place } from "../core/place.js";
import { Button, Form } from "./controls.js";

/** @param {{ title: string, close: () => void, children?: ComponentChildren }} props */
export function Dialog({ title, close, children }) {
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const opener = /** @type {HTMLElement | null} */ (document.activeElement);
    ref.current?.showModal();
    // Nothing else can take the focus until the dialog has left the page.
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return h("dialog", { ref, "aria-label": title, onClose: close }, h("h2", null, title), children);
}

/**
 * It closes once its action has succeeded, and otherwise shows why not.
 * @param {{ title: string, submit: string, action: () => Promise<unknown>, close: () => void, children?: ComponentChildren }} props
 */
export function FormDialog({ title, submit, action, close, children }) {
  return h(
    Dialog,
    { title, close },
    h(
      "div",
      { class: "dialog-form" },
      h(
        Form,
        { submit, action: () => action().then(close) },
        children,
        h(Button, { action: close }, "Cancel"),
      ),
    ),
  );
}

/** A place for one dialog, which is to be drawn, and a function that opens one there. Back closes it. */
export function useDialog() {
  const [dialog, setDialog] = useState(/** @type {ComponentChildren} */ (null));
  /** @param {(close: () => void) => ComponentChildren} draw */
  const ask = (draw) => setDialog(draw(() => setDialog(null)));
  useLayoutEffect(() => setDialog(null), [place.use()]);
  return { dialog, ask };
}
