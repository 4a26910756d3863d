/** @import { ClusterMap, MapShard, ShardMove } from "santoku-api" */

/**
 * One shard on one node.
 * @typedef {object} Copy
 * @property {number} shard
 * @property {string} node
 * @property {boolean} leads
 * @property {boolean} isPinned
 * @property {"arriving" | "leaving" | undefined} motion
 * @property {number | null | undefined} lagEntries
 */

/**
 * Those of each shard, by its number.
 * @param {ClusterMap} map
 */
export function copiesByShard(map) {
  const moves = new Map(map.moves.map((move) => [move.shard, move]));
  return map.shards.map((shard) => copiesOf(shard, moves.get(shard.shard)));
}

/** @param {Copy} copy */
export function roleOf({ leads, isPinned, motion }) {
  return [leads ? "leader" : "follower", isPinned && "pinned", motion].filter(Boolean).join(", ");
}

/**
 * @param {MapShard} shard
 * @param {ShardMove | undefined} move
 * @returns {Copy[]}
 */
function copiesOf({ shard, leader, followers, pinnedTo }, move) {
  const holders = leader ? [{ node: leader, lagEntries: 0 }, ...followers] : [...followers];
  // A move's target is not a follower until it votes.
  if (move?.to && !holders.some(({ node }) => node === move.to)) {
    holders.push({ node: move.to, lagEntries: move.lagEntries });
  }
  return holders.map(({ node, lagEntries }) => ({
    shard,
    node,
    leads: node === leader,
    isPinned: node === pinnedTo,
    motion: motionOf(node, move),
    lagEntries,
  }));
}

/**
 * @param {string} node
 * @param {ShardMove | undefined} move
 */
function motionOf(node, move) {
  if (node === move?.to) {
    return "arriving";
  }
  return node === move?.from ? "leaving" : undefined;
}
