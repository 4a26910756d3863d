/** @import { Bytes } from "santoku-api" */
import { h } from "preact";
import { toEscaped } from "../../core/bytes.js";
import { linkTo } from "../../core/place.js";
import { database } from "../../ui/database.js";
import { Data } from "../../ui/table.js";

/**
 * A link to a key, over a bar whose length is a share from 0 to 1.
 * @param {{ name: Bytes, inDatabase: number, share: number }} props
 */
export function RankedKey({ name, inDatabase, share }) {
  const href = linkTo("keys", { key: toEscaped(name) });
  return h(
    "div",
    { class: "ranked-key" },
    h("a", { href, onClick: () => database.set(inDatabase) }, h(Data, { bytes: name })),
    h("span", { style: { width: `${100 * share}%` } }),
  );
}
