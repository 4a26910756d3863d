package io.santoku.console.members;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.santoku.console.api.Commands;
import io.santoku.redis.client.Answer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// `CLUSTER STATUS`, `PLACEMENT` and `LAG` in one. Nodes are named by their Raft addresses.
///
/// @param copies how many each shard is meant to have
/// @param movesLeft an estimate, with those under way
@JsonTypeName("cluster")
record ClusterMap(
    @Nullable String placementLeader,
    long copies,
    boolean isBalanced,
    long movesLeft,
    List<MapNode> nodes,
    List<MapShard> shards,
    List<ShardMove> moves)
    implements MemberMap {
  /// @param address of its Redis port
  record MapNode(
      String node,
      String address,
      @Nullable String zone,
      String state,
      boolean isAlive,
      boolean isPlacementVoter,
      long copies,
      long leaders) {}

  record MapShard(
      long shard,
      long firstSlot,
      long lastSlot,
      @Nullable String leader,
      @Nullable String pinnedTo,
      List<ShardFollower> followers) {}

  record ShardFollower(String node, @Nullable Long lagEntries) {}

  /// @param lagEntries of the copy that is being made
  record ShardMove(
      long shard,
      @Nullable String from,
      @Nullable String to,
      String step,
      @Nullable String obstacle,
      @Nullable Long lagEntries) {}

  /// Each shard's followers that have answered.
  private record Lags(List<Answer> byShard) {
    /// There are no shards until the cluster has formed, which may be between two commands.
    Entry of(long shard) {
      return shard < byShard.size() ? Entry.of(byShard.get((int) shard)) : new Entry(Map.of());
    }
  }

  static ClusterMap read(Commands node) {
    // The one that waits comes first, so that the others are fresh.
    List<Answer> answers =
        node.runAll(
            List.of(
                List.of("CLUSTER", "LAG"),
                List.of("CLUSTER", "STATUS"),
                List.of("CLUSTER", "PLACEMENT")));
    var lags = new Lags(answers.get(0).items());
    Entry status = Entry.of(answers.get(1));
    return new ClusterMap(
        status.optionalText("placement-leader"),
        status.number("copies"),
        status.isYes("balanced"),
        status.number("moves-left"),
        status.entries("nodes").stream().map(ClusterMap::nodeOf).toList(),
        answers.get(2).items().stream().map(shard -> shardOf(Entry.of(shard), lags)).toList(),
        status.entries("moves").stream().map(move -> moveOf(move, lags)).toList());
  }

  private static MapNode nodeOf(Entry node) {
    return new MapNode(
        node.text("node"),
        node.text("address"),
        node.optionalText("zone"),
        node.text("state"),
        node.isYes("alive"),
        node.isYes("placement-voter"),
        node.number("copies"),
        node.number("leaders"));
  }

  private static MapShard shardOf(Entry shard, Lags lags) {
    Entry known = lags.of(shard.number("shard"));
    return new MapShard(
        shard.number("shard"),
        shard.number("first-slot"),
        shard.number("last-slot"),
        shard.optionalText("leader"),
        shard.optionalText("pinned-to"),
        shard.texts("followers").stream()
            .map(node -> new ShardFollower(node, known.optionalNumber(node)))
            .toList());
  }

  private static ShardMove moveOf(Entry move, Lags lags) {
    return new ShardMove(
        move.number("shard"),
        move.optionalText("from"),
        move.optionalText("to"),
        move.text("step"),
        move.optionalText("obstacle"),
        lags.of(move.number("shard")).optionalNumber(move.text("to")));
  }
}
