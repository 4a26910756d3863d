/** @import { KeySummary, KeyType } from "santoku-api" */
/** @import { Search } from "./search.js" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { counted, formatDuration, formatRoughly, formatSize } from "../../core/format.js";
import { Button, Choice, Field, Form } from "../../ui/controls.js";
import { DatabaseField } from "../../ui/database.js";
import { linkToKey } from "../../ui/key-address.js";
import { TYPE_NAMES, TypeBadge } from "../../ui/key-type.js";
import { orDash, Problem } from "../../ui/layout.js";
import { table } from "../../ui/table.js";
import { Brief } from "./cells.js";
import { MAX_ROWS } from "./search.js";

/** @typedef {{ pattern: string, type: KeyType | "" }} Filter */

const byName = new Intl.Collator("en", { numeric: true }).compare;

/** @param {{ filter: Filter, apply: (filter: Filter) => void }} props */
export function FilterForm({ filter, apply }) {
  const [pattern, setPattern] = useState(filter.pattern);
  return h(
    Form,
    { submit: "Search", isInline: true, action: () => apply({ ...filter, pattern }) },
    h(DatabaseField, null),
    h(Field, { label: "Name or pattern", value: pattern, set: setPattern, placeholder: "user:*" }),
    h(Choice, {
      label: "Type",
      value: filter.type,
      set: (type) => apply({ pattern, type: /** @type {Filter["type"]} */ (type) }),
      options: [["", "Any"], ...Object.entries(TYPE_NAMES)],
    }),
  );
}

/** @param {{ search: Search, inDatabase: number, opened?: string }} props */
export function KeyList({ search, inDatabase, opened }) {
  /** @param {[name: string, summary: KeySummary]} row */
  const link = ([name, { key }]) =>
    h(
      "a",
      { href: linkToKey(inDatabase, name), "aria-current": name === opened || undefined },
      h(Brief, { bytes: key }),
    );
  const rows = table({
    label: "Keys",
    rows: [...search.rows].sort(([one], [other]) => byName(one, other)),
    columns: [
      { title: "Key", cell: link },
      { title: "Type", cell: ([, { type }]) => h(TypeBadge, { type }) },
      { title: "TTL", isNumeric: true, cell: ([, key]) => orDash(key.ttlMillis, formatDuration) },
      { title: "Size", isNumeric: true, cell: ([, key]) => orDash(key.memoryBytes, formatSize) },
    ],
    whenEmpty: search.next === null ? "No key matches" : "No key found so far",
  });
  return h(
    "section",
    { class: "card key-list" },
    h(SearchStatus, search),
    h(Problem, { error: search.error }),
    rows,
  );
}

/** @param {Search} search */
function SearchStatus({ rows, next, examinedKeys, totalKeys, isRunning, stop, resume }) {
  const isOver = next === null;
  const examined = Math.min(examinedKeys, totalKeys ?? examinedKeys);
  const searched = `${formatRoughly(examined)}${totalKeys ? ` of ${formatRoughly(totalKeys)}` : ""}`;
  const more = rows.size < MAX_ROWS ? "Find more" : "Next keys";
  return h(
    Fragment,
    null,
    h(
      "header",
      null,
      h(
        "h2",
        null,
        counted(rows.size, "key"),
        !isOver && h("span", { class: "muted" }, ` · searched ${searched}`),
      ),
      !isOver && h(Button, { action: isRunning ? stop : resume }, isRunning ? "Stop" : more),
    ),
    !isOver &&
      !!totalKeys &&
      h("progress", { "aria-label": "Keys examined", value: examined, max: totalKeys }),
  );
}
