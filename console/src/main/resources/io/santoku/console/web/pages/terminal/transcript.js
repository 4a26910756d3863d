/** @import { CommandReply } from "santoku-api" */
import { post } from "../../core/api.js";
import { asError } from "../../core/loading.js";
import { signal } from "../../core/signal.js";
import { database } from "../../ui/database.js";
import { sendAskingFirst } from "../../ui/destructive.js";

const MAX_ENTRIES = 200;
const MAX_CHARACTERS = 600_000;
const MAX_QUEUED = 999;

/** @typedef {{ id: number, prompt: string, line: string, reply?: CommandReply }} Entry */

/** What was typed and answered, oldest first. */
export const transcript = signal(/** @type {Entry[]} */ ([]));

/** The lines from MULTI on, which are sent together at EXEC. */
export const queued = signal(/** @type {string[]} */ ([]));

let entered = 0;
let lastSelect = { database: 0 };
let lastTurn = Promise.resolve();

/**
 * @param {number} selected
 * @param {string[]} waiting
 */
export function promptFor(selected, waiting) {
  return `${selected === 0 ? "" : `[${selected}]`}${waiting.length > 0 ? "(TX)" : ""}>`;
}

/**
 * Lines run one at a time, in the order in which they were entered. One that has to wait keeps its
 * database, unless a line before it selects another.
 * @param {string} line
 */
export function enter(line) {
  const typed = { database: database.get(), after: lastSelect };
  lastTurn = lastTurn.then(async () => {
    const inDatabase = lastSelect === typed.after ? typed.database : lastSelect.database;
    const entry = { id: entered++, prompt: promptFor(inDatabase, queued.get()), line };
    show(entry);
    const reply = await answer(line, inDatabase).catch((failure) =>
      refusal(asError(failure).message),
    );
    show({ ...entry, reply });
  });
}

/**
 * @param {string} line
 * @param {number} inDatabase
 * @returns {Promise<CommandReply>}
 */
async function answer(line, inDatabase) {
  const name = line.trim().toLowerCase().replaceAll(/["']/g, "");
  const waiting = queued.get();
  if (waiting.length === 0 && name !== "multi") {
    return send([line], inDatabase);
  } else if (name === "exec") {
    queued.set([]);
    return send([...waiting, line], inDatabase);
  } else if (name === "discard") {
    queued.set([]);
    return plain("OK");
  } else if (waiting.length === MAX_QUEUED) {
    return refusal("The transaction is full");
  }
  queued.set([...waiting, line]);
  return plain(waiting.length === 0 ? "OK. Nothing is sent until EXEC." : "QUEUED");
}

/**
 * Of a transaction, it gives the last reply, after any errors.
 * @param {string[]} lines
 * @param {number} inDatabase
 */
async function send(lines, inDatabase) {
  const outcome = await sendAskingFirst((askFirst) =>
    post("/api/commands", { lines, database: inDatabase, askFirst }),
  );
  if (!outcome) {
    return plain("(not run)");
  }
  if (outcome.database !== inDatabase) {
    lastSelect = { database: outcome.database };
    database.set(outcome.database);
  }
  const { replies } = outcome;
  const last = replies[replies.length - 1];
  const shown = replies.filter((reply) => reply.isError || reply === last);
  return { ...last, text: shown.map((reply) => reply.text).join("\n") };
}

/**
 * Adds or replaces the last entry, and forgets the oldest that do not fit.
 * @param {Entry} entry
 */
function show(entry) {
  const kept = [...transcript.get().filter(({ id }) => id !== entry.id), entry].slice(-MAX_ENTRIES);
  /** @param {Entry} each */
  const sizeOf = (each) => each.line.length + (each.reply?.text.length ?? 0);
  let size = kept.reduce((sum, each) => sum + sizeOf(each), 0);
  while (size > MAX_CHARACTERS && kept.length > 1) {
    size -= sizeOf(kept[0]);
    kept.shift();
  }
  transcript.set(kept);
}

/** @param {string} text */
function plain(text) {
  return { text, isError: false, isCut: false };
}

/** @param {string} reason */
function refusal(reason) {
  return { text: `(error) ${reason}`, isError: true, isCut: false };
}
