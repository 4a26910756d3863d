/** @import { SizeScan } from "./size-scan.js" */
import { Fragment, h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { fromEscaped } from "../../core/bytes.js";
import { formatCount, formatSize } from "../../core/format.js";
import { Button, Field, Form } from "../../ui/controls.js";
import { DatabaseField, database } from "../../ui/database.js";
import { TypeBadge } from "../../ui/key-type.js";
import { Card, orDash, Problem } from "../../ui/layout.js";
import { table } from "../../ui/table.js";
import { RankedKey } from "./ranked-key.js";
import { runScan, sizeScan, startScan, stopScan } from "./size-scan.js";

export function BiggestKeys() {
  const scan = sizeScan.use();
  const [pattern, setPattern] = useState("");
  useEffect(() => stopScan, []);
  const action = () => startScan(database.get(), pattern === "" ? null : fromEscaped(pattern));
  return h(
    Card,
    { title: "Biggest keys" },
    h(
      "p",
      { class: "muted" },
      "Weighs every key, some thousands at a time, while clients are served. The order of eviction stays as it is, but the lookups count as hits.",
    ),
    h(
      Form,
      { action, submit: "Scan", isInline: true },
      h(DatabaseField, null),
      h(Field, { label: "Pattern", placeholder: "*", value: pattern, set: setPattern }),
    ),
    scan && h(Fragment, null, h(Progress, scan), h(Findings, scan)),
  );
}

/** @param {SizeScan} scan */
function Progress(scan) {
  const keys = scan.totals.reduce((sum, total) => sum + total.keys, 0);
  const expected = scan.match === null ? scan.databaseKeys : null;
  const outOf = expected && scan.state !== "finished" ? ` of ${formatCount(expected)}` : "";
  const opening = { running: "Weighed", stopped: "Stopped after", finished: "Finished:" };
  const isRefused = scan.error?.message.startsWith("NOPERM No permissions to access a key");
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "ranking-state" },
      `${opening[scan.state]} ${formatCount(keys)}${outOf} keys in database ${scan.database}`,
      scan.state === "running" && h(Button, { action: stopScan }, "Stop"),
      scan.state === "stopped" && h(Button, { action: () => void runScan(scan) }, "Continue"),
    ),
    scan.state === "running" &&
      h("progress", {
        "aria-label": "Keys weighed",
        ...(expected ? { max: expected, value: keys } : {}),
      }),
    h(Problem, { error: scan.error }),
    isRefused && h("p", { class: "muted" }, "Give a pattern that matches only your own keys."),
  );
}

/** @param {SizeScan} scan */
function Findings({ database: inDatabase, state, biggest, totals }) {
  if (totals.length === 0) {
    return state === "finished" ? h("p", { class: "empty" }, "There is no such key.") : null;
  }
  return h(
    Fragment,
    null,
    table({
      label: "Totals by type",
      columns: [
        { title: "Type", cell: ({ type }) => h(TypeBadge, { type }) },
        { title: "Keys", cell: ({ keys }) => formatCount(keys), isNumeric: true },
        { title: "Mean", cell: ({ keys, bytes }) => formatSize(bytes / keys), isNumeric: true },
        { title: "Memory", cell: ({ bytes }) => formatSize(bytes), isNumeric: true },
      ],
      rows: totals,
      whenEmpty: "",
    }),
    table({
      label: "Biggest keys",
      columns: [
        {
          title: "Key",
          cell: ({ key, bytes }) =>
            h(RankedKey, { name: key, inDatabase, share: bytes / biggest[0].bytes }),
        },
        { title: "Type", cell: ({ type }) => h(TypeBadge, { type }) },
        { title: "Length", cell: ({ length }) => orDash(length, formatCount), isNumeric: true },
        { title: "Memory", cell: ({ bytes }) => formatSize(bytes), isNumeric: true },
      ],
      rows: biggest,
      whenEmpty: "",
    }),
  );
}
