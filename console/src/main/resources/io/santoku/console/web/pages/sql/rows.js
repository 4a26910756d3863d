/** @import { SqlRows, SqlValue } from "santoku-api" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { toEscaped } from "../../core/bytes.js";
import { Data, table } from "../../ui/table.js";

const SHORT_LENGTH = 120;
const FULL_LENGTH = 100_000;

/** @param {{ label: string, rows: SqlRows }} props */
export function Rows({ label, rows }) {
  const columns = rows.columns.map((name, i) => ({
    title: h(Data, { bytes: name }),
    isNumeric: rows.values.find((row) => row[i].kind !== "null")?.[i].kind === "number",
    /** @param {SqlValue[]} row */
    cell: (row) => cellOf(row[i]),
  }));
  return h(
    "div",
    { class: "sql-rows" },
    table({ label, columns, rows: rows.values, whenEmpty: "No rows" }),
  );
}

/** @param {SqlValue} value */
function cellOf({ kind, text, unpacked }) {
  const shown = unpacked ?? text;
  return h(
    "bdi",
    {
      class: `data ${kind}`,
      title: unpacked ? `The MessagePack ${text.slice(0, SHORT_LENGTH)}` : undefined,
    },
    shown.length > SHORT_LENGTH ? h(LongText, { key: shown, text: shown }) : toEscaped(shown),
  );
}

/** @param {{ text: string }} props */
function LongText({ text }) {
  const [isOpen, setOpen] = useState(false);
  const shown = toEscaped(text.slice(0, isOpen ? FULL_LENGTH : SHORT_LENGTH));
  const onClick = () => setOpen(!isOpen);
  return h(
    "span",
    null,
    shown,
    isOpen && text.length <= FULL_LENGTH ? "" : "…",
    h("button", { type: "button", class: "quiet", onClick }, isOpen ? "Less" : "More"),
  );
}
