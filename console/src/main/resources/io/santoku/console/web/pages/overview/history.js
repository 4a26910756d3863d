/** @import { Gets } from "santoku-api" */

/** @typedef {Gets["/api/overview"]} Overview */

/**
 * What happened between two readings.
 * @typedef {object} Activity
 * @property {Overview["counts"]} perSecond
 * @property {number | null} hitRatio null if nothing was read
 * @property {number | null} medianMillis null if no command was timed
 * @property {number | null} p99Millis
 */

/**
 * @typedef {object} Point
 * @property {number} atMillis
 * @property {Overview} reading
 * @property {Activity | null} activity since the point before; null if counts began anew
 */

const KEPT_SECONDS = 300;

/**
 * @param {Point[]} history
 * @param {Overview} reading
 * @param {number} atMillis
 * @returns {Point[]}
 */
export function extend(history, reading, atMillis) {
  const kept = history.filter((point) => atMillis - point.atMillis <= KEPT_SECONDS * 1000);
  const last = kept.at(-1);
  return [...kept, { atMillis, reading, activity: last ? between(last.reading, reading) : null }];
}

/**
 * @param {Overview} earlier
 * @param {Overview} later
 * @returns {Activity | null}
 */
function between(earlier, later) {
  const seconds = (later.uptimeMillis - earlier.uptimeMillis) / 1000;
  const perSecond = { ...later.counts };
  for (const name of /** @type {(keyof typeof perSecond)[]} */ (Object.keys(perSecond))) {
    perSecond[name] = (later.counts[name] - earlier.counts[name]) / seconds;
  }
  const timed = later.latencies.counts.map((count, i) => count - earlier.latencies.counts[i]);
  const hasFallen = [...Object.values(perSecond), ...timed].some((rise) => rise < 0);
  if (later.runId !== earlier.runId || seconds <= 0 || hasFallen) {
    return null;
  }
  const reads = perSecond.hits + perSecond.misses;
  return {
    perSecond,
    hitRatio: reads === 0 ? null : perSecond.hits / reads,
    medianMillis: quantileMillis(0.5, timed, later.latencies.boundsNanos),
    p99Millis: quantileMillis(0.99, timed, later.latencies.boundsNanos),
  };
}

/**
 * It takes the commands of a bucket to be spread evenly over it.
 * @param {number} fraction
 * @param {number[]} counts
 * @param {number[]} boundsNanos
 */
function quantileMillis(fraction, counts, boundsNanos) {
  let rank = fraction * counts.reduce((sum, count) => sum + count, 0);
  for (const [i, count] of counts.entries()) {
    if (count > 0 && rank <= count) {
      const lower = boundsNanos[i - 1] ?? 0;
      const upper = boundsNanos[i] ?? lower;
      return (lower + ((upper - lower) * rank) / count) / 1e6;
    }
    rank -= count;
  }
  return null;
}
