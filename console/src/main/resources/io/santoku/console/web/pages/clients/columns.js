/** @import { ClientOrder, ConnectedClient } from "santoku-api" */
/** @import { Column } from "../../ui/table.js" */
import { h } from "preact";
import { formatCount, formatDuration, formatSize } from "../../core/format.js";
import { Badge } from "../../ui/layout.js";
import { Data } from "../../ui/table.js";
import { TwoLines } from "../../ui/two-lines.js";

/** @type {(Column<ConnectedClient> & { title: string, order: ClientOrder })[]} */
export const COLUMNS = [
  { title: "Client", order: "address", cell: (client) => twoLines(client.address, client.name) },
  {
    title: "Protocol",
    order: "protocol",
    cell: (client) => twoLines(client.protocol, client.library),
  },
  {
    title: "User",
    order: "user",
    cell: (client) => twoLines(client.user, client.database ? `database ${client.database}` : ""),
  },
  { title: "Last command", order: "command", cell: activity },
  {
    title: "Commands",
    order: "commands",
    cell: (client) => formatCount(client.commands),
    isNumeric: true,
  },
  {
    title: "Age",
    order: "age",
    cell: (client) => formatDuration(1000 * client.ageSeconds),
    isNumeric: true,
  },
  {
    title: "Idle",
    order: "idle",
    cell: (client) => formatDuration(1000 * client.idleSeconds),
    isNumeric: true,
  },
  {
    title: "Buffers",
    order: "buffers",
    cell: (client) => formatSize(client.bufferBytes),
    isNumeric: true,
  },
];

/**
 * @param {string} main
 * @param {string} detail
 */
function twoLines(main, detail) {
  return h(TwoLines, { main, detail });
}

/** @param {ConnectedClient} client */
function activity({ lastCommand, states }) {
  return h(
    "div",
    { class: "row" },
    lastCommand ? h(Data, { bytes: lastCommand }) : h("span", { class: "muted" }, "–"),
    states.map((state) => h(Badge, { tone: state === "blocked" ? "warning" : "accent" }, state)),
  );
}
