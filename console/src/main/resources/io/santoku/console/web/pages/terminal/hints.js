/** @import { CommandHint } from "santoku-api" */
import { h } from "preact";

const MAX_CANDIDATES = 12;

/**
 * The syntax of the command that is being typed, or else the names that it may become.
 * @param {{ commands: CommandHint[], line: string }} props
 */
export function Hint({ commands, line }) {
  const names = candidates(commands, line);
  const known = commands.findLast(({ name }) => `${normalized(line)} `.startsWith(`${name} `));
  const more = names.length > MAX_CANDIDATES ? " …" : "";
  const others = names.some((name) => name !== known?.name)
    ? names.slice(0, MAX_CANDIDATES).join("  ·  ") + more
    : undefined;
  return h(
    "div",
    { class: "hint", role: "note" },
    h("p", { class: "data" }, known?.syntax ? `${known.name} ${known.syntax}` : others),
    h("p", null, known?.summary),
  );
}

/**
 * The line with as much of a command's name as is certain.
 * @param {CommandHint[]} commands
 * @param {string} line
 */
export function completed(commands, line) {
  const names = candidates(commands, line);
  if (names.length <= 1) {
    return names.length === 1 ? `${names[0]} ` : line;
  }
  let common = names[0];
  while (!names.every((name) => name.startsWith(common))) {
    common = common.slice(0, -1);
  }
  return common;
}

/**
 * The names that begin with the line and have as many words.
 * @param {CommandHint[]} commands
 * @param {string} line
 */
function candidates(commands, line) {
  const typed = normalized(line);
  return commands
    .map(({ name }) => name)
    .filter((name) => typed !== "" && name.startsWith(typed) && !name.includes(" ", typed.length));
}

/** @param {string} line */
function normalized(line) {
  return line.trimStart().replaceAll(/\s+/g, " ").toUpperCase();
}
