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

  String placementLeader() {
    return reply.field("placement-leader").text();
  }

  boolean isBalanced() {
    return reply.field("balanced").text().equals("yes");
  }

  List<Resp> nodes() {
    return reply.field("nodes").elements();
  }

  List<Move> moves() {
    return reply.field("moves").elements().stream()
        .map(move ->
            new Move(
                (int) move.field("shard").asLong(),
                move.field("from").text(),
                move.field("to").text(),
                Step.valueOf(move.field("step").text().toUpperCase(Locale.ROOT).replace('-', '_'))))
        .toList();
  }
}
