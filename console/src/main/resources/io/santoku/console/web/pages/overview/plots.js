/** @import { Point } from "./history.js" */
import { formatDuration, formatRoughly, formatSize } from "../../core/format.js";

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {(point: Point) => number | null | undefined} of
 * @property {boolean} [isLimit] drawn as a dashed line, and only while it has a value
 */

/**
 * What one chart shows.
 * @typedef {object} Plot
 * @property {string} title
 * @property {Series[]} series
 * @property {(value: number) => string} format
 * @property {number} leastTop its scale reaches this at least, so that noise looks small
 * @property {boolean} [isStacked]
 * @property {"bytes" | "logarithmic"} [scale] that of bytes has steps of a power of two
 */

const percent = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

/** @type {Plot} */
export const THROUGHPUT = {
  title: "Requests a second",
  format: formatRoughly,
  leastTop: 10,
  isStacked: true,
  series: [
    { name: "Redis", of: ({ activity }) => activity?.perSecond.redisRequests },
    { name: "Memcached", of: ({ activity }) => activity?.perSecond.memcachedRequests },
    { name: "Tarantool", of: ({ activity }) => activity?.perSecond.tarantoolRequests },
  ],
};

/** @type {Plot} */
export const LATENCY = {
  title: "Time of a Redis command",
  format: formatDuration,
  leastTop: 0.01,
  scale: "logarithmic",
  series: [
    { name: "p50", of: ({ activity }) => activity?.medianMillis },
    { name: "p99", of: ({ activity }) => activity?.p99Millis },
  ],
};

/** @type {Plot} */
export const MEMORY = {
  title: "Memory",
  format: formatSize,
  leastTop: 2 ** 20,
  scale: "bytes",
  series: [
    { name: "Data", of: ({ reading }) => reading.memory.usedBytes },
    { name: "Limit", of: ({ reading }) => reading.memory.maxBytes, isLimit: true },
  ],
};

/** @type {Plot} */
export const HIT_RATIO = {
  title: "Hit ratio",
  format: (ratio) => percent.format(ratio),
  leastTop: 1,
  series: [{ name: "Reads that found their key", of: ({ activity }) => activity?.hitRatio }],
};

/** @type {Plot} */
export const REMOVALS = {
  title: "Keys removed a second",
  format: formatRoughly,
  leastTop: 10,
  series: [
    { name: "Expired", of: ({ activity }) => activity?.perSecond.expiredKeys },
    { name: "Evicted", of: ({ activity }) => activity?.perSecond.evictedKeys },
  ],
};

/**
 * The sum of some of a plot's series, or a dash if none has a value.
 * @param {Plot} plot
 * @param {Series[]} series
 * @param {Point} point
 */
export function describe(plot, series, point) {
  const values = series.flatMap((each) => each.of(point) ?? []);
  return values.length === 0 ? "–" : plot.format(values.reduce((sum, value) => sum + value));
}
