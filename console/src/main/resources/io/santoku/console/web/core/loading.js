import { useEffect, useState } from "preact/hooks";
import { ApiError } from "./api.js";

/** Each refusal counts in `ACL LOG`, and permissions seldom change. */
const PERIOD_WHILE_FORBIDDEN_MILLIS = 60_000;
const FORBIDDEN = 403;

/**
 * @template T
 * @typedef {object} Loaded
 * @property {T | undefined} value the latest, which is kept while a later load fails
 * @property {Error | undefined} error that of the latest load
 * @property {() => void} reload
 */

/**
 * Loads something, and again whenever an input changes. With a period it also keeps loading, one
 * request at a time, for as long as the tab is in view.
 * @template T
 * @param {() => Promise<T>} load
 * @param {unknown[]} inputs
 * @param {number} [periodMillis]
 * @returns {Loaded<T>}
 */
export function useLoaded(load, inputs, periodMillis) {
  const [state, setState] = useState(
    /** @type {{ inputs: unknown[], value?: T, error?: Error }} */ ({ inputs }),
  );
  const [reloads, setReloads] = useState(0);
  /** @param {unknown[]} others */
  const areCurrent = (others) => others.every((other, i) => Object.is(other, inputs[i]));

  useEffect(() => {
    let isWanted = true;
    let timer = 0;
    async function loadAndRepeat() {
      let isForbidden = false;
      try {
        const value = await load();
        if (isWanted) {
          setState({ inputs, value });
        }
      } catch (failure) {
        const error = asError(failure);
        isForbidden = error instanceof ApiError && error.status === FORBIDDEN;
        if (isWanted) {
          setState((last) => (areCurrent(last.inputs) ? { ...last, error } : { inputs, error }));
        }
      }
      repeatLater(isForbidden ? PERIOD_WHILE_FORBIDDEN_MILLIS : periodMillis);
    }
    function repeatLater(delayMillis = periodMillis) {
      if (isWanted && periodMillis !== undefined) {
        timer = setTimeout(() => (document.hidden ? repeatLater() : loadAndRepeat()), delayMillis);
      }
    }
    void loadAndRepeat();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [...inputs, reloads, periodMillis]);

  const { value, error } = areCurrent(state.inputs) ? state : {};
  return { value, error, reload: () => setReloads((count) => count + 1) };
}

/** @param {unknown} thrown */
export function asError(thrown) {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
