/** @import { Bytes, SizeStep, TypeTotal, WeighedKey } from "santoku-api" */
import { ApiError, post } from "../../core/api.js";
import { toEscaped } from "../../core/bytes.js";
import { asError } from "../../core/loading.js";
import { signal } from "../../core/signal.js";

/**
 * @typedef {object} SizeScan
 * @property {number} database
 * @property {Bytes | null} match
 * @property {"running" | "stopped" | "finished"} state
 * @property {string} cursor
 * @property {number} count how many keys a step looks at
 * @property {number | null} databaseKeys
 * @property {WeighedKey[]} biggest
 * @property {TypeTotal[]} totals
 * @property {Error} [error] what stopped it
 */

const MAX_BIGGEST = 25;
const KEYS_PER_STEP = 5000;
const TOO_MUCH_OUTPUT = 413;

/** The latest. It outlives the page, so that one can look at a key and come back. */
export const sizeScan = signal(/** @type {SizeScan | null} */ (null));

/**
 * @param {number} database
 * @param {Bytes | null} match
 */
export function startScan(database, match) {
  void runScan({
    database,
    match,
    state: "running",
    cursor: "0",
    count: KEYS_PER_STEP,
    databaseKeys: null,
    biggest: [],
    totals: [],
  });
}

export function stopScan() {
  const scan = sizeScan.get();
  if (scan?.state === "running") {
    sizeScan.set({ ...scan, state: "stopped" });
  }
}

/**
 * It goes on from where that scan stands, until it ends or something else sets `sizeScan`.
 * @param {SizeScan} from
 */
export async function runScan(from) {
  /** @type {SizeScan} */
  let scan = { ...from, state: "running", error: undefined };
  sizeScan.set(scan);
  while (scan.state === "running") {
    const next = await advance(scan);
    if (sizeScan.get() !== scan) {
      return;
    }
    scan = next;
    sizeScan.set(scan);
  }
}

/**
 * @param {SizeScan} scan
 * @returns {Promise<SizeScan>}
 */
async function advance(scan) {
  const { database, match, cursor, count } = scan;
  try {
    return add(scan, await post("/api/biggest-keys", { database, match, cursor, count }));
  } catch (failure) {
    const hasLongNames = failure instanceof ApiError && failure.status === TOO_MUCH_OUTPUT;
    return hasLongNames && count > 1
      ? { ...scan, count: Math.ceil(count / 4) }
      : { ...scan, state: "stopped", error: asError(failure) };
  }
}

/**
 * @param {SizeScan} scan
 * @param {SizeStep} step
 * @returns {SizeScan}
 */
function add(scan, step) {
  // A scan may meet a key twice.
  const byName = new Map([...scan.biggest, ...step.biggest].map((it) => [toEscaped(it.key), it]));
  const byType = new Map(scan.totals.map((total) => [total.type, total]));
  for (const { type, keys, bytes } of step.totals) {
    const before = byType.get(type) ?? { keys: 0, bytes: 0 };
    byType.set(type, { type, keys: before.keys + keys, bytes: before.bytes + bytes });
  }
  return {
    ...scan,
    state: step.cursor === "0" ? "finished" : "running",
    cursor: step.cursor,
    count: Math.min(2 * scan.count, KEYS_PER_STEP),
    databaseKeys: step.databaseKeys ?? scan.databaseKeys,
    biggest: [...byName.values()].sort((a, b) => b.bytes - a.bytes).slice(0, MAX_BIGGEST),
    totals: [...byType.values()].sort((a, b) => b.bytes - a.bytes),
  };
}
