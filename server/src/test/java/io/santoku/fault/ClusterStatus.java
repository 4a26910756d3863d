package io.santoku.fault;

import io.santoku.network.routing.Steering.Step;
import io.santoku.wire.Resp;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// A node's reply to `CLUSTER STATUS`.
record ClusterStatus(Resp reply) {
  /// A node's name is empty if a copy is only added, or only dropped.
  record Move(int shard, String from, String to, Step step) {}

  /// Empty if it is down.
  static Optional<ClusterStatus> of(Node node) {
    return Optional.of(node.ask("CLUSTER", "STATUS"))
        .filter(reply -> !reply.isError())
        .map(ClusterStatus::new);
  }

  static Resp field(Resp map, String name) {
    for (int i = 0; i < map.elements().size(); i += 2) {
      if (map.get(i).text().equals(name)) {
        return map.get(i + 1);
      }
    }
    throw new AssertionError(map + " has no " + name);
  }

  String placementLeader() {
    return field(reply, "placement-leader").text();
  }

  boolean isBalanced() {
    return field(reply, "balanced").text().equals("yes");
  }

  List<Resp> nodes() {
    return field(reply, "nodes").elements();
  }

  List<Move> moves() {
    return field(reply, "moves").elements().stream()
        .map(move ->
            new Move(
                (int) field(move, "shard").asLong(),
                field(move, "from").text(),
                field(move, "to").text(),
                Step.valueOf(
                    field(move, "step").text().toUpperCase(Locale.ROOT).replace('-', '_'))))
        .toList();
  }
}
