/** @import { SqlOutcome } from "santoku-api" */
/** @import { TargetedEvent } from "preact" */
import { h } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { post } from "../../core/api.js";
import { formatCount } from "../../core/format.js";
import { typingHistory } from "../../core/history.js";
import { asError } from "../../core/loading.js";
import { place } from "../../core/place.js";
import { signal } from "../../core/signal.js";
import { Button, Choice } from "../../ui/controls.js";
import { sendAskingFirst } from "../../ui/destructive.js";
import { Page, Problem } from "../../ui/layout.js";
import { Results, StatementLine } from "./results.js";

const ROW_CAPS = [100, 1000, 10_000];

// These outlast a visit to another page.
const draft = signal("");
const maxRows = signal(ROW_CAPS[0]);
const latest = signal(
  /** @type {{ isRunning?: boolean, outcome?: SqlOutcome, error?: Error }} */ ({}),
);
const history = typingHistory();

export function SqlPage() {
  const { isRunning, outcome, error } = latest.use();
  return h(
    Page,
    { title: "SQL" },
    h(Editor, { isRunning }),
    h(Problem, { error }),
    outcome && h("div", { class: "stack sql-results" }, h(Results, { outcome })),
  );
}

/** @param {{ isRunning: boolean | undefined }} props */
function Editor({ isRunning }) {
  const area = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const text = draft.use();
  // A link only fills the editor: anyone may have written it.
  const linked = place.use().parameters.get("text");
  useLayoutEffect(() => {
    if (linked !== null && linked !== draft.get()) {
      history.add(draft.get());
      draft.set(linked);
    }
    area.current?.focus();
  }, [linked]);

  function runChosen() {
    const { value = "", selectionStart, selectionEnd } = area.current ?? {};
    return run(value.slice(selectionStart, selectionEnd).trim() || value);
  }
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      void runChosen();
    }
  }
  /** @param {TargetedEvent<HTMLTextAreaElement>} event */
  const onInput = (event) => draft.set(event.currentTarget.value);

  return h(
    "section",
    { class: "card sql-editor" },
    h("textarea", {
      ref: area,
      "aria-label": "Statements",
      placeholder: "SELECT * FROM users WHERE id = 1;",
      rows: 7,
      spellcheck: false,
      value: text,
      onInput,
      onKeyDown,
    }),
    h(
      "div",
      { class: "row" },
      h(Button, { action: runChosen, look: "primary", disabled: isRunning }, "Run"),
      h(
        "span",
        { class: "muted" },
        isRunning ? "Running…" : "Ctrl+Enter runs the selection, or else everything.",
      ),
      h(Choice, {
        label: "Row limit",
        value: String(maxRows.use()),
        set: (value) => maxRows.set(Number(value)),
        options: ROW_CAPS.map(
          (cap) => /** @type {[string, string]} */ ([String(cap), formatCount(cap)]),
        ),
      }),
    ),
    h(History, null),
  );
}

function History() {
  const entries = history.entries
    .use()
    .map((text) =>
      h(Button, { action: () => draft.set(text), look: "quiet" }, h(StatementLine, { text })),
    );
  return entries.length === 0
    ? null
    : h("details", null, h("summary", null, "History"), h("div", null, entries));
}

/** @param {string} text */
async function run(text) {
  const before = latest.get();
  if (before.isRunning || text.trim() === "") {
    return;
  }
  history.add(text);
  latest.set({ isRunning: true });
  try {
    const outcome = await sendAskingFirst((askFirst) =>
      post("/api/sql", { text, maxRows: maxRows.get(), askFirst }),
    );
    latest.set(outcome ? { outcome } : before);
  } catch (failure) {
    latest.set({ error: asError(failure) });
  }
}
