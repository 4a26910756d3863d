/** @import { HeatCount } from "santoku-api" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { get, post } from "../../core/api.js";
import { counted, formatCount, formatDuration, formatMoment } from "../../core/format.js";
import { useLoaded } from "../../core/loading.js";
import { Button, Choice, Form } from "../../ui/controls.js";
import { Card, whenLoaded } from "../../ui/layout.js";
import { table } from "../../ui/table.js";
import { RankedKey } from "./ranked-key.js";

const PERIOD_MILLIS = 1000;

/** @type {[string, string][]} */
const DURATIONS = [
  ["10", "10 seconds"],
  ["60", "1 minute"],
  ["600", "10 minutes"],
];

export function HottestKeys() {
  const [seconds, setSeconds] = useState(DURATIONS[0][0]);
  const [isCounting, setCounting] = useState(false);
  async function load() {
    const { latest } = await get("/api/hottest-keys");
    setCounting((latest?.remainingMillis ?? 0) > 0);
    return { latest };
  }
  const loaded = useLoaded(load, [], isCounting ? PERIOD_MILLIS : undefined);
  const start = () =>
    post("/api/hottest-keys/start", { seconds: Number(seconds) }).finally(loaded.reload);
  const stop = () => post("/api/hottest-keys/stop", {}).finally(loaded.reload);
  return h(
    Card,
    { title: "Hottest keys" },
    h(
      "p",
      { class: "muted" },
      "Counts how often Redis commands name each key on this node (in a cluster, on the shards that it leads), and slows them meanwhile. Memcached, Tarantool, SQL and keys over 1 KB are left out.",
    ),
    h(
      Form,
      { action: start, submit: "Count", isInline: true },
      h(Choice, { label: "Duration", value: seconds, set: setSeconds, options: DURATIONS }),
    ),
    whenLoaded(loaded, ({ latest }) => latest && h(Findings, { count: latest, stop })),
  );
}

/** @param {{ count: HeatCount, stop: () => unknown }} props */
function Findings({ count, stop }) {
  const { startMillis, elapsedMillis, remainingMillis, uses, maxMissedUses, keys } = count;
  const isRunning = remainingMillis > 0;
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "ranking-state" },
      `${counted(uses, "use")} in ${formatDuration(elapsedMillis)}, from ${formatMoment(startMillis)}`,
      isRunning && h(Button, { action: stop, label: "Stop counting" }, "Stop"),
    ),
    isRunning &&
      h("progress", {
        "aria-label": "Time counted",
        max: elapsedMillis + remainingMillis,
        value: elapsedMillis,
      }),
    table({
      label: "Hottest keys",
      columns: [
        {
          title: "Key",
          cell: (row) =>
            h(RankedKey, {
              name: row.key,
              inDatabase: row.database,
              share: row.uses / keys[0].uses,
            }),
        },
        { title: "Database", cell: (row) => row.database, isNumeric: true },
        { title: "Uses", cell: (row) => formatCount(row.uses), isNumeric: true },
        {
          title: "Share",
          cell: (row) => `${((100 * row.uses) / uses).toFixed(1)}%`,
          isNumeric: true,
        },
      ],
      // Below that, a key that is not listed may well be hotter.
      rows: keys.filter((row) => row.uses > maxMissedUses),
      whenEmpty: uses === 0 ? "No key has been used." : "No key stands out.",
    }),
    maxMissedUses > 0 &&
      h(
        "p",
        { class: "muted" },
        `Among so many keys, each count may be too low by up to ${formatCount(maxMissedUses)}.`,
      ),
  );
}
