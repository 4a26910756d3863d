/** @import { Gets, Posts } from "santoku-api" */
import { signal } from "./signal.js";

const STORED_TOKEN = "santoku-token";

/** So that a page which shows live figures says when they have stopped coming. */
const GET_PATIENCE_MILLIS = 30_000;

/** Why the form for a login is shown, if it is. */
export const loginReason = signal(/** @type {"wanted" | "needed" | "ended" | null} */ (null));

/** What the server has refused, or the lack of an answer, whose status is 0. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @template {keyof Gets} P
 * @param {P} path
 * @returns {Promise<Gets[P]>}
 */
export function get(path) {
  return send("GET", path, null);
}

/**
 * @template {keyof Posts} P
 * @param {P} path
 * @param {Posts[P]["request"]} body
 * @returns {Promise<Posts[P]["response"]>}
 */
export function post(path, body) {
  return send("POST", path, JSON.stringify(body));
}

export function hasToken() {
  return sessionStorage.getItem(STORED_TOKEN) !== null;
}

/**
 * It loads the page anew, so that nothing which the last user saw is left in it.
 * @param {string | null} token
 */
export function restartWith(token) {
  if (token === null) {
    sessionStorage.removeItem(STORED_TOKEN);
  } else {
    sessionStorage.setItem(STORED_TOKEN, token);
  }
  location.reload();
}

/**
 * @param {string} method
 * @param {string} path
 * @param {string | null} body
 */
async function send(method, path, body) {
  const isLogin = path === "/api/login";
  if (isLoggedOut() && !isLogin) {
    // Without the token, a command that has been waiting would run as the default user.
    throw new ApiError(401, "Log in first");
  }
  const headers = new Headers({ "Content-Type": "application/json" });
  if (hasToken()) {
    headers.set("Authorization", `Bearer ${sessionStorage.getItem(STORED_TOKEN)}`);
  }
  const timeout = method === "GET" ? AbortSignal.timeout(GET_PATIENCE_MILLIS) : null;
  // The path is relative, so that a proxy can put the console under a prefix.
  const response = await fetch(`.${path}`, { method, headers, body, signal: timeout }).catch(() => {
    throw new ApiError(0, "The server does not answer");
  });
  if (response.ok) {
    return response.json();
  }
  if (response.status === 401 && !isLogin && !isLoggedOut()) {
    loginReason.set(hasToken() ? "ended" : "needed");
    sessionStorage.removeItem(STORED_TOKEN);
  }
  const refusal = await response.json().catch(() => ({}));
  throw new ApiError(response.status, refusal.error ?? `${response.status} ${response.statusText}`);
}

function isLoggedOut() {
  return loginReason.get() === "needed" || loginReason.get() === "ended";
}
