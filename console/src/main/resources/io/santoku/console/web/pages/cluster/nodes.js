/// <reference lib="es2024.collection" />
/** @import { ClusterMap, MapNode } from "santoku-api" */
/** @import { Copy } from "./copies.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { post } from "../../core/api.js";
import { counted } from "../../core/format.js";
import { Badge, Card } from "../../ui/layout.js";
import { roleOf } from "./copies.js";
import { ChangeButton, describeLag, NOTABLE_LAG_ENTRIES } from "./parts.js";

const LEGEND = [
  ["leads", "leader"],
  ["", "follower"],
  ["leads pinned", "pinned"],
  ["behind", "behind, or lag unknown"],
  ["arriving", "arriving"],
  ["leaving", "leaving"],
];

/** @typedef {{ chosen: number | undefined, choose: (shard: number) => void, reload: () => void }} Steering */

/** @param {{ map: ClusterMap, copies: Copy[][] } & Steering} props */
export function Zones({ map, copies, ...steering }) {
  const [filter, setFilter] = useState("");
  const held = Map.groupBy(copies.flat(), (copy) => copy.node);
  const shown = map.nodes.filter((node) =>
    [node.node, node.address, node.zone ?? "", stateOf(node)].some((word) =>
      word.includes(filter.trim()),
    ),
  );
  const zones = [...Map.groupBy(shown, (node) => node.zone ?? "")].sort(([a], [b]) =>
    a.localeCompare(b),
  );
  /** @param {MapNode} node */
  const card = (node) =>
    h(NodeCard, {
      key: node.node,
      node,
      copies: held.get(node.node) ?? [],
      steers: node.node === map.placementLeader,
      ...steering,
    });
  const tools = h("input", {
    type: "search",
    "aria-label": "Filter nodes",
    placeholder: "Address, zone or state",
    value: filter,
    onInput: (event) => setFilter(event.currentTarget.value),
  });
  return h(
    Card,
    { title: "Nodes", tools },
    h(
      "p",
      { class: "map-legend" },
      LEGEND.map(([look, meaning]) =>
        h("span", null, h("i", { class: `map-chip ${look}` }), meaning),
      ),
      h("span", null, "Choose a shard to fail it over."),
    ),
    zones.length === 0 && h("p", { class: "empty" }, "No node matches"),
    h(
      "div",
      { class: "map-zones" },
      zones.map(([zone, nodes]) =>
        h(
          "section",
          { key: zone, class: "map-zone", style: { "--nodes": nodes.length } },
          h(
            "h3",
            null,
            zone || "No zone",
            h("span", { class: "muted" }, counted(nodes.length, "node")),
          ),
          nodes.map(card),
        ),
      ),
    ),
  );
}

/** @param {MapNode} node */
function stateOf({ state, isAlive }) {
  return isAlive || state === "dead" ? state : "silent";
}

/** @param {{ node: MapNode, copies: Copy[], steers: boolean } & Steering} props */
function NodeCard({ node, copies, steers, chosen, choose, reload }) {
  const state = stateOf(node);
  const tone = state === "active" ? "good" : "warning";
  return h(
    "article",
    { class: `map-node ${state}`, "aria-label": node.node },
    h("h3", { title: `Its Redis port is ${node.address}` }, node.node),
    h(
      "div",
      { class: "row" },
      h(Badge, { tone: node.isAlive ? tone : "bad" }, state),
      state === "silent" && node.state === "draining" && h(Badge, { tone }, "draining"),
      node.isPlacementVoter &&
        h(
          Badge,
          { tone: steers ? "accent" : "plain" },
          steers ? "placement leader" : "placement voter",
        ),
    ),
    h(
      "div",
      { class: "map-chips" },
      copies.map((copy) => chip(copy, copy.shard === chosen, choose)),
    ),
    h(
      "footer",
      { class: "row" },
      h(
        "span",
        { class: "muted" },
        `${counted(node.copies, "copy", "copies")}, leads ${node.leaders}`,
      ),
      h(NodeButtons, { node, reload }),
    ),
  );
}

/**
 * @param {Copy} copy
 * @param {boolean} isChosen
 * @param {(shard: number) => void} choose
 */
function chip(copy, isChosen, choose) {
  const isBehind = (copy.lagEntries ?? Infinity) >= NOTABLE_LAG_ENTRIES;
  const looks = [
    "map-chip",
    copy.leads && "leads",
    copy.isPinned && "pinned",
    isBehind && "behind",
    copy.motion,
  ];
  const name = `Shard ${copy.shard}, ${roleOf(copy)}`;
  return h(
    "button",
    {
      key: copy.shard,
      type: "button",
      class: looks.filter(Boolean).join(" "),
      title: copy.leads ? name : `${name}. Lag: ${describeLag(copy.lagEntries)}`,
      "aria-label": name,
      "aria-pressed": isChosen,
      onClick: () => choose(copy.shard),
    },
    copy.shard,
  );
}

/** @param {{ node: MapNode, reload: () => void }} props */
function NodeButtons({ node: { node, state, isAlive, copies }, reload }) {
  const drain = {
    make: () => post("/api/cluster/drain", { node }),
    outcome: `${node} is draining`,
    question: {
      title: `Drain ${node}?`,
      consequence:
        "All its copies move to the other nodes, and clients are redirected. It can then be removed.",
      verb: "Drain",
    },
  };
  const refill = {
    make: () => post("/api/cluster/add", { node }),
    outcome: `${node} takes copies again`,
  };
  const removal = {
    make: () => post("/api/cluster/remove", { node }),
    outcome: `${node} has been removed`,
    question: {
      title: `Remove ${node}?`,
      consequence:
        "The cluster forgets it, and makes anew any copies that it has. It serves nothing until it is added again.",
      verb: "Remove",
    },
  };
  const isDraining = state === "draining";
  const button = { subject: node, reload };
  return [
    isAlive && !isDraining && h(ChangeButton, { ...button, verb: "Drain", change: drain }),
    isDraining && h(ChangeButton, { ...button, verb: "Undrain", change: refill }),
    (!isAlive || (isDraining && copies === 0)) &&
      h(ChangeButton, { ...button, verb: "Remove", change: removal, isDangerous: true }),
  ];
}
