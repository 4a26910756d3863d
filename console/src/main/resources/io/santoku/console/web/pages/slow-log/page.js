/** @import { SlowCommand } from "santoku-api" */
/** @import { Column } from "../../ui/table.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { get, post } from "../../core/api.js";
import { formatDuration, formatMoment } from "../../core/format.js";
import { useLoaded } from "../../core/loading.js";
import { confirmFirst } from "../../ui/confirm.js";
import { Button, Field, Form } from "../../ui/controls.js";
import { Card, Page, whenLoaded } from "../../ui/layout.js";
import { Data, table } from "../../ui/table.js";
import { announce } from "../../ui/toasts.js";
import { TwoLines } from "../../ui/two-lines.js";

const PERIOD_MILLIS = 5000;

/** @type {Column<SlowCommand>[]} */
const COLUMNS = [
  { title: "When", cell: ({ atMillis }) => h("time", null, formatMoment(atMillis)) },
  { title: "Took", cell: ({ micros }) => formatDuration(micros / 1000), isNumeric: true },
  {
    title: "Command",
    cell: (entry) =>
      h(
        "div",
        { class: "slow-command" },
        entry.arguments.map((bytes) => h(Data, { bytes })),
      ),
  },
  {
    title: "Client",
    cell: ({ clientAddress, clientName }) =>
      h(TwoLines, { main: clientAddress, detail: clientName }),
  },
];

export function SlowLogPage() {
  const loaded = useLoaded(() => get("/api/slow-log"), [], PERIOD_MILLIS);
  async function reset() {
    const consequence = "Its entries on this node are lost, for every user.";
    if (await confirmFirst({ title: "Empty the slow log?", consequence, verb: "Empty it" })) {
      await post("/api/slow-log/reset", {});
      loaded.reload();
    }
  }
  return h(
    Page,
    { title: "Slow log", tools: h(Button, { look: "danger", action: reset }, "Reset") },
    whenLoaded(loaded, ({ thresholdMicros = null, entries }) =>
      h(
        Card,
        {
          title: describeThreshold(thresholdMicros),
          tools:
            thresholdMicros !== null &&
            h(Threshold, { micros: thresholdMicros, reload: loaded.reload }),
        },
        table({
          label: "Slow commands",
          columns: COLUMNS,
          rows: entries,
          whenEmpty: "No command has been slow.",
        }),
        h(
          "p",
          { class: "muted" },
          "At most the latest 200 on this node. Memcached's and Tarantool's requests are not logged.",
        ),
      ),
    ),
  );
}

/** @param {number | null} micros */
function describeThreshold(micros) {
  if (micros === null) {
    return "Slow commands";
  }
  if (micros <= 0) {
    return micros === 0 ? "Every command is logged" : "The slow log is off";
  }
  return `Commands that take ${formatDuration(micros / 1000)} or more are logged`;
}

/** @param {{ micros: number, reload: () => void }} props */
function Threshold({ micros, reload }) {
  const [draft, setDraft] = useState(/** @type {string | null} */ (null));
  const value = draft ?? String(micros);
  async function action() {
    await post("/api/slow-log/threshold", { micros: Number(value) });
    announce("The threshold is set, until this node restarts");
    reload();
  }
  return h(
    Form,
    { action, submit: "Set", isInline: true },
    h(Field, {
      label: "Threshold in µs (-1 is off)",
      value,
      set: setDraft,
      type: "number",
      min: -1,
      required: true,
    }),
  );
}
