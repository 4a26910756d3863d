package io.santoku.wire.cluster;

import static io.santoku.wire.cluster.ClusterStatus.awaitBalance;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.cluster.member.Directories;
import io.santoku.wire.Eventually;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/// Shards move between nodes in one JVM, and keep their data.
class RebalancingTest {
  private static final int SHARDS = 4;
  private static final int KEYS = 40;

  @TempDir Path directory;

  @Test
  void aClusterGrowsShrinksAndRestartsUnnoticed() throws Exception {
    try (var cluster = LocalCluster.start(directory, 1, SHARDS, "cluster-copies 2")) {
      fill(cluster);
      // So that a new copy needs a snapshot as well as the log.
      assertThat(cluster.query(0, "SAVE")).isEqualTo(Resp.OK);
      assertThat(cluster.query(0, "CLUSTER", "DRAIN", cluster.address(0)).text())
          .contains("Add a node");

      var counter = new Counter(cluster);
      try (counter) {
        cluster.start(1);
        cluster.start(2, "cluster-shards 7");
        ClusterStatus grown =
            awaitBalance(cluster, 0, status -> status.ofNodes("node").size() == 3);
        assertThat(grown.ofNodes("copies")).containsExactlyInAnyOrder("3", "3", "2");
        assertThat(grown.ofNodes("leaders")).containsExactlyInAnyOrder("2", "1", "1");
        assertThat(grown.ofNodes("placement-voter")).containsOnly("yes");

        assertThat(cluster.query(1, "CLUSTER", "REMOVE", cluster.address(0)).text())
            .contains("drain it first");
        assertThat(cluster.query(1, "CLUSTER", "DRAIN", cluster.address(0))).isEqualTo(Resp.OK);
        assertThat(awaitBalance(cluster, 1, _ -> true).ofNodes("copies"))
            .containsExactlyInAnyOrder("4", "4", "0");
        assertThat(copiesOnDisk(cluster, 0)).isEmpty();

        // Its stores, which have been emptied, take copies again.
        assertThat(cluster.query(1, "CLUSTER", "ADD", cluster.address(0))).isEqualTo(Resp.OK);
        assertThat(awaitBalance(cluster, 1, _ -> true).ofNodes("copies"))
            .containsExactlyInAnyOrder("3", "3", "2");
        assertThat(cluster.query(2, "CLUSTER", "DRAIN", cluster.address(1))).isEqualTo(Resp.OK);
        awaitBalance(cluster, 2, _ -> true);
      }
      assertThat(cluster.query(2, "CLUSTER", "REMOVE", cluster.address(1))).isEqualTo(Resp.OK);
      cluster.close();

      cluster.start(0);
      cluster.start(2);
      assertThat(awaitBalance(cluster, 2, _ -> true).ofNodes("leaders")).containsExactly("2", "2");
      assertIntact(cluster);
      counter.assertCountedOnce();
    }
  }

