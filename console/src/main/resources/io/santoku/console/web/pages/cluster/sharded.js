/** @import { ClusterMap } from "santoku-api" */
import { Fragment, h } from "preact";
import { useState } from "preact/hooks";
import { post } from "../../core/api.js";
import { formatCount } from "../../core/format.js";
import { Field } from "../../ui/controls.js";
import { Figures } from "../../ui/layout.js";
import { copiesByShard } from "./copies.js";
import { Rebalancing } from "./moves.js";
import { Zones } from "./nodes.js";
import { ChangeDialog, RaftAddressField } from "./parts.js";
import { ShardPanel, ShardTable } from "./shards.js";

/** @param {{ copies: number, reload: () => void }} props */
export function ClusterTools({ copies, reload }) {
  const [node, setNode] = useState("");
  const [typed, setTyped] = useState(/** @type {string | undefined} */ (undefined));
  const count = typed ?? String(copies);
  return h(
    Fragment,
    null,
    h(
      ChangeDialog,
      {
        title: "Set copies",
        submit: "Set",
        advice:
          "More copies are made at once, and take memory. With fewer, the rest are deleted. With one or two, the loss of one disk is the loss of its shards.",
        change: {
          make: () => post("/api/cluster/copies", { copies: Number(count) }),
          outcome: `The number of copies is set to ${count}`,
        },
        reload,
      },
      h(Field, {
        label: "Copies of each shard",
        value: count,
        set: setTyped,
        type: "number",
        min: 1,
        required: true,
      }),
    ),
    h(
      ChangeDialog,
      {
        title: "Add a node",
        submit: "Add",
        advice:
          "It must be running and empty, with cluster-enabled yes and the same raft-secret. Shards then move to it.",
        change: {
          make: () => post("/api/cluster/add", { node: node.trim() }),
          outcome: `${node} has been added`,
        },
        reload,
      },
      h(RaftAddressField, { value: node, set: setNode }),
    ),
  );
}

/** @param {{ map: ClusterMap, reload: () => void }} props */
export function ShardedCluster({ map, reload }) {
  const [chosen, choose] = useState(/** @type {number | undefined} */ (undefined));
  if (map.shards.length === 0) {
    return h(
      "p",
      { class: "notice warning" },
      "This node is in no cluster yet. It waits for its raft-peers, or to be added.",
    );
  }
  const copies = copiesByShard(map);
  const alive = new Set(map.nodes.filter((node) => node.isAlive).map(({ node }) => node));
  const led = map.shards.filter(({ leader }) => leader && alive.has(leader));
  return h(
    Fragment,
    null,
    h(Figures, {
      figures: [
        ["Nodes running", share(alive.size, map.nodes.length)],
        ["Shards with a leader", share(led.length, map.shards.length)],
        ["Copies of each", map.copies],
        ["Balanced", map.isBalanced ? "yes" : "not yet"],
      ],
    }),
    !map.placementLeader &&
      h(
        "p",
        { class: "notice warning" },
        "This node knows of no placement leader. Nothing moves, and the map may be out of date.",
      ),
    map.movesLeft > 0 && h(Rebalancing, { map }),
    h(Zones, { map, copies, chosen, choose, reload }),
    h(ShardTable, { map, copies, choose }),
    chosen !== undefined &&
      h(ShardPanel, {
        map,
        number: chosen,
        copies: copies[chosen],
        close: () => choose(undefined),
        reload,
      }),
  );
}

/**
 * @param {number} part
 * @param {number} whole
 */
function share(part, whole) {
  return h(
    "span",
    { class: part < whole ? "map-lacking" : undefined },
    `${formatCount(part)} of ${formatCount(whole)}`,
  );
}
