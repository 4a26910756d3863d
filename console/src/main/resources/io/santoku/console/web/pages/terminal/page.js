/** @import { TargetedEvent } from "preact" */
/** @import { Entry } from "./transcript.js" */
import { h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { get } from "../../core/api.js";
import { typingHistory } from "../../core/history.js";
import { useLoaded } from "../../core/loading.js";
import { Button } from "../../ui/controls.js";
import { DatabaseField, database } from "../../ui/database.js";
import { Page } from "../../ui/layout.js";
import { completed, Hint } from "./hints.js";
import { enter, promptFor, queued, transcript } from "./transcript.js";

const history = typingHistory();

export function TerminalPage() {
  const tools = [h(DatabaseField, null), h(Button, { action: () => transcript.set([]) }, "Clear")];
  return h(
    Page,
    { title: "Command line", tools },
    h("section", { class: "card terminal" }, h(Transcript, null), h(Prompt, null)),
  );
}

function Transcript() {
  const entries = transcript.use();
  const ref = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => ref.current?.scrollTo(0, ref.current.scrollHeight), [entries]);
  const advice = "Type a Redis command. Tab completes its name, and ↑ brings back earlier ones.";
  return h(
    "div",
    { ref, role: "log" },
    entries.length === 0 && h("p", { class: "muted" }, advice),
    entries.map((entry) => h(Exchange, { key: entry.id, ...entry })),
  );
}

/** @param {Entry} entry */
function Exchange({ prompt, line, reply }) {
  return h(
    "div",
    null,
    h("pre", { class: "typed" }, h("span", { class: "prompt" }, prompt), ` ${line}`),
    h("pre", { class: reply?.isError ? "reply error" : "reply" }, reply?.text ?? "…"),
    reply?.isCut && h("p", { class: "notice warning" }, "The rest of this reply is not shown."),
  );
}

function Prompt() {
  // A user who may not read the syntax just goes without.
  const commands = useLoaded(() => get("/api/commands/hints"), []).value?.commands ?? [];
  const [line, setLine] = useState("");
  const recall = useRef({ depth: 0, unsent: "" });
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => input.current?.focus(), []);

  /** @param {number} step 1 for an older line, and -1 for a newer one */
  function browse(step) {
    const { depth } = recall.current;
    const unsent = depth === 0 ? line : recall.current.unsent;
    const wanted = [unsent, ...history.entries.get()][depth + step];
    if (wanted !== undefined) {
      recall.current = { depth: depth + step, unsent };
      setLine(wanted);
    }
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key === "Enter" && !event.isComposing && line.trim() !== "") {
      history.add(line);
      recall.current.depth = 0;
      enter(line);
      setLine("");
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      browse(event.key === "ArrowUp" ? 1 : -1);
    } else if (event.key === "Tab" && !event.shiftKey && completed(commands, line) !== line) {
      setLine(completed(commands, line));
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {TargetedEvent<HTMLInputElement>} event */
  const onInput = (event) => setLine(event.currentTarget.value);

  return h(
    "footer",
    null,
    h(
      "div",
      { class: "entry" },
      h("span", { class: "prompt" }, promptFor(database.use(), queued.use())),
      h("input", {
        ref: input,
        "aria-label": "Command",
        autocomplete: "off",
        autocapitalize: "off",
        spellcheck: false,
        value: line,
        onInput,
        onKeyDown,
      }),
    ),
    h(Hint, { commands, line }),
  );
}
