/** @import { Bytes } from "santoku-api" */
import { fromArray, fromEscaped, toArray, toEscaped } from "../../core/bytes.js";

/** @typedef {"text" | "escaped" | "hex"} Notation */
/** @typedef {{ notation: Notation, text: string }} Draft bytes as the user is typing them */

/** What a text area would hide or change. It turns `\r\n` into `\n`, for one. */
const UNSAFE_AS_TEXT = /(?![\n\t\u200c\u200d])[\p{C}\p{Zl}\p{Zp}]/u;

/**
 * In the plainest notation that loses nothing.
 * @param {Bytes} bytes
 */
export function draftOf(bytes) {
  return draftIn(isPlainText(bytes) ? "text" : "escaped", bytes);
}

/**
 * @param {Notation} notation
 * @param {Bytes} bytes
 * @returns {Draft}
 */
export function draftIn(notation, bytes) {
  if (notation === "hex") {
    const pairs = Array.from(toArray(bytes), (byte) => byte.toString(16).padStart(2, "0"));
    return { notation, text: pairs.join(" ") };
  }
  if (notation === "escaped") {
    return { notation, text: toEscaped(bytes) };
  }
  if (!isPlainText(bytes)) {
    throw new Error("This has bytes that plain text would not keep");
  }
  return { notation, text: bytes };
}

/**
 * @param {Draft} draft
 * @returns {Bytes}
 */
export function bytesOf({ notation, text }) {
  if (notation !== "hex") {
    return notation === "text" ? text : fromEscaped(text);
  }
  const digits = text.replace(/\s/g, "");
  if (digits.length % 2 === 1 || /[^0-9a-f]/i.test(digits)) {
    throw new Error("In hex, each byte is two digits from 0 to f");
  }
  return fromArray(Uint8Array.from(digits.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16)));
}

/**
 * @param {Bytes} bytes
 * @returns {bytes is string}
 */
function isPlainText(bytes) {
  return typeof bytes === "string" && !UNSAFE_AS_TEXT.test(bytes);
}
