/** @import { Bytes, KeyContent, KeyEdit, KeySummary } from "santoku-api" */
/** @import { Position } from "./collection.js" */
import { Fragment, h } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { ApiError, post } from "../../core/api.js";
import { formatCount, formatDuration, formatSize } from "../../core/format.js";
import { useLoaded } from "../../core/loading.js";
import { confirmFirst } from "../../ui/confirm.js";
import { Button } from "../../ui/controls.js";
import { useDialog } from "../../ui/dialog.js";
import { TypeBadge } from "../../ui/key-type.js";
import { Card, Figures, orDash, whenLoaded } from "../../ui/layout.js";
import { announce } from "../../ui/toasts.js";
import { Brief } from "./cells.js";
import { Collection, FIRST_PAGE } from "./collection.js";
import { ExpiryDialog, RenameDialog } from "./dialogs.js";
import { StringEditor } from "./string-editor.js";

/**
 * @typedef {object} Props
 * @property {{ database: number, key: Bytes }} target
 * @property {(summary: KeySummary | null) => void} onRead with null if there is no such key
 * @property {(newKey?: Bytes) => void} onGone when the user has renamed or deleted it
 */

/**
 * One key, with all that can be done to it.
 * @param {Props} props
 */
export function KeyPanel({ target, onRead, onGone }) {
  const position = useRef(FIRST_PAGE);
  const { dialog, ask } = useDialog();
  const loaded = useLoaded(() => read(position.current), []);
  const summary = loaded.value?.content.summary;
  useEffect(() => {
    if (loaded.value !== undefined) {
      onRead(summary ?? null);
    }
  }, [loaded.value]);

  /**
   * The last page stays in view until the next has come, and if that is refused.
   * @param {Position} wanted
   */
  function moveTo(wanted) {
    position.current = wanted;
    loaded.reload();
  }

  /** @param {Position} at */
  async function read(at) {
    try {
      const { cursors, pattern } = at;
      const content = await post("/api/keys/read", { ...target, cursor: cursors.at(-1), pattern });
      return { content, at };
    } catch (failure) {
      if (failure instanceof ApiError && failure.status === 404) {
        return null;
      }
      position.current = loaded.value?.at ?? FIRST_PAGE;
      throw failure;
    }
  }

  /** @param {KeyEdit} edit */
  async function change(edit) {
    await post("/api/keys/edit", { ...target, edit });
    loaded.reload();
  }

  /** @param {number | null} ttlMillis */
  async function expire(ttlMillis) {
    await post("/api/keys/expire", { ...target, ttlMillis });
    loaded.reload();
  }

  /** @param {Bytes} newKey */
  async function rename(newKey) {
    await post("/api/keys/rename", { ...target, newKey });
    onGone(newKey);
  }

  async function remove() {
    const consequence = [
      h(Brief, { bytes: target.key }),
      ` in database ${target.database}, and all that it holds, will be gone.`,
    ];
    if (await confirmFirst({ title: "Delete the key?", consequence, verb: "Delete" })) {
      await post("/api/keys/delete", target);
      announce("The key is deleted");
      onGone();
    }
  }

  const askForName = () =>
    ask((close) => h(RenameDialog, { name: target.key, save: rename, close }));
  const askForTtl = () => ask((close) => h(ExpiryDialog, { save: expire, close }));
  const tools = [
    h(Button, { action: loaded.reload }, "Refresh"),
    summary && [
      h(Button, { action: askForName }, "Rename"),
      h(Button, { action: askForTtl }, "Expire"),
      summary.ttlMillis !== null && h(Button, { action: () => expire(null) }, "Persist"),
      h(Button, { action: remove, look: "danger", label: "Delete key" }, "Delete"),
    ],
  ];

  /** @param {{ content: KeyContent, at: Position }} shown */
  function show({ content, at }) {
    const { summary, value } = content;
    const editor =
      value?.type === "string"
        ? h(StringEditor, { key: value.digest ?? value.value, string: value, change })
        : h(Collection, { type: summary.type, page: value, at, moveTo, change, ask });
    return h(Fragment, null, h(KeyFigures, content), editor);
  }

  return h(
    Card,
    { title: h(Brief, { bytes: target.key }), tools },
    whenLoaded(loaded, (shown) =>
      shown ? show(shown) : h("p", { class: "empty" }, "There is no such key"),
    ),
    dialog,
  );
}

/** @param {KeyContent} content */
function KeyFigures({ summary: { type, ttlMillis, memoryBytes }, length }) {
  return h(Figures, {
    figures: [
      ["Type", h(TypeBadge, { type })],
      type === "string" ? ["Length", formatSize(length)] : ["Items", formatCount(length)],
      ["Memory", orDash(memoryBytes, formatSize)],
      ["Expires in", orDash(ttlMillis, formatDuration)],
    ],
  });
}
