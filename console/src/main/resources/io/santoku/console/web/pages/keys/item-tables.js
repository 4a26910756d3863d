/** @import { StreamEntry, StreamGroup } from "santoku-api" */
/** @import { ItemPage } from "./collection.js" */
/** @import { Editing } from "./item-actions.js" */
import { h } from "preact";
import { formatCount, formatDuration } from "../../core/format.js";
import { Badge, orDash } from "../../ui/layout.js";
import { Data, table } from "../../ui/table.js";
import { showExcerpt } from "./cells.js";
import { itemActions } from "./item-actions.js";

/**
 * @param {ItemPage} page
 * @param {Editing} editing
 */
export function itemTable(page, editing) {
  const actions = itemActions(editing);
  const common = {
    label: "Items",
    whenEmpty: page.next ? "None here, but more pages follow" : "None",
  };
  const buttons = { title: "", isNumeric: true };
  switch (page.type) {
    case "hash":
      return table({
        ...common,
        rows: page.fields,
        columns: [
          { title: "Field", cell: (row) => showExcerpt(row.name) },
          { title: "Value", cell: (row) => showExcerpt(row.value) },
          { title: "TTL", isNumeric: true, cell: (row) => orDash(row.ttlMillis, formatDuration) },
          { ...buttons, cell: actions.field },
        ],
      });
    case "list":
      return table({
        ...common,
        rows: page.items,
        columns: [
          { title: "Index", isNumeric: true, cell: (row) => row.index },
          { title: "Value", cell: (row) => showExcerpt(row.value) },
          { ...buttons, cell: actions.listItem },
        ],
      });
    case "set":
      return table({
        ...common,
        rows: page.members,
        columns: [
          { title: "Member", cell: showExcerpt },
          { ...buttons, cell: actions.setMember },
        ],
      });
    case "zset":
      return table({
        ...common,
        rows: page.members,
        columns: [
          { title: "Rank", isNumeric: true, cell: (row) => row.rank },
          { title: "Member", cell: (row) => showExcerpt(row.member) },
          { title: "Score", isNumeric: true, cell: (row) => row.score },
          { ...buttons, cell: actions.scoredMember },
        ],
      });
    case "stream":
      return table({
        ...common,
        rows: page.entries,
        columns: [
          { title: "ID, newest first", cell: (row) => h(Data, { bytes: row.id }) },
          { title: "Fields", cell: showFields },
          { ...buttons, cell: actions.entry },
        ],
      });
  }
}

/** @param {StreamGroup[]} groups */
export function groupTable(groups) {
  return table({
    label: "Consumer groups",
    rows: groups,
    columns: [
      { title: "Group", cell: (row) => showExcerpt(row.name) },
      { title: "Last delivered", cell: (row) => h(Data, { bytes: row.lastDeliveredId }) },
      { title: "Consumers", isNumeric: true, cell: (row) => formatCount(row.consumers) },
      { title: "Pending", isNumeric: true, cell: (row) => formatCount(row.pending) },
      { title: "Lag", isNumeric: true, cell: (row) => orDash(row.lag, formatCount) },
    ],
    whenEmpty: "None",
  });
}

/** @param {StreamEntry} entry */
function showFields({ fields, fieldCount }) {
  const left = fieldCount - fields.length;
  const pairs = fields.map(({ name, value }) => [
    h("dt", null, showExcerpt(name)),
    h("dd", null, showExcerpt(value)),
  ]);
  return [
    h("dl", { class: "entry-fields" }, pairs),
    left > 0 && h(Badge, { tone: "warning" }, `Cut: ${formatCount(left)} more fields`),
  ];
}
