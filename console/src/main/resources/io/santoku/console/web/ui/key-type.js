/** @import { KeyType } from "santoku-api" */
import { h } from "preact";

/** @type {Record<KeyType, string>} */
export const TYPE_NAMES = {
  string: "String",
  hash: "Hash",
  list: "List",
  set: "Set",
  zset: "Sorted set",
  stream: "Stream",
};

/** @param {{ type: string }} props as `TYPE` names it */
export function TypeBadge({ type }) {
  const name = TYPE_NAMES[/** @type {KeyType} */ (type)] ?? type;
  return h("span", { class: `badge key-type-${type}` }, name);
}
