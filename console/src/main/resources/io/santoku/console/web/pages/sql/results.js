/** @import { SqlOutcome, SqlResult } from "santoku-api" */
import { Fragment, h } from "preact";
import { counted, formatDuration } from "../../core/format.js";
import { Badge, Card, Problem } from "../../ui/layout.js";
import { Rows } from "./rows.js";

const TITLE_LENGTH = 200;

/** @param {{ outcome: SqlOutcome }} props */
export function Results({ outcome: { results, notRun } }) {
  return h(
    Fragment,
    null,
    results.map((result, i) => h(Result, { result, label: `Result ${i + 1}` })),
    notRun > 0 &&
      h("p", { class: "notice warning" }, `Not run: ${counted(notRun, "later statement")}.`),
  );
}

/** @param {{ text: string }} props */
export function StatementLine({ text }) {
  return h("bdi", { class: "sql-line" }, text.slice(0, TITLE_LENGTH));
}

/** @param {{ result: SqlResult, label: string }} props */
function Result({ result, label }) {
  const { statement, elapsedMillis, error, rows } = result;
  const tools = [
    verdictOf(result),
    typeof elapsedMillis === "number" &&
      h("span", { class: "muted" }, formatDuration(elapsedMillis)),
  ];
  return h(
    Card,
    { title: h(StatementLine, { text: statement }), tools },
    h(Problem, { error: error ? new Error(error) : undefined }),
    rows && h(Rows, { label, rows }),
  );
}

/** @param {SqlResult} result */
function verdictOf({ error, rows, changedRows }) {
  if (error) {
    return h(Badge, { tone: "bad" }, "Failed");
  } else if (rows?.isCut) {
    return h(Badge, { tone: "warning" }, `Cut at ${counted(rows.values.length, "row")}`);
  } else if (rows) {
    return h(Badge, null, counted(rows.values.length, "row"));
  }
  const text = typeof changedRows === "number" ? `${counted(changedRows, "row")} changed` : "OK";
  return h(Badge, { tone: "good" }, text);
}
