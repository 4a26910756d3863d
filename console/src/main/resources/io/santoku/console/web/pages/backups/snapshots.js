/** @import { LogCondition, SnapshotState } from "santoku-api" */
/** @import { Tone } from "../../ui/layout.js" */
import { Fragment, h } from "preact";
import { get, post } from "../../core/api.js";
import { formatCount, formatMoment, formatSize } from "../../core/format.js";
import { useLoaded } from "../../core/loading.js";
import { Button } from "../../ui/controls.js";
import { Badge, Card, Figures, orDash, whenLoaded } from "../../ui/layout.js";

const PERIOD_MILLIS = 1000;

/** @type {Record<LogCondition, Tone>} */
const LOG_TONES = { on: "good", off: "warning", failing: "bad" };

export function Snapshots() {
  const loaded = useLoaded(() => get("/api/snapshots"), [], PERIOD_MILLIS);
  const action = () => post("/api/snapshots/take", {}).then(loaded.reload);
  const disabled = loaded.value && (!loaded.value.hasDirectory || isRunning(loaded.value));
  return h(
    Card,
    {
      title: "The log and snapshots of this node",
      tools: h(Button, { action, disabled }, "Take a snapshot"),
    },
    whenLoaded(loaded, (state) =>
      state.hasDirectory
        ? h(State, state)
        : h("p", { class: "notice warning" }, "This server has no dir: its data is only in memory"),
    ),
  );
}

/** @param {SnapshotState} state */
function isRunning(state) {
  return typeof state.runningSeconds === "number";
}

/** @param {SnapshotState} state */
function State(state) {
  const { log, logBytes, snapshotBytes, lastSnapshotAtMillis, runningSeconds, failure } = state;
  return h(
    Fragment,
    null,
    h(
      "div",
      { class: "snapshot-figures" },
      h(Figures, {
        figures: [
          ["Log", h(Badge, { tone: LOG_TONES[log] }, log)],
          [
            "Last snapshot",
            lastSnapshotAtMillis ? formatMoment(lastSnapshotAtMillis) : "None in this run",
          ],
          ["Its size", orDash(snapshotBytes || null, formatSize)],
          ["Changes since", formatCount(state.changesSinceSnapshot)],
          ["Logged since", orDash(logBytes, formatSize)],
        ],
      }),
    ),
    isRunning(state) &&
      h("label", null, `Taking a snapshot: ${runningSeconds} s`, h("progress", null)),
    failure &&
      h("p", { class: "notice bad", role: "alert" }, `The last snapshot failed: ${failure}`),
  );
}
