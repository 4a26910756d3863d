package io.santoku.wire.members;

import static io.santoku.wire.Eventually.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Servers in this JVM, numbered from zero. Each keeps its directory and Raft port over restarts.
public final class Nodes implements AutoCloseable {
  private final Path home;
  private final Map<Integer, Integer> raftPorts = new HashMap<>();
  private final Map<Integer, ServerUnderTest> running = new TreeMap<>();

  public Nodes(Path home) {
    this.home = home;
  }

  /// Starts nodes 0, 1 and 2, and returns the leader once all are members.
  int startThree() {
    IntStream.range(0, 3).forEach(node -> start(node, peers(0, 1, 2)));
    awaitMembers(0, 1, 2);
    return leader();
  }

  public void start(int node, String... settings) {
    var all = new ArrayList<String>();
    all.add("raft-port " + raftPort(node));
    all.add("raft-secret shared");
    // A loaded machine must not cause an election that a test does not expect.
    all.add("raft-election-timeout 1000");
    all.addAll(List.of(settings));
    startSingle(node, all.toArray(String[]::new));
  }

  void startSingle(int node, String... settings) {
    Stream<String> own = Stream.of("dir " + directory(node), "appendonly yes", "event-loops 1");
    running.put(
        node,
        ServerUnderTest.start(Stream.concat(own, Stream.of(settings)).toArray(String[]::new)));
  }

  public void stop(int node) {
    Objects.requireNonNull(running.remove(node)).close();
  }

  public String peers(int... nodes) {
    return "raft-peers " + IntStream.of(nodes).mapToObj(this::address).collect(joining(","));
  }

  public String address(int node) {
    return "127.0.0.1:" + raftPort(node);
  }

  /// For its other ports.
  public ServerUnderTest server(int node) {
    return Objects.requireNonNull(running.get(node));
  }

  int port(int node) {
    return server(node).port();
  }

  Path directory(int node) {
    try {
      return Files.createDirectories(home.resolve("node" + node));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  RespClient connect(int node) {
    return server(node).connect();
  }

  /// On a new connection. One that the node closes gives an error.
  public Resp query(int node, Object... command) {
    try (var client = RespClient.connect(port(node))) {
      return client.query(command);
    } catch (UncheckedIOException e) {
      return Resp.error("CLOSED " + e.getMessage());
    }
  }

  /// A field of `RAFT STATUS` about the node itself.
  String status(int node, String name) {
    return query(node, "RAFT", "STATUS").field(name).text();
  }

  /// The addresses of those that the leader lists, with a vote or without.
  public List<String> members(boolean areVoters) {
    return query(leader(), "RAFT", "STATUS").field("members").elements().stream()
        .filter(member -> member.field("voter").text().equals(areVoters ? "yes" : "no"))
        .map(member -> member.field("node").text())
        .toList();
  }

  public int leader() {
    var found = new ArrayList<Integer>();
    eventually(() -> {
      found.clear();
      running.keySet().stream()
          .filter(node -> status(node, "state").equals("leader"))
          .forEach(found::add);
      assertThat(found).hasSize(1);
    });
    return found.getFirst();
  }

  /// Until each serves, and the leader has heard from all of them and no other.
  public void awaitMembers(int... nodes) {
    eventually(() -> {
      List<Resp> members = query(leader(), "RAFT", "STATUS").field("members").elements();
      assertThat(members)
          .map(member -> member.field("node").text())
          .containsExactlyInAnyOrderElementsOf(
              IntStream.of(nodes).mapToObj(this::address).toList());
      assertThat(members)
          .map(member -> member.field("state").text())
          .isSubsetOf("leader", "follower");
    });
  }

  void awaitValue(int node, String key, String value) {
    eventually(() -> assertThat(query(node, "GET", key)).isEqualTo(Resp.bulk(value)));
  }

  /// The followers first, so that the leader has nobody to hand over to.
  @Override
  public void close() {
    List<Integer> order =
        running.keySet().stream()
            .sorted(Comparator.comparing(node -> query(node, "ROLE").toString().contains("master")))
            .toList();
    order.forEach(this::stop);
  }

  private int raftPort(int node) {
    return raftPorts.computeIfAbsent(node, _ -> ServerUnderTest.freePort());
  }
}
