/** @import { Overview, Point } from "./history.js" */
import { Fragment, h } from "preact";
import { get } from "../../core/api.js";
import { formatCount, formatDuration, formatSize } from "../../core/format.js";
import { useLoaded } from "../../core/loading.js";
import { signal } from "../../core/signal.js";
import { Badge, Figures, orDash, Page, whenLoaded } from "../../ui/layout.js";
import { ChartCard } from "./chart.js";
import { extend } from "./history.js";
import { describe, HIT_RATIO, LATENCY, MEMORY, REMOVALS, THROUGHPUT } from "./plots.js";

const PERIOD_MILLIS = 1000;

const ROLES = new Map([
  ["single", "Single server"],
  ["leader", "Leader of a replica set"],
  ["follower", "Follower in a replica set"],
  ["cluster", "One node of a cluster"],
]);

/** It is here, and not in a component, so that it outlasts a visit to another page. */
const history = signal(/** @type {Point[]} */ ([]));

async function sample() {
  const reading = await get("/api/overview");
  history.set(extend(history.get(), reading, performance.now()));
}

export function OverviewPage() {
  const loaded = useLoaded(sample, [], PERIOD_MILLIS);
  const points = history.use();
  const latest = points.at(-1);
  return h(
    Page,
    { title: "Overview", tools: latest && !loaded.error && h(Standing, latest.reading) },
    whenLoaded({ ...loaded, value: latest }, (point) =>
      h(
        Fragment,
        null,
        point.reading.trouble && h("p", { class: "notice bad" }, point.reading.trouble),
        h(Headlines, point),
        h(
          "div",
          { class: "charts" },
          [THROUGHPUT, LATENCY, MEMORY, HIT_RATIO, REMOVALS].map((plot) =>
            h(ChartCard, { key: plot.title, plot, history: points, latest: point }),
          ),
        ),
      ),
    ),
  );
}

/** @param {Overview} reading */
function Standing({ role, trouble, uptimeMillis }) {
  const stepMillis = uptimeMillis < 60_000 ? 1000 : 60_000;
  const uptime = formatDuration(uptimeMillis - (uptimeMillis % stepMillis));
  return h(
    Fragment,
    null,
    h("span", { class: "muted" }, `Up for ${uptime}`),
    h(Badge, { tone: trouble ? "bad" : "good" }, ROLES.get(role) ?? role),
  );
}

/** @param {Point} point */
function Headlines(point) {
  const { keys, clients, memory } = point.reading;
  return h(Figures, {
    figures: [
      ["Requests a second", describe(THROUGHPUT, THROUGHPUT.series, point)],
      ["Hit ratio", describe(HIT_RATIO, HIT_RATIO.series, point)],
      ["Keys", formatCount(keys)],
      ["Data in memory", formatSize(memory.usedBytes)],
      ["Whole process", orDash(memory.residentBytes, formatSize)],
      ["Clients", formatCount(clients)],
    ],
  });
}
