/** @import { ClusterMap, MapShard } from "santoku-api" */
/** @import { Copy } from "./copies.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { post } from "../../core/api.js";
import { Button, Choice } from "../../ui/controls.js";
import { Badge, Card } from "../../ui/layout.js";
import { table } from "../../ui/table.js";
import { roleOf } from "./copies.js";
import { ChangeButton, Lag } from "./parts.js";

const PAGE_SHARDS = 32;

/** @param {{ map: ClusterMap, copies: Copy[][], choose: (shard: number) => void }} props */
export function ShardTable({ map, copies, choose }) {
  const [order, setOrder] = useState("number");
  const [page, setPage] = useState(0);
  /** @param {MapShard} shard */
  const worstLag = ({ shard }) =>
    Math.max(...copies[shard].map((copy) => copy.lagEntries ?? Number.MAX_VALUE));
  const shards =
    order === "lag" ? map.shards.toSorted((a, b) => worstLag(b) - worstLag(a)) : map.shards;
  const pages = Math.ceil(shards.length / PAGE_SHARDS);
  const tools = pages > 1 && [
    h(Choice, {
      label: "Order",
      value: order,
      set: setOrder,
      options: [
        ["number", "By number"],
        ["lag", "Furthest behind first"],
      ],
    }),
    h(Button, { action: () => setPage(page - 1), disabled: page === 0 }, "Previous"),
    `${page + 1} of ${pages}`,
    h(Button, { action: () => setPage(page + 1), disabled: page === pages - 1 }, "Next"),
  ];
  return h(
    Card,
    { title: "Shards", tools: h("div", { class: "row map-pager" }, tools) },
    table({
      label: "Shards",
      rows: shards.slice(page * PAGE_SHARDS, (page + 1) * PAGE_SHARDS),
      whenEmpty: "",
      columns: [
        {
          title: "Shard",
          cell: ({ shard }) =>
            h(
              Button,
              { action: () => choose(shard), look: "quiet", label: `Shard ${shard}` },
              shard,
            ),
        },
        { title: "Slots", cell: slotsOf },
        { title: "Leader", cell: leaderOf },
        {
          title: "Followers, and their lag",
          cell: ({ followers }) =>
            h(
              "div",
              { class: "map-followers" },
              followers.map(({ node, lagEntries }) =>
                h(
                  "span",
                  null,
                  `${node} `,
                  h("small", { class: "muted" }, h(Lag, { entries: lagEntries })),
                ),
              ),
            ),
        },
      ],
    }),
  );
}

/** @param {{ map: ClusterMap, number: number, copies: Copy[], close: () => void, reload: () => void }} props */
export function ShardPanel({ map, number, copies, close, reload }) {
  const shard = map.shards[number];
  const unpinning = {
    make: () => post("/api/cluster/unpin", { shard: number }),
    outcome: `The lead of shard ${number} may move again`,
  };
  const tools = [
    shard.pinnedTo &&
      h(ChangeButton, { verb: "Unpin", subject: `shard ${number}`, change: unpinning, reload }),
    h(Button, { action: close, look: "quiet" }, "Close"),
  ];
  /** @param {Copy} copy */
  const failover = ({ node, leads, isPinned, motion }) =>
    !(leads || isPinned || motion) &&
    h(ChangeButton, {
      key: `${number} ${node}`,
      verb: "Fail over",
      subject: `to ${node}`,
      change: pinning(number, node),
      reload,
    });
  return h(
    "aside",
    { class: "map-panel" },
    h(
      Card,
      { title: `Shard ${number}, slots ${slotsOf(shard)}`, tools },
      table({
        label: "Copies",
        rows: copies,
        whenEmpty: "It has no copy on any node of the cluster",
        columns: [
          { title: "Node", cell: (copy) => copy.node },
          {
            title: "Role",
            cell: (copy) => h(Badge, { tone: copy.leads ? "accent" : "plain" }, roleOf(copy)),
          },
          { title: "Lag", cell: (copy) => !copy.leads && h(Lag, { entries: copy.lagEntries }) },
          { title: "", cell: failover, isNumeric: true },
        ],
      }),
    ),
  );
}

/**
 * @param {number} shard
 * @param {string} node
 */
function pinning(shard, node) {
  return {
    make: () => post("/api/cluster/failover", { shard, node }),
    outcome: `Shard ${shard} is being handed to ${node}`,
    question: {
      title: `Fail shard ${shard} over to ${node}?`,
      consequence:
        "Its requests wait for a moment, and no write is lost. The lead is pinned there until you unpin it or that copy goes. Other shards' leads may move to even the nodes out.",
      verb: "Fail over",
    },
  };
}

/** @param {MapShard} shard */
function slotsOf({ firstSlot, lastSlot }) {
  return `${firstSlot}–${lastSlot}`;
}

/** @param {MapShard} shard */
function leaderOf({ leader, pinnedTo }) {
  const pin = pinnedTo === leader ? "pinned" : `pinned to ${pinnedTo}`;
  return h(
    "div",
    { class: "row" },
    leader ?? h(Badge, { tone: "bad" }, "none"),
    pinnedTo && h(Badge, { tone: pinnedTo === leader ? "plain" : "warning" }, pin),
  );
}
