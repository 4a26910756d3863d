/** @import { KeyType, NewItem } from "santoku-api" */
/** @import { Draft } from "./notation.js" */
import { Fragment, h } from "preact";
import { fromEscaped } from "../../core/bytes.js";
import { Button, Choice, Field } from "../../ui/controls.js";
import { BytesField } from "./fields.js";
import { bytesOf, draftOf } from "./notation.js";

/**
 * A new item of any type, as the user is typing it.
 * @typedef {{ field: string, value: Draft, score: string, end: string, id: string, pairs: Pair[] }} ItemDraft
 * @typedef {{ field: string, value: string }} Pair
 */

/** @type {ItemDraft} */
export const BLANK_ITEM = {
  field: "",
  value: draftOf(""),
  score: "0",
  end: "tail",
  id: "*",
  pairs: [{ field: "", value: "" }],
};

/** @param {{ type: KeyType, item: ItemDraft, set: (item: ItemDraft) => void, isFirst?: boolean }} props */
export function ItemFields({ type, item, set, isFirst }) {
  /** @param {keyof ItemDraft} part */
  const setter = (part) => (/** @type {unknown} */ value) => set({ ...item, [part]: value });
  if (type === "stream") {
    return h(
      Fragment,
      null,
      h(Field, { label: "ID", value: item.id, set: setter("id") }),
      h(PairFields, { pairs: item.pairs, set: setter("pairs") }),
    );
  }
  const label = type === "set" || type === "zset" ? "Member" : "Value";
  return h(
    Fragment,
    null,
    type === "hash" && h(Field, { label: "Field", value: item.field, set: setter("field") }),
    h(BytesField, { label, draft: item.value, set: setter("value") }),
    type === "zset" && h(Field, { label: "Score", value: item.score, set: setter("score") }),
    type === "list" &&
      !isFirst &&
      h(Choice, {
        label: "Where",
        value: item.end,
        set: setter("end"),
        options: [
          ["tail", "At the tail"],
          ["head", "At the head"],
        ],
      }),
  );
}

/**
 * @param {KeyType} type
 * @param {ItemDraft} item
 * @returns {NewItem}
 */
export function newItem(type, { field, value, score, end, id, pairs }) {
  switch (type) {
    case "string":
      return { type, value: bytesOf(value) };
    case "hash":
      return { type, field: fromEscaped(field), value: bytesOf(value) };
    case "list":
      return { type, value: bytesOf(value), atHead: end === "head" };
    case "set":
      return { type, member: bytesOf(value) };
    case "zset":
      return { type, member: bytesOf(value), score };
    case "stream": {
      const fields = pairs
        .filter((pair) => pair.field !== "" || pair.value !== "")
        .map((pair) => ({ field: fromEscaped(pair.field), value: fromEscaped(pair.value) }));
      return { type, id, fields };
    }
  }
}

/** @param {{ pairs: Pair[], set: (pairs: Pair[]) => void }} props */
function PairFields({ pairs, set }) {
  const rows = pairs.map((pair, i) =>
    h(
      "div",
      { class: "field-pair" },
      h(Field, {
        label: `Field ${i + 1}`,
        value: pair.field,
        set: (field) => set(pairs.with(i, { ...pair, field })),
      }),
      h(Field, {
        label: `Value ${i + 1}`,
        value: pair.value,
        set: (value) => set(pairs.with(i, { ...pair, value })),
      }),
    ),
  );
  const addPair = () => set([...pairs, ...BLANK_ITEM.pairs]);
  return h(
    Fragment,
    null,
    rows,
    h("div", null, h(Button, { action: addPair, look: "quiet" }, "Another field")),
  );
}
