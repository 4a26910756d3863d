package io.santoku.wire.cluster;

import static io.santoku.wire.Eventually.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.shard.Slots;
import io.santoku.wire.NumberedServers;
import io.santoku.wire.Resp;
import io.santoku.wire.ServerUnderTest;
import io.santoku.wire.ToolRun;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/// A cluster whose nodes run in this JVM, numbered from zero, with a port open for each protocol.
/// Each node keeps its directory, Raft port and router port over restarts.
///
/// ```java
/// try (var cluster = LocalCluster.start(directory, 3, 4)) {
///   cluster.queryOwner("k", "SET", "k", "v");
/// }
/// ```
public final class LocalCluster extends NumberedServers implements AutoCloseable {
  private final int founders;
  private final int shardCount;
  private final IntFunction<List<String>> settings;
  private final Map<Integer, Integer> routerPorts = new ConcurrentHashMap<>();

  private LocalCluster(
      Path home, int founders, int shardCount, IntFunction<List<String>> settings) {
    super(home);
    this.founders = founders;
    this.shardCount = shardCount;
    this.settings = settings;
  }

  /// Returns once every shard is served. Each setting is a name, a space and a value.
  public static LocalCluster start(Path home, int nodes, int shards, String... settings) {
    return start(home, nodes, shards, _ -> List.of(settings));
  }

  /// Likewise, with settings for each node.
  public static LocalCluster start(
      Path home, int nodes, int shards, IntFunction<List<String>> settings) {
    var cluster = new LocalCluster(home, nodes, shards, settings);
    try {
      IntStream.range(0, nodes).forEach(node -> cluster.start(node));
      cluster.awaitServing();
      return cluster;
    } catch (RuntimeException | AssertionError e) {
      cluster.close();
      throw e;
    }
  }

  /// Starts a node again, or a new one, which asks the founders to let it join. It does not wait.
  public void start(int node, String... own) {
    List<String> all = memberSettings(node);
    all.add(peers(IntStream.range(0, founders).toArray()));
    all.add("cluster-enabled yes");
    all.add("cluster-shards " + shardCount);
    all.add("router-port " + routerPort(node));
    all.addAll(settings.apply(node));
    all.addAll(List.of(own));
    add(node, ServerUnderTest.startWithAllProtocols(all));
  }

  public int routerPort(int node) {
    return routerPorts.computeIfAbsent(node, _ -> ServerUnderTest.freePort());
  }

  /// Runs a command on the node that serves `key`.
  public Resp queryOwner(String key, Object... command) {
    return query(leaderOf(shardOf(key)), command);
  }

  public int shardOf(String key) {
    return Shard.numberOf(Slots.of(key.getBytes(ISO_8859_1)), shardCount);
  }

  /// A key of that shard, the same each time. In braces it is a tag for others.
  public String keyIn(int shard) {
    return IntStream.iterate(0, n -> n + 1)
        .mapToObj(n -> "k" + n)
        .filter(key -> shardOf(key) == shard)
        .findFirst()
        .orElseThrow();
  }

  /// Waits until some node serves the shard.
  public int leaderOf(int shard) {
    return awaitOnlyOne("the leaders of shard " + shard, node -> serves(node, shard));
  }

  /// Until every shard has a leader, and every node sends clients to it.
  public void awaitServing() {
    for (int shard = 0; shard < shardCount; shard++) {
      int number = shard;
      eventually(() -> {
        int leader = leaderOf(number);
        for (int node : nodes()) {
          if (node != leader) {
            assertThat(query(node, "EXISTS", keyIn(number)).text()).endsWith(":" + port(leader));
          }
        }
      });
    }
  }

  /// Until nothing is left to move or hand over, and every node knows the leaders.
  public void awaitBalance() {
    for (int node : nodes()) {
      eventually(() -> assertThat(ClusterStatus.of(this, node).get("balanced")).isEqualTo("yes"));
    }
    awaitServing();
  }

  /// What the first node that runs says of each in `CLUSTER STATUS`.
  List<Resp> statusOfNodes() {
    return ClusterStatus.of(this, nodes().getFirst()).reply().field("nodes").elements();
  }

  /// Runs `santoku cluster` on the first node that runs, and gives [ToolRun#shown].
  public String steer(String... words) {
    return ToolRun.of("cluster", List.of(words), "--port", port(nodes().getFirst())).shown();
  }

  /// All at once, so that no node spends time on handing over to one that is about to stop.
  @Override
  public void close() {
    List<Thread> stopping =
        nodes().stream().map(node -> Thread.ofPlatform().start(() -> stop(node))).toList();
    try {
      for (Thread thread : stopping) {
        thread.join();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean serves(int node, int shard) {
    return !query(node, "EXISTS", keyIn(shard)).isError();
  }
}
