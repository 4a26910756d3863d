package io.santoku.wire.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;

/// A node's reply to `CLUSTER STATUS`.
record ClusterStatus(Resp reply) {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  static ClusterStatus of(LocalCluster cluster, int node) {
    return new ClusterStatus(cluster.query(node, "CLUSTER", "STATUS"));
  }

  /// The first that is balanced and passes the test.
  static ClusterStatus awaitBalance(LocalCluster cluster, int node, Predicate<ClusterStatus> test) {
    long startNanos = System.nanoTime();
    while (true) {
      ClusterStatus status = of(cluster, node);
      if (!status.reply.isError() && status.get("balanced").equals("yes") && test.test(status)) {
        return status;
      }
      assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
          .as("%s", status)
          .isLessThan(PATIENCE);
      LockSupport.parkNanos(20_000_000);
    }
  }

  String get(String name) {
    return reply.field(name).text();
  }

  /// One field of each node.
  List<String> ofNodes(String name) {
    return reply.field("nodes").elements().stream().map(node -> node.field(name).text()).toList();
  }
}
