package io.santoku.wire.cluster;

import static io.santoku.wire.Eventually.eventually;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Redis's own clients and tools work on while a cluster grows from three nodes to five and back.
@Tag("peers")
class GrowingUnderLoadTest {
  private static final int SHARDS = 8;
  private static final int KEYS_PER_TURN = 20;
  private static final int MAX_TURNS = 20_000;

  /// A run of `redis-benchmark` keeps its connections to a node that has been removed.
  private static final int TURNS_TO_FORGET_A_NODE = 2;

  private static final Duration PAUSE = Duration.ofMillis(50);

  /// It gives up when a slot moves to a node that led none at its start.
  private static final String BENCHMARK_LOST = "could not find node with ID";

  private final Queue<String> acknowledged = new ConcurrentLinkedQueue<>();
  private final List<Load> loads = new ArrayList<>();
  private volatile boolean isOver;

  private record Load(AtomicInteger turns, CompletableFuture<Void> end) {}

  @Test
  void noWriteFailsOrIsLost(@TempDir Path directory) {
    try (var cluster = LocalCluster.start(directory, 3, SHARDS)) {
      int port = cluster.port(0);
      cluster.awaitBalance();
      try (var jedis = RealClient.JEDIS.connect(port);
          var lettuce = RealClient.LETTUCE.connect(port);
          var cli = RealClient.REDIS_CLI.connect(port)) {
        repeat(turn -> write(jedis, "jedis:" + turn));
        repeat(turn -> write(lettuce, "lettuce:" + turn));
        repeat(turn -> write(cli, "cli:" + turn));
        repeat(_ ->
            assertThat(benchmark(port))
                .satisfiesAnyOf(
                    run -> assertThat(run.status()).as(run.output()).isZero(),
                    run -> assertThat(run.output()).contains(BENCHMARK_LOST)));
        // Nodes hear of a new leader one after the other, so for a moment they may disagree.
        repeat(_ -> eventually(() -> check(port)));
        try {
          growAndShrink(cluster);
        } finally {
          isOver = true;
          loads.forEach(load -> load.end.join());
        }
      }
      acknowledged.stream()
          .collect(groupingBy(cluster::shardOf))
          .forEach((shard, keys) ->
              assertThat(
                      cluster
                          .connect(cluster.leaderOf(shard))
                          .pipeline(keys.stream().map(key -> List.of("GET", key)).toList()))
                  .isEqualTo(keys.stream().map(Resp::bulk).toList()));
      System.out.println(acknowledged.size() + " writes were acknowledged, and all are there");
    }
  }

  private void growAndShrink(LocalCluster cluster) {
    checkAtRest(cluster, 3);
    List<RespClient> listeners =
        IntStream.range(0, SHARDS).mapToObj(shard -> listenTo(cluster, shard)).toList();
    cluster.start(3);
    cluster.start(4);
    eventually(() -> assertThat(cluster.statusOfNodes()).hasSize(5));
    steer(cluster, "status");
    checkAtRest(cluster, 5);
    for (int shard = 0; shard < SHARDS; shard++) {
      String channel = cluster.keyIn(shard);
      cluster.queryOwner(channel, "SPUBLISH", channel, "still here");
      assertThat(listeners.get(shard).read().texts())
          .containsExactly("smessage", channel, "still here");
      assertThat(listeners.get(shard).query("SUNSUBSCRIBE", channel).get(0).text())
          .isEqualTo("sunsubscribe");
    }
    // One that joined, and one of the founders.
    for (int node : List.of(4, 1)) {
      steer(cluster, "drain", cluster.address(node));
      steer(cluster, "remove", cluster.address(node));
      awaitTurns(TURNS_TO_FORGET_A_NODE);
      cluster.stop(node);
    }
    checkAtRest(cluster, 3);
  }

  private void checkAtRest(LocalCluster cluster, int nodes) {
    cluster.awaitBalance();
    assertThat(cluster.statusOfNodes())
        .hasSize(nodes)
        .allSatisfy(node -> {
          assertThat((int) node.field("copies").asLong())
              .isBetween(3 * SHARDS / nodes, Math.ceilDiv(3 * SHARDS, nodes));
          assertThat((int) node.field("leaders").asLong())
              .isBetween(SHARDS / nodes, Math.ceilDiv(SHARDS, nodes));
        });
    eventually(() -> check(cluster.port(0)));
    RedisProgram run = benchmark(cluster.port(0));
    assertThat(run.status()).as(run.output()).isZero();
    assertThat(run.output()).contains("Cluster has " + nodes + " master nodes", "SET: ", "GET: ");
    awaitTurns(1);
  }

  private void awaitTurns(int count) {
    for (Load load : loads) {
      int goal = load.turns.get() + count;
      eventually(() -> assertThat(load.end.isDone() || load.turns.get() >= goal).isTrue());
      assertThat(load.end).isNotDone();
    }
  }

  private void repeat(IntConsumer turn) {
    var turns = new AtomicInteger();
    Runnable loop =
        () -> {
          for (; !isOver && turns.get() < MAX_TURNS; turns.incrementAndGet()) {
            turn.accept(turns.get());
            LockSupport.parkNanos(PAUSE.toNanos());
          }
        };
    loads.add(new Load(turns, CompletableFuture.runAsync(loop, Thread.ofPlatform()::start)));
  }

  private void write(RealClient.Writer writer, String prefix) {
    List<String> keys = IntStream.range(0, KEYS_PER_TURN).mapToObj(n -> prefix + ":" + n).toList();
    writer.write(keys);
    acknowledged.addAll(keys);
  }

  private static RespClient listenTo(LocalCluster cluster, int shard) {
    RespClient listener = cluster.connect(cluster.leaderOf(shard));
    assertThat(listener.query("SSUBSCRIBE", cluster.keyIn(shard)).isError()).isFalse();
    return listener;
  }

  private static void steer(LocalCluster cluster, String... words) {
    var all = new ArrayList<>(List.of(words));
    all.addAll(List.of("--wait", "--timeout", "120"));
    String result = cluster.steer(all.toArray(String[]::new));
    System.out.println(result);
    assertThat(result).startsWith("0 ");
  }

  private static void check(int port) {
    RedisProgram run = RedisProgram.run("", "redis-cli", "--cluster", "check", "127.0.0.1:" + port);
    assertThat(run.status()).as(run.output()).isZero();
    assertThat(run.output()).contains("All nodes agree", "All 16384 slots covered");
  }

  private static RedisProgram benchmark(int port) {
    return RedisProgram.run(
        "",
        "redis-benchmark",
        "--cluster",
        "-p",
        port,
        "-t",
        "set,get",
        "-c",
        6,
        "-n",
        600,
        "-r",
        1000,
        "-q");
  }
}
