/** @import { KeyQuery, KeysFound, KeySummary } from "santoku-api" */
import { useEffect, useRef, useState } from "preact/hooks";
import { post } from "../../core/api.js";
import { toEscaped } from "../../core/bytes.js";
import { asError } from "../../core/loading.js";

/** The search pauses when it has found this many more. */
const KEYS_PER_RUN = 100;

/** Beyond this many, finding more starts a new list. */
export const MAX_ROWS = 1000;

/**
 * @typedef {object} Progress
 * @property {Map<string, KeySummary>} rows by their escaped names, since a key may come twice
 * @property {string | null} [next] null at the end, and undefined before the first page
 * @property {number} examinedKeys
 * @property {number | null} [totalKeys]
 * @property {boolean} isRunning
 * @property {Error} [error]
 */

/** @type {Progress} */
const START = { rows: new Map(), examinedKeys: 0, isRunning: true };

/** @typedef {ReturnType<typeof useSearch>} Search */

/**
 * Asks for one stretch of the keys after another, until it has enough or is stopped.
 * @param {KeyQuery} query each new object starts the search again
 * @param {(key: KeySummary) => void} onNamed is told if the pattern is a key's very name
 */
export function useSearch(query, onNamed) {
  const [progress, setProgress] = useState(START);
  const currentRun = useRef(0);

  /** @param {Progress} from */
  async function run(from) {
    const thisRun = ++currentRun.current;
    setProgress({ ...from, isRunning: true, error: undefined });
    try {
      let cursor = from.next;
      for (let count = 0, isRunning = true; isRunning; ) {
        const found = await post("/api/keys/find", { ...query, cursor });
        if (thisRun !== currentRun.current) {
          return;
        }
        cursor = found.next;
        count += found.keys.length;
        isRunning = cursor !== null && count < KEYS_PER_RUN;
        const state = { isRunning };
        setProgress((last) => ({ ...advanced(last, found), ...state }));
        if (found.named) {
          onNamed(found.named);
        }
      }
    } catch (failure) {
      if (thisRun === currentRun.current) {
        setProgress((last) => ({ ...last, isRunning: false, error: asError(failure) }));
      }
    }
  }

  function stop() {
    currentRun.current++;
    setProgress((last) => ({ ...last, isRunning: false }));
  }

  useEffect(() => {
    void run(START);
    return () => currentRun.current++;
  }, [query]);

  return {
    ...progress,
    stop,
    resume: () =>
      void run(progress.rows.size < MAX_ROWS ? progress : { ...progress, rows: START.rows }),

    /**
     * Brings a key's row up to date, without searching again.
     * @param {string} name escaped
     * @param {KeySummary | null} now null if the key is gone
     * @param {boolean} [isNew] whether to add the row if there is none
     */
    revise(name, now, isNew) {
      setProgress((last) => {
        const rows = new Map(last.rows);
        if (now === null) {
          rows.delete(name);
        } else if (isNew || rows.has(name)) {
          rows.set(name, now);
        }
        return { ...last, rows };
      });
    },
  };
}

/**
 * @param {Progress} last
 * @param {KeysFound} found
 * @returns {Progress}
 */
function advanced(last, { keys, named, next, examinedKeys, totalKeys }) {
  const rows = new Map(last.rows);
  for (const summary of named ? [named, ...keys] : keys) {
    rows.set(toEscaped(summary.key), summary);
  }
  return { ...last, rows, next, totalKeys, examinedKeys: last.examinedKeys + examinedKeys };
}