  @Test
  void aNodeThatHasLostItsFilesGetsNewCopies() throws IOException {
    try (var cluster = LocalCluster.start(directory, 3, 2)) {
      fill(cluster);
      List<String> ids = awaitBalance(cluster, 0, _ -> true).ofNodes("id");
      assertThat(copiesOnDisk(cluster, 2)).containsExactly("0-1", "1-1");

      cluster.stop(2);
      Directories.deleteTree(cluster.directory(2));
      cluster.start(2);
      awaitBalance(cluster, 0, status -> !status.ofNodes("id").equals(ids));
      assertThat(copiesOnDisk(cluster, 2)).hasSize(2).doesNotContain("0-1", "1-1");

      cluster.stop(0);
      assertIntact(cluster);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "santoku.cluster.long", matches = "true")
  void aDeadNodeIsReplacedAndMayComeBack() throws IOException {
    try (var cluster = LocalCluster.start(directory, 3, SHARDS, "cluster-replace-after 1")) {
      fill(cluster);
      IntStream.range(3, 6).forEach(node -> cluster.start(node));
      ClusterStatus grown = awaitBalance(cluster, 0, status -> status.ofNodes("node").size() == 6);
      assertThat(grown.ofNodes("copies")).containsOnly("2");
      assertThat(grown.ofNodes("placement-voter")).filteredOn("yes"::equals).hasSize(5);

      // Two that had a shard in common would take its majority with them.
      int second = nodeWithNoShardOf(cluster, 0);
      int survivor = second == 1 ? 2 : 1;
      cluster.stop(0);
      cluster.stop(second);
      ClusterStatus mended =
          awaitBalance(
              cluster,
              survivor,
              status -> Collections.frequency(status.ofNodes("state"), "dead") == 2);
      assertThat(mended.ofNodes("copies")).containsExactlyInAnyOrder("3", "3", "3", "3", "0", "0");
      assertThat(mended.ofNodes("placement-voter")).filteredOn("yes"::equals).hasSize(3);

      assertThat(cluster.query(survivor, "CLUSTER", "REMOVE", cluster.address(second)))
          .isEqualTo(Resp.OK);
      cluster.start(0);
      ClusterStatus back =
          awaitBalance(cluster, 0, status -> !status.ofNodes("state").contains("dead"));
      assertThat(back.ofNodes("copies")).containsExactlyInAnyOrder("3", "3", "2", "2", "2");

      String lost = copiesOnDisk(cluster, survivor).getFirst();
      cluster.stop(survivor);
      Directories.deleteTree(shardsOf(cluster, survivor).resolve(lost));
      cluster.start(survivor);
      assertThat(cluster.query(0, "CLUSTER", "SET-COPIES", 5)).isEqualTo(Resp.OK);
      assertThat(awaitBalance(cluster, 0, _ -> true).ofNodes("copies")).containsOnly("4");
      assertThat(copiesOnDisk(cluster, survivor)).hasSize(SHARDS).doesNotContain(lost);

      assertThat(cluster.query(0, "CLUSTER", "SET-COPIES", 1)).isEqualTo(Resp.OK);
      assertThat(awaitBalance(cluster, 0, _ -> true).ofNodes("copies"))
          .containsExactlyInAnyOrder("1", "1", "1", "1", "0");
      assertIntact(cluster);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "santoku.cluster.long", matches = "true")
  void aDamagedCopyIsMadeAnewElsewhere() throws IOException {
    try (var cluster = LocalCluster.start(directory, 4, SHARDS)) {
      fill(cluster);
      awaitBalance(cluster, 0, _ -> true);
      String damaged = copiesOnDisk(cluster, 3).getFirst();
      cluster.stop(3);
      try (Stream<Path> segments =
          Files.list(shardsOf(cluster, 3).resolve(damaged).resolve("log"))) {
        for (Path segment : segments.toList()) {
          Files.writeString(segment, "rubbish".repeat(1000), StandardOpenOption.WRITE);
        }
      }
      cluster.start(3);
      awaitBalance(cluster, 0, _ -> !Files.exists(shardsOf(cluster, 3).resolve(damaged)));
      assertThat(
              awaitBalance(cluster, 0, _ -> true).ofNodes("copies").stream()
                  .mapToInt(Integer::parseInt)
                  .sum())
          .isEqualTo(3 * SHARDS);
      assertIntact(cluster);

      // With no majority left, clients are not sent to nodes that are gone.
      IntStream.range(1, 4).forEach(cluster::stop);
      int shard = Integer.parseInt(copiesOnDisk(cluster, 0).getFirst().split("-", 2)[0]);
      Eventually.eventually(() ->
          assertThat(cluster.query(0, "GET", cluster.keyIn(shard)).text())
              .startsWith("CLUSTERDOWN"));
    }
  }

  @Test
  void aDirectoryKeepsToItsKindOfServer() {
    try (var cluster = LocalCluster.start(directory, 1, 1)) {
      cluster.stop(0);
      assertThatThrownBy(() -> cluster.start(0, "cluster-enabled no", "router-port 0"))
          .hasStackTraceContaining("belongs to a cluster");
      assertThatThrownBy(() -> cluster.start(0, "raft-ack leader"))
          .hasStackTraceContaining("cannot be used with cluster-enabled");

      cluster.start(1, "cluster-enabled no", "router-port 0", "raft-port 0");
      assertThat(cluster.query(1, "SET", "k", "v")).isEqualTo(Resp.OK);
      cluster.stop(1);
      assertThatThrownBy(() -> cluster.start(1)).hasStackTraceContaining("a single server's data");

      cluster.start(1, "cluster-enabled no", "router-port 0");
      cluster.stop(1);
      assertThatThrownBy(() -> cluster.start(1))
          .hasStackTraceContaining("belongs to a replica set");
    }
  }

  private static void fill(LocalCluster cluster) {
    for (int n = 0; n < KEYS; n++) {
      assertThat(cluster.queryOwner("key" + n, "SET", "key" + n, n)).isEqualTo(Resp.OK);
    }
  }

  private static void assertIntact(LocalCluster cluster) {
    IntStream.range(0, KEYS)
        .forEach(n ->
            Eventually.eventually(() ->
                assertThat(cluster.queryOwner("key" + n, "GET", "key" + n).text())
                    .isEqualTo("" + n)));
  }

  private static Path shardsOf(LocalCluster cluster, int node) {
    return cluster.directory(node).resolve("raft").resolve("shards");
  }

  private static int nodeWithNoShardOf(LocalCluster cluster, int node) throws IOException {
    for (int other : cluster.nodes()) {
      if (Collections.disjoint(shardsOnDisk(cluster, node), shardsOnDisk(cluster, other))) {
        return other;
      }
    }
    throw new AssertionError("every node shares a shard with node " + node);
  }

  private static List<String> shardsOnDisk(LocalCluster cluster, int node) throws IOException {
    return copiesOnDisk(cluster, node).stream().map(copy -> copy.split("-", 2)[0]).toList();
  }

  private static List<String> copiesOnDisk(LocalCluster cluster, int node) throws IOException {
    try (Stream<Path> paths = Files.list(shardsOf(cluster, node))) {
      return paths
          .map(path -> path.getFileName().toString())
          .filter(name -> name.matches("\\d+-\\d+"))
          .sorted()
          .toList();
    }
  }

  /// Counts in every shard, as a cluster's client would. Any error but `MOVED` fails it, and so
  /// does a connection that is closed.
  private static final class Counter implements AutoCloseable {
    private static final int MAX_REDIRECTS = 5;

    private final LocalCluster cluster;
    private final Map<Integer, RespClient> clients = new HashMap<>();
    private final FutureTask<Long> rounds = new FutureTask<>(this::count);
    private volatile boolean isDone;

    Counter(LocalCluster cluster) {
      this.cluster = cluster;
      Thread.ofPlatform().start(rounds);
    }

    void assertCountedOnce() throws ExecutionException, InterruptedException {
      for (int shard = 0; shard < SHARDS; shard++) {
        String key = cluster.keyIn(shard);
        assertThat(cluster.queryOwner(key, "GET", key).text()).isEqualTo("" + rounds.get());
      }
    }

    @Override
    public void close() throws ExecutionException {
      isDone = true;
      try {
        assertThat(rounds.get()).isPositive();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }

    private long count() {
      var ports = new int[SHARDS];
      Arrays.fill(ports, cluster.port(0));
      try {
        long round = 0;
        while (!isDone) {
          round++;
          for (int shard = 0; shard < SHARDS; shard++) {
            assertThat(increment(shard, ports)).isEqualTo(Resp.integer(round));
          }
        }
        return round;
      } finally {
        clients.values().forEach(RespClient::close);
      }
    }

    private Resp increment(int shard, int[] ports) {
      for (int redirects = 0; ; redirects++) {
        Resp reply =
            clients
                .computeIfAbsent(ports[shard], RespClient::connect)
                .query("INCR", cluster.keyIn(shard));
        if (!reply.isError() || !reply.text().startsWith("MOVED") || redirects == MAX_REDIRECTS) {
          return reply;
        }
        ports[shard] = Integer.parseInt(reply.text().substring(reply.text().lastIndexOf(':') + 1));
      }
    }
  }
}
