/** @import { ComponentChildren, InputHTMLAttributes, TargetedEvent } from "preact" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { asError } from "../core/loading.js";
import { Problem } from "./layout.js";
import { complain } from "./toasts.js";

/** @typedef {"plain" | "primary" | "danger" | "quiet"} Look */

/**
 * It is disabled while its action runs, and shows what that throws. The attribute `disabled` would
 * take the keyboard's focus away, so it is not used.
 * @param {{ action: () => unknown, look?: Look, label?: string, disabled?: boolean, children?: ComponentChildren }} props
 */
export function Button({ action, look = "plain", label, disabled, children }) {
  const [isBusy, setBusy] = useState(false);
  const isDisabled = disabled || isBusy;
  async function onClick() {
    if (isDisabled) {
      return;
    }
    setBusy(true);
    try {
      await action();
    } catch (failure) {
      complain(asError(failure).message);
    }
    setBusy(false);
  }
  return h(
    "button",
    { type: "button", class: look, "aria-label": label, "aria-disabled": isDisabled, onClick },
    children,
  );
}

/**
 * Fields and the button that submits them. What its action throws is shown in it.
 * @param {{ action: () => unknown, submit: string, isInline?: boolean, children?: ComponentChildren }} props
 */
export function Form({ action, submit, isInline, children }) {
  const [state, setState] = useState(/** @type {{ isBusy?: boolean, error?: Error }} */ ({}));
  /** @param {Event} event */
  async function onSubmit(event) {
    event.preventDefault();
    if (state.isBusy) {
      return;
    }
    setState({ isBusy: true });
    try {
      await action();
      setState({});
    } catch (failure) {
      setState({ error: asError(failure) });
    }
  }
  return h(
    "form",
    { class: isInline ? "inline" : "stack", onSubmit },
    children,
    h("button", { type: "submit", class: "primary", "aria-disabled": state.isBusy }, submit),
    h(Problem, { error: state.error }),
  );
}

/**
 * A labelled input, which also takes the attributes of one.
 * @param {{ label: string, value: string, set: (value: string) => void } & InputHTMLAttributes} props
 */
export function Field({ label, set, ...attributes }) {
  /** @param {TargetedEvent<HTMLInputElement>} event */
  const onInput = (event) => set(event.currentTarget.value);
  return h(
    "label",
    { class: "field" },
    h("span", null, label),
    h("input", { spellcheck: false, autocomplete: "off", ...attributes, onInput }),
  );
}

/** @param {{ label: string, value: string, set: (value: string) => void, options: [value: string, text: string][] }} props */
export function Choice({ label, value, set, options }) {
  /** @param {Event} event */
  const onChange = (event) => set(/** @type {HTMLSelectElement} */ (event.currentTarget).value);
  return h(
    "label",
    { class: "field" },
    h("span", null, label),
    h(
      "select",
      { value, onChange, "aria-label": label },
      options.map(([each, text]) => h("option", { key: each, value: each }, text)),
    ),
  );
}
