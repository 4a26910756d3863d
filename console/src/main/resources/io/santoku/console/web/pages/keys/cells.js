/** @import { Bytes, Excerpt } from "santoku-api" */
import { Fragment, h } from "preact";
import { toEscaped } from "../../core/bytes.js";
import { formatSize } from "../../core/format.js";
import { Badge } from "../../ui/layout.js";

const MAX_CHARACTERS = 200;

/**
 * Stored data, short enough for a cell or a heading.
 * @param {{ bytes: Bytes }} props
 */
export function Brief({ bytes }) {
  const line = toEscaped(bytes);
  const isLong = line.length > MAX_CHARACTERS;
  return h(
    "bdi",
    { class: "data", title: isLong ? line : undefined },
    line.slice(0, MAX_CHARACTERS),
    isLong && h("span", { class: "muted" }, "…"),
    line === "" && h("i", { class: "muted" }, "empty"),
  );
}

/**
 * An item, which says so if the server has sent only part of it, or none.
 * @param {Excerpt} excerpt
 */
export function showExcerpt({ content, lengthBytes, isCut }) {
  const isUnread = isCut && content === "";
  const note = `${isUnread ? "Not loaded" : "Cut"}: ${formatSize(lengthBytes)} in all`;
  return h(
    Fragment,
    null,
    !isUnread && h(Brief, { bytes: content }),
    isCut && h(Badge, { tone: "warning" }, note),
  );
}
