package io.santoku.wire.cluster;

import static io.santoku.wire.Eventually.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.shard.Slots;
import io.santoku.server.tool.Tool;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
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
public final class LocalCluster implements AutoCloseable {
  private final Path home;
  private final int founders;
  private final int shardCount;
  private final IntFunction<List<String>> settings;
  private final Map<Integer, Integer> raftPorts = new ConcurrentHashMap<>();
  private final Map<Integer, Integer> routerPorts = new ConcurrentHashMap<>();
  private final Map<Integer, ServerUnderTest> running = new ConcurrentSkipListMap<>();

  private LocalCluster(
      Path home, int founders, int shardCount, IntFunction<List<String>> settings) {
    this.home = home;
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
    var all = new ArrayList<String>();
    all.add("dir " + directory(node));
    all.add("appendonly yes");
    all.add("event-loops 1");
    all.add("raft-port " + raftPort(node));
    all.add("raft-secret shared");
    // A loaded machine must not cause an election that a test does not expect.
    all.add("raft-election-timeout 1000");
    all.add(
        "raft-peers " + IntStream.range(0, founders).mapToObj(this::address).collect(joining(",")));
    all.add("cluster-enabled yes");
    all.add("cluster-shards " + shardCount);
    all.add("router-port " + routerPort(node));
    all.addAll(settings.apply(node));
    all.addAll(List.of(own));
    running.put(node, ServerUnderTest.startWithAllProtocols(all));
  }

  public void stop(int node) {
    Objects.requireNonNull(running.remove(node)).close();
  }

  /// Those that run.
  public List<Integer> nodes() {
    return List.copyOf(running.keySet());
  }

  /// For its other ports, and clients of them.
  public ServerUnderTest server(int node) {
    return Objects.requireNonNull(running.get(node));
  }

  /// The name by which other nodes, and commands that steer the cluster, know it.
  public String address(int node) {
    return "127.0.0.1:" + raftPort(node);
  }

  public int port(int node) {
    return server(node).port();
  }

  public int routerPort(int node) {
    return routerPorts.computeIfAbsent(node, _ -> ServerUnderTest.freePort());
  }

  public Path directory(int node) {
    try {
      return Files.createDirectories(home.resolve("node" + node));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// To the Redis port. It is closed with the node.
  public RespClient connect(int node) {
    return server(node).connect();
  }

  /// On a new connection to the Redis port. One that the node closes gives an error.
  public Resp query(int node, Object... command) {
    try (var client = RespClient.connect(port(node))) {
      return client.query(command);
    } catch (UncheckedIOException e) {
      return Resp.error("CLOSED " + e.getMessage());
    }
  }

  /// Runs a command on the node that serves `key`.
  public Resp queryOwner(String key, Object... command) {
    return query(leaderOf(shardOf(key)), command);
  }

  public int shardCount() {
    return shardCount;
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
    var found = new ArrayList<Integer>();
    eventually(() -> {
      found.clear();
      nodes().stream().filter(node -> serves(node, shard)).forEach(found::add);
      assertThat(found).as("the leaders of shard %d", shard).hasSize(1);
    });
    return found.getFirst();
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
      eventually(() -> assertThat(status(node)).containsEntry("balanced", Resp.bulk("yes")));
    }
    awaitServing();
  }

  /// What the first node that runs says of each in `CLUSTER STATUS`.
  public List<Map<String, Resp>> statusOfNodes() {
    Resp listed = Objects.requireNonNull(status(nodes().getFirst()).get("nodes"));
    return listed.elements().stream().map(LocalCluster::fieldsOf).toList();
  }

  /// Runs `santoku cluster` on the first node that runs. Returns its exit status, a space, and all
  /// that it printed.
  public String steer(String... words) {
    var all = new ArrayList<>(List.of(words));
    all.addAll(List.of("--port", Integer.toString(port(nodes().getFirst()))));
    var output = new ByteArrayOutputStream();
    var printer = new PrintStream(output, true, UTF_8);
    int status =
        Objects.requireNonNull(Tool.named("cluster"))
            .run(all, new Tool.Console(printer, printer, Map.of()));
    return status + " " + output.toString(UTF_8);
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

  private Map<String, Resp> status(int node) {
    return fieldsOf(query(node, "CLUSTER", "STATUS"));
  }

  private static Map<String, Resp> fieldsOf(Resp map) {
    var fields = new HashMap<String, Resp>();
    for (int i = 0; i < map.elements().size(); i += 2) {
      fields.put(map.get(i).text(), map.get(i + 1));
    }
    return fields;
  }

  private int raftPort(int node) {
    return raftPorts.computeIfAbsent(node, _ -> ServerUnderTest.freePort());
  }
}
