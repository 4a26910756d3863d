package io.santoku.wire.cluster;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/// A node's reply to `CLUSTER STATUS`.
record ClusterStatus(Resp reply) {
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  static ClusterStatus of(LocalCluster cluster, int node) {
    return new ClusterStatus(cluster.query(node, "CLUSTER", "STATUS"));
  }

  /// The first that is balanced and passes the test.
  static ClusterStatus awaitBalance(LocalCluster cluster, int node, Predicate<ClusterStatus> test) {
    var latest = new AtomicReference<ClusterStatus>();
    eventually(
        PATIENCE,
        () -> {
          latest.set(of(cluster, node));
          assertThat(latest.get())
              .matches(status -> status.get("balanced").equals("yes"))
              .matches(test);
        });
    return latest.get();
  }

  String get(String name) {
    return reply.field(name).text();
  }

  /// One field of each node.
  List<String> ofNodes(String name) {
    return reply.field("nodes").elements().stream().map(node -> node.field(name).text()).toList();
  }
}
