/** @import { Bytes, KeyType, KeyValue, StringValue } from "santoku-api" */
/** @import { Editing } from "./item-actions.js" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { fromEscaped } from "../../core/bytes.js";
import { Button, Field, Form } from "../../ui/controls.js";
import { NewItemDialog } from "./dialogs.js";
import { groupTable, itemTable } from "./item-tables.js";

/** @typedef {Exclude<KeyValue, StringValue>} ItemPage */

/**
 * @typedef {object} Position
 * @property {string[]} cursors of this page and the last few before it, but for the first
 * @property {Bytes} [pattern]
 */

/** @type {Position} */
export const FIRST_PAGE = { cursors: [] };

const MAX_PAGES_BACK = 1000;

/** @type {Partial<Record<KeyType, { item: string, seek: string, byPattern?: boolean }>>} */
const WORDS = {
  hash: { item: "field", seek: "Fields that match", byPattern: true },
  list: { item: "item", seek: "From index" },
  set: { item: "member", seek: "Members that match", byPattern: true },
  zset: { item: "member", seek: "From rank" },
  stream: { item: "entry", seek: "Back from ID" },
};

/**
 * A page of a hash, list, set, sorted set or stream.
 * @param {{ type: KeyType, page?: ItemPage | null, at: Position, moveTo: (position: Position) => void } & Editing} props
 */
export function Collection({ type, page, at, moveTo, change, ask }) {
  const [sought, setSought] = useState("");
  const words = WORDS[type];
  if (!words) {
    return null;
  }
  const seek = () => {
    const found = words.byPattern
      ? { cursors: [], pattern: fromEscaped(sought) }
      : { cursors: [sought] };
    moveTo(sought === "" ? FIRST_PAGE : found);
  };
  const title = `Add ${words.item}`;
  const askForItem = () =>
    ask((close) =>
      h(NewItemDialog, { title, type, close, save: (item) => change({ type: "add", item }) }),
    );
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "item-tools" },
      h(
        Form,
        { submit: "Go", isInline: true, action: seek },
        h(Field, { label: words.seek, value: sought, set: setSought }),
      ),
      h(Button, { action: askForItem }, title),
    ),
    page
      ? itemTable(page, { change, ask })
      : h("p", { class: "notice warning" }, `The next ${words.item} is too large for the console.`),
    h(Pager, { at, next: page?.next, moveTo }),
    page?.type === "stream" &&
      page.groups && [h("h3", null, "Consumer groups"), groupTable(page.groups)],
  );
}

/** @param {{ at: Position, next?: string | null, moveTo: (position: Position) => void }} props */
function Pager({ at, next, moveTo }) {
  const isFirst = at.cursors.length === 0;
  if (isFirst && !next) {
    return null;
  }
  const back = () => moveTo({ ...at, cursors: at.cursors.slice(0, -1) });
  const on = () => next && moveTo({ ...at, cursors: [...at.cursors, next].slice(-MAX_PAGES_BACK) });
  return h(
    "div",
    { class: "row end" },
    h(Button, { action: back, disabled: isFirst }, "Previous"),
    h(Button, { action: on, disabled: !next }, "Next"),
  );
}
