import { useEffect, useState } from "preact/hooks";

/**
 * A value that outlives components. One that calls `use` is drawn again when it changes.
 * @template T
 * @param {T} value
 */
export function signal(value) {
  /** @type {Set<(value: T) => void>} */
  const listeners = new Set();
  return {
    get: () => value,

    /** @param {T} changed */
    set(changed) {
      value = changed;
      for (const listener of listeners) {
        listener(changed);
      }
    },

    /** @param {(value: T) => void} listener is told of each change, for good */
    listen(listener) {
      listeners.add(listener);
    },

    use() {
      const [seen, setSeen] = useState(() => value);
      useEffect(() => {
        listeners.add(setSeen);
        setSeen(value);
        return () => listeners.delete(setSeen);
      }, []);
      return seen;
    },
  };
}
