package io.santoku.wire.console;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.cluster.LocalCluster;
import io.santoku.wire.members.Nodes;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Probes and metrics of nodes. Each group has two, so that stopping one ends its majority.
class MemberMonitoringTest {
  @TempDir Path directory;

  @Test
  void aMemberIsReadyOnlyWhileItsSetHasALeader() {
    var first = new ApiClient(ServerUnderTest.freePort());
    var second = new ApiClient(ServerUnderTest.freePort());
    try (var nodes = new Nodes(directory)) {
      nodes.start(0, nodes.peers(0, 1), "http-port " + first.port());
      assertThat(readiness(first)).startsWith("503 not ready: its state is ");
      assertThat(first.get("/health").status()).isEqualTo(200);
      assertThat(Metrics.scrape(first).value("ready")).isZero();

      nodes.start(1, nodes.peers(0, 1), "http-port " + second.port());
      eventually(() -> {
        assertThat(List.of(readiness(first), readiness(second)))
            .containsExactlyInAnyOrder("200 ready: leader", "200 ready: follower");
        assertThat(sum(List.of(first, second), "raft_is_leader")).isOne();
        Metrics metrics = Metrics.scrape(first);
        assertThat(metrics.value("raft_live_voters")).isEqualTo(2);
        assertThat(metrics.value("raft_term")).isPositive();
        assertThat(metrics.value("raft_lag_entries")).isZero();
      });

      nodes.stop(1);
      eventually(() -> assertThat(readiness(first)).isEqualTo("503 not ready: it knows no leader"));
      assertThat(first.get("/api/overview").ok().path("trouble").asString())
          .startsWith("This node is not ready");
    }
  }

  @Test
  void theNodesOfAClusterAddUpToItAndOneThatIsLeftAloneIsNotReady() {
    try (var cluster =
        LocalCluster.start(
            directory,
            2,
            2,
            _ -> List.of("cluster-copies 2", "http-port " + ServerUnderTest.freePort()))) {
      List<ApiClient> nodes =
          cluster.nodes().stream().map(n -> new ApiClient(cluster.server(n).httpPort())).toList();
      for (String key : List.of(cluster.keyIn(0), cluster.keyIn(1))) {
        eventually(() -> assertThat(cluster.queryOwner(key, "SET", key, "v").isError()).isFalse());
      }

      eventually(() -> {
        assertThat(nodes)
            .map(MemberMonitoringTest::readiness)
            .containsOnly("200 ready: it reaches 2 of 2 shards");
        assertThat(sum(nodes, "database_keys{database='0'}")).isEqualTo(2);
        assertThat(sum(nodes, "commands_total{command='exists'}")).isPositive();
        assertThat(sum(nodes, "cluster_led_shards")).isEqualTo(2);
        assertThat(sum(nodes, "cluster_held_shards")).isEqualTo(4);
        assertThat(sum(nodes, "cluster_leaderless_shards")).isZero();
      });

      cluster.stop(1);

      eventually(() ->
          assertThat(readiness(nodes.getFirst()))
              .isEqualTo("503 not ready: it reaches 0 of 2 shards"));
      assertThat(Metrics.scrape(nodes.getFirst()).value("ready")).isZero();
    }
  }

  private static String readiness(ApiClient api) {
    ApiClient.Reply reply = api.get("/ready");
    return reply.status() + " " + reply.body().strip();
  }

  private static double sum(List<ApiClient> nodes, String series) {
    return nodes.stream().mapToDouble(node -> Metrics.scrape(node).value(series)).sum();
  }
}
