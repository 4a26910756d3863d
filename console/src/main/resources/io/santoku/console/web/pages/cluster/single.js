/** @import { RedisLinkState, SingleServerMap } from "santoku-api" */
import { Fragment, h } from "preact";
import { formatSize } from "../../core/format.js";
import { Badge, Card } from "../../ui/layout.js";
import { table } from "../../ui/table.js";

const TONES = /** @type {const} */ ({ up: "good", syncing: "warning", down: "bad" });

const SETTINGS = `raft-port 7379
raft-peers 10.0.0.1:7379,10.0.0.2:7379,10.0.0.3:7379
raft-secret ...`;

/** @param {{ map: SingleServerMap }} props */
export function SingleServer({ map: { primary, replicas } }) {
  return h(
    Fragment,
    null,
    h(
      Card,
      { title: "This is a single server" },
      h("p", null, "It is in no replica set or cluster, so nothing takes over if it fails."),
      primary &&
        h(
          "p",
          null,
          `It follows ${primary.address} by REPLICAOF. The link is `,
          link(primary.link),
        ),
    ),
    replicas.length > 0 &&
      h(
        Card,
        { title: "Replicas" },
        table({
          label: "Replicas",
          rows: replicas,
          whenEmpty: "",
          columns: [
            { title: "Address", cell: (replica) => replica.address },
            { title: "Link", cell: (replica) => link(replica.link) },
            {
              title: "Lag",
              cell: ({ lagBytes }) =>
                typeof lagBytes === "number" ? formatSize(lagBytes) : "unknown",
              isNumeric: true,
            },
          ],
        }),
      ),
    h(
      Card,
      { title: "To start a replica set" },
      h(
        "p",
        null,
        "Restart this server with these settings, and then start two empty ones with the same. They get its data.",
      ),
      h("pre", { class: "data" }, SETTINGS),
      h(
        "p",
        { class: "muted" },
        "For a sharded cluster, add cluster-enabled yes, and start all of them empty.",
      ),
    ),
  );
}

/** @param {RedisLinkState} state */
function link(state) {
  return h(Badge, { tone: TONES[state] }, state);
}
