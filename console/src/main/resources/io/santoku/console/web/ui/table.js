/** @import { ComponentChildren } from "preact" */
/** @import { Bytes } from "santoku-api" */
import { h } from "preact";
import { toEscaped } from "../core/bytes.js";

/**
 * @template R
 * @typedef {{ title: ComponentChildren, cell: (row: R) => ComponentChildren, isNumeric?: boolean }} Column
 */

/**
 * @template R
 * @param {{ label: string, columns: Column<R>[], rows: R[], whenEmpty: string }} content
 */
export function table({ label, columns, rows, whenEmpty }) {
  if (rows.length === 0) {
    return h("p", { class: "empty" }, whenEmpty);
  }
  /** @param {Column<R>} column */
  const style = (column) => ({ class: column.isNumeric ? "numeric" : undefined });
  const head = columns.map((column) => h("th", { scope: "col", ...style(column) }, column.title));
  /** @param {R} row */
  const cells = (row) => columns.map((column) => h("td", style(column), column.cell(row)));
  const body = rows.map((row) => h("tr", null, cells(row)));
  return h(
    "div",
    { class: "scrolls" },
    h(
      "table",
      { "aria-label": label },
      h("thead", null, h("tr", null, head)),
      h("tbody", null, body),
    ),
  );
}

/**
 * Stored data, on one line.
 * @param {{ bytes: Bytes }} props
 */
export function Data({ bytes }) {
  return h("bdi", { class: "data" }, toEscaped(bytes));
}
