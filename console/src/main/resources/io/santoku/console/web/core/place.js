import { signal } from "./signal.js";

/** Where the user is, which the address keeps as `#/page?name=value`. */
export const place = signal(read());

/**
 * @param {string} page
 * @param {Record<string, string>} [parameters]
 */
export function linkTo(page, parameters = {}) {
  const query = new URLSearchParams(parameters).toString();
  return query === "" ? `#/${page}` : `#/${page}?${query}`;
}

function read() {
  const [page, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  return { page, parameters: new URLSearchParams(query.join("?")) };
}

addEventListener("hashchange", () => place.set(read()));
