/** @import { ClusterMap } from "santoku-api" */
import { h } from "preact";
import { useRef } from "preact/hooks";
import { counted } from "../../core/format.js";
import { Badge, Card } from "../../ui/layout.js";
import { table } from "../../ui/table.js";
import { Lag } from "./parts.js";

/**
 * The cluster keeps no count of finished moves, so the bar starts from the most that this has seen.
 * @param {{ map: ClusterMap }} props
 */
export function Rebalancing({ map: { moves, movesLeft } }) {
  const most = useRef(0);
  most.current = Math.max(most.current, movesLeft);
  return h(
    Card,
    { title: "Rebalancing", tools: `About ${counted(movesLeft, "move")} left` },
    h("progress", {
      "aria-label": "Moves done",
      max: most.current,
      value: most.current - movesLeft,
    }),
    table({
      label: "Moves",
      rows: moves,
      whenEmpty: "No move is under way",
      columns: [
        { title: "Shard", cell: (move) => move.shard },
        { title: "From", cell: (move) => move.from ?? "(a new copy)" },
        { title: "To", cell: (move) => move.to ?? "(dropped)" },
        {
          title: "Step",
          cell: (move) => h(Badge, { tone: move.obstacle ? "warning" : "accent" }, move.step),
        },
        { title: "Lag", cell: (move) => move.to && h(Lag, { entries: move.lagEntries }) },
        { title: "Obstacle", cell: (move) => move.obstacle },
      ],
    }),
  );
}
