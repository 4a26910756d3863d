package io.santoku.redis.sentinel;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// A replica set as one node sees it, in Sentinel's terms.
///
/// @param nodes those whose addresses are known
/// @param master the latest leader, which is down if none leads now; null if none has been seen
/// @param epoch grows with each election
public record Topology(
    String selfId, List<Node> nodes, @Nullable Node master, long epoch, int quorum) {
  /// Each is a Redis server and a Sentinel at once.
  ///
  /// @param id forty hexadecimal digits
  /// @param sentinelPort zero if it has none
  /// @param followsMaster whether it says so itself
  public record Node(
      String id,
      String host,
      int port,
      int sentinelPort,
      boolean isVoter,
      boolean isDown,
      boolean followsMaster,
      long offset,
      long silentMillis) {
    String address() {
      return host + " " + port;
    }

    /// For when it has ceased to lead, or to answer.
    public Node asDown() {
      return new Node(id, host, port, sentinelPort, isVoter, true, false, offset, silentMillis);
    }
  }

  /// Null unless it takes writes.
  @Nullable Node liveMaster() {
    return master == null || master.isDown ? null : master;
  }

  boolean isMaster(String id) {
    return master != null && master.id.equals(id);
  }

  List<Node> replicas() {
    return nodes.stream().filter(node -> !isMaster(node.id)).toList();
  }

  List<Node> otherSentinels() {
    return nodes.stream()
        .filter(node -> node.sentinelPort != 0 && !node.id.equals(selfId))
        .toList();
  }
}
