/** @import { KeyEdit, StringValue } from "santoku-api" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { toArray } from "../../core/bytes.js";
import { formatSize } from "../../core/format.js";
import { Form } from "../../ui/controls.js";
import { announce } from "../../ui/toasts.js";
import { BytesField } from "./fields.js";
import { bytesOf, draftOf } from "./notation.js";

/** @param {{ string: StringValue, change: (edit: KeyEdit) => Promise<void> }} props */
export function StringEditor({ string: { value, digest }, change }) {
  const [draft, set] = useState(() => draftOf(value.content));
  const field = h(BytesField, { label: "Value", draft, set, rows: 14, readOnly: !digest });
  if (!digest) {
    const shown = formatSize(toArray(value.content).length);
    const note = `Only the first ${shown} of ${formatSize(value.lengthBytes)} are shown, so it cannot be edited here.`;
    return h(Fragment, null, h("p", { class: "notice warning" }, note), field);
  }
  const action = async () => {
    await change({ type: "set-string", value: bytesOf(draft), digest });
    announce("The value is saved");
  };
  return h(Form, { submit: "Save", action }, field);
}
