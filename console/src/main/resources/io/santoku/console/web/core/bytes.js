/** @import { Bytes } from "santoku-api" */

const SHORT_ESCAPES = new Map([
  ["\\", "\\\\"],
  ["\n", "\\n"],
  ["\r", "\\r"],
  ["\t", "\\t"],
]);

/** Characters that would be invisible, or change how those around them look. */
const UNPRINTABLE = /[\\\p{C}\p{Zl}\p{Zp}]/gu;

const encoder = new TextEncoder();
const strictDecoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/**
 * One line of printable text, with escapes such as `\n` and `\xff`. Different bytes never give the
 * same line, and `fromEscaped` gives them back.
 * @param {Bytes} bytes
 */
export function toEscaped(bytes) {
  return typeof bytes === "string"
    ? bytes.replace(UNPRINTABLE, escapeCharacter)
    : Array.from(toArray(bytes), escapeByte).join("");
}

/**
 * A backslash that begins no escape stands for itself.
 * @param {string} line
 * @returns {Bytes}
 */
export function fromEscaped(line) {
  const pieces = line.split(/(\\x[0-9a-fA-F]{2}|\\[\\nrt])/);
  const bytes = pieces.flatMap((piece, i) =>
    i % 2 === 0 ? [...encoder.encode(piece)] : [byteOfEscape(piece)],
  );
  return fromArray(Uint8Array.from(bytes));
}

/** @param {Bytes} bytes */
export function toArray(bytes) {
  return typeof bytes === "string"
    ? encoder.encode(bytes)
    : Uint8Array.from(atob(bytes.base64), (character) => character.charCodeAt(0));
}

/**
 * @param {Uint8Array} array
 * @returns {Bytes}
 */
export function fromArray(array) {
  try {
    return strictDecoder.decode(array);
  } catch {
    return { base64: btoa(Array.from(array, (byte) => String.fromCharCode(byte)).join("")) };
  }
}

/** @param {string} character */
function escapeCharacter(character) {
  return SHORT_ESCAPES.get(character) ?? Array.from(encoder.encode(character), inHex).join("");
}

/** @param {number} byte */
function escapeByte(byte) {
  return byte < 0x80
    ? String.fromCharCode(byte).replace(UNPRINTABLE, escapeCharacter)
    : inHex(byte);
}

/** @param {number} byte */
function inHex(byte) {
  return `\\x${byte.toString(16).padStart(2, "0")}`;
}

/** @param {string} sequence */
function byteOfEscape(sequence) {
  const short = [...SHORT_ESCAPES].find(([, written]) => written === sequence);
  return short ? short[0].charCodeAt(0) : Number.parseInt(sequence.slice(2), 16);
}
