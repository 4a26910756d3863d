package io.santoku.wire;

import static io.santoku.wire.Eventually.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/// Servers in this JVM, numbered from zero. Each keeps its directory and Raft port over restarts.
public abstract class NumberedServers {
  private final Path home;
  private final Map<Integer, Integer> raftPorts = new ConcurrentHashMap<>();
  private final Map<Integer, ServerUnderTest> running = new ConcurrentSkipListMap<>();

  protected NumberedServers(Path home) {
    this.home = home;
  }

  /// Those that run.
  public List<Integer> nodes() {
    return List.copyOf(running.keySet());
  }

  /// For its other ports, and clients of them.
  public ServerUnderTest server(int node) {
    return Objects.requireNonNull(running.get(node));
  }

  public void stop(int node) {
    Objects.requireNonNull(running.remove(node)).close();
  }

  /// The name by which other nodes, and commands that steer them, know it.
  public String address(int node) {
    return "127.0.0.1:" + raftPort(node);
  }

  /// The setting that names these nodes as peers.
  public String peers(int... nodes) {
    return "raft-peers " + IntStream.of(nodes).mapToObj(this::address).collect(joining(","));
  }

  public int port(int node) {
    return server(node).port();
  }

  public Path directory(int node) {
    return Unchecked.get(() -> Files.createDirectories(home.resolve("node" + node)));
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

  protected void add(int node, ServerUnderTest started) {
    running.put(node, started);
  }

  /// Those of a server that is in no set, in a list that may be added to.
  protected List<String> singleSettings(int node) {
    return new ArrayList<>(List.of("dir " + directory(node), "appendonly yes", "event-loops 1"));
  }

  /// Likewise for a member, but for its peers.
  protected List<String> memberSettings(int node) {
    List<String> all = singleSettings(node);
    all.add("raft-port " + raftPort(node));
    all.add("raft-secret shared");
    // A loaded machine must not cause an election that a test does not expect.
    all.add("raft-election-timeout 1000");
    return all;
  }

  /// Waits until exactly one node passes the test, and returns it.
  protected int awaitOnlyOne(String description, Predicate<Integer> test) {
    var found = new ArrayList<Integer>();
    eventually(() -> {
      found.clear();
      nodes().stream().filter(test).forEach(found::add);
      assertThat(found).as(description).hasSize(1);
    });
    return found.getFirst();
  }

  private int raftPort(int node) {
    return raftPorts.computeIfAbsent(node, _ -> ServerUnderTest.freePort());
  }
}
