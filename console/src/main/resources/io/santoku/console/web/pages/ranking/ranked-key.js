/** @import { Bytes } from "santoku-api" */
import { h } from "preact";
import { toEscaped } from "../../core/bytes.js";
import { linkToKey } from "../../ui/key-address.js";
import { Data } from "../../ui/table.js";

/**
 * A link to a key, over a bar whose length is a share from 0 to 1.
 * @param {{ name: Bytes, inDatabase: number, share: number }} props
 */
export function RankedKey({ name, inDatabase, share }) {
  const href = linkToKey(inDatabase, toEscaped(name));
  return h(
    "div",
    { class: "ranked-key" },
    h("a", { href }, h(Data, { bytes: name })),
    h("span", { style: { width: `${100 * share}%` } }),
  );
}
