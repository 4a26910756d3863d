/** @import { Bytes, KeyType, NewItem } from "santoku-api" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { fromEscaped, toEscaped } from "../../core/bytes.js";
import { Choice, Field } from "../../ui/controls.js";
import { FormDialog } from "../../ui/dialog.js";
import { TYPE_NAMES } from "../../ui/key-type.js";
import { BytesField, millisOf, NO_TTL, TtlField } from "./fields.js";
import { BLANK_ITEM, ItemFields, newItem } from "./item-fields.js";
import { bytesOf, draftOf } from "./notation.js";

/**
 * @template T
 * @typedef {{ save: (entered: T) => Promise<unknown>, close: () => void }} Asking
 */

const ESCAPES_HINT = "Escapes such as \\n and \\xff stand for bytes";

/** @param {Asking<{ key: Bytes, item: NewItem, ttlMillis: number | null }>} props */
export function NewKeyDialog({ save, close }) {
  const [name, setName] = useState("");
  const [type, setType] = useState(/** @type {KeyType} */ ("string"));
  const [item, setItem] = useState(BLANK_ITEM);
  const [ttl, setTtl] = useState(NO_TTL);
  const action = () =>
    save({ key: fromEscaped(name), item: newItem(type, item), ttlMillis: millisOf(ttl) });
  return h(
    FormDialog,
    { title: "New key", submit: "Create", action, close },
    h(Field, {
      label: "Name",
      value: name,
      set: setName,
      required: true,
      placeholder: ESCAPES_HINT,
    }),
    h(Choice, {
      label: "Holds a",
      value: type,
      set: (chosen) => setType(/** @type {KeyType} */ (chosen)),
      options: Object.entries(TYPE_NAMES),
    }),
    h(ItemFields, { type, item, set: setItem, isFirst: true }),
    h(TtlField, { ttl, set: setTtl }),
  );
}

/** @param {{ title: string, type: KeyType } & Asking<NewItem>} props */
export function NewItemDialog({ title, type, save, close }) {
  const [item, set] = useState(BLANK_ITEM);
  const action = () => save(newItem(type, item));
  return h(FormDialog, { title, submit: "Add", action, close }, h(ItemFields, { type, item, set }));
}

/** @param {{ title: string, value: Bytes } & Asking<Bytes>} props */
export function ValueDialog({ title, value, save, close }) {
  const [draft, set] = useState(() => draftOf(value));
  return h(
    FormDialog,
    { title, submit: "Save", action: () => save(bytesOf(draft)), close },
    h(BytesField, { label: "Value", draft, set, rows: 8 }),
  );
}

/** @param {{ score: string } & Asking<string>} props */
export function ScoreDialog({ score, save, close }) {
  const [value, set] = useState(score);
  return h(
    FormDialog,
    { title: "Edit the score", submit: "Save", action: () => save(value), close },
    h(Field, { label: "Score", value, set, required: true }),
  );
}

/** @param {{ name: Bytes } & Asking<Bytes>} props */
export function RenameDialog({ name, save, close }) {
  const [value, set] = useState(toEscaped(name));
  return h(
    FormDialog,
    { title: "Rename the key", submit: "Rename", action: () => save(fromEscaped(value)), close },
    h(Field, { label: "New name", value, set, required: true, placeholder: ESCAPES_HINT }),
  );
}

/** @param {Asking<number | null>} props */
export function ExpiryDialog({ save, close }) {
  const [ttl, set] = useState(NO_TTL);
  return h(
    FormDialog,
    { title: "Let the key expire", submit: "Set TTL", action: () => save(millisOf(ttl)), close },
    h("p", null, "When the time is up, the key is deleted."),
    h(TtlField, { ttl, set, required: true }),
  );
}
