const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

const SIZES = ["B", "KB", "MB", "GB", "TB"];

/** @type {[string, number][]} */
const MILLIS_BY_UNIT = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
  ["ms", 1],
];

/** @param {number} count */
export function formatCount(count) {
  return whole.format(count);
}

/**
 * Such as 1,200 rows.
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export function counted(count, one, many = `${one}s`) {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/**
 * Such as 1.25M.
 * @param {number} count
 */
export function formatRoughly(count) {
  return compact.format(count);
}

/** @param {number} bytes */
export function formatSize(bytes) {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), SIZES.length - 1);
  return `${rounded.format(bytes / 1024 ** power)} ${SIZES[power]}`;
}

/** @param {number} millis */
export function formatDuration(millis) {
  const [unit, size] = MILLIS_BY_UNIT.find(([, each]) => millis >= each) ?? ["µs", 0.001];
  return millis === 0 ? "0 s" : `${rounded.format(millis / size)} ${unit}`;
}

/** @param {number} epochMillis */
export function formatMoment(epochMillis) {
  return moment.format(epochMillis);
}
