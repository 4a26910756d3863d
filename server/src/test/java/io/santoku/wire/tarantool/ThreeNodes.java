package io.santoku.wire.tarantool;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.Santoku;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A replica set in this JVM, with every door open, an application, and database 1 not durable.
final class ThreeNodes implements AutoCloseable {
  private static final int SIZE = 3;

  private final Path directory;
  private final List<Integer> raftPorts =
      Stream.generate(ServerUnderTest::freePort).limit(SIZE).toList();
  private final List<Santoku> nodes = new ArrayList<>();

  /// Returns once the application has started on each node.
  ThreeNodes(Path directory, String application) throws IOException {
    this.directory = directory;
    Files.writeString(directory.resolve("init.lua"), application);
    for (int i = 0; i < SIZE; i++) {
      Files.createDirectory(directory.resolve("node" + i));
      nodes.add(start(i));
    }
    nodes.forEach(ThreeNodes::awaitApplication);
  }

  List<Santoku> all() {
    return List.copyOf(nodes);
  }

  Santoku leader() {
    var leaders = new ArrayList<Santoku>();
    eventually(() -> {
      leaders.clear();
      nodes.stream().filter(ThreeNodes::leads).forEach(leaders::add);
      assertThat(leaders).hasSize(1);
    });
    return leaders.getFirst();
  }

  List<Santoku> followers() {
    Santoku leader = leader();
    return nodes.stream().filter(node -> !node.equals(leader)).toList();
  }

  void handOverTo(Santoku successor) {
    eventually(() -> {
      if (!leads(successor)) {
        try (var client = RespClient.connect(leader().port())) {
          client.call("FAILOVER", "TO", "127.0.0.1", successor.port());
        } catch (UncheckedIOException _) {
          // A leader closes its connections as it stands down.
        }
      }
      assertThat(leads(successor)).isTrue();
    });
  }

  /// It returns before the application has started.
  Santoku restart(Santoku node) {
    int index = nodes.indexOf(node);
    node.close();
    nodes.set(index, start(index));
    return nodes.get(index);
  }

  static void awaitApplication(Santoku node) {
    eventually(() -> assertThat(node.tarantoolPort()).isNotZero());
  }

  @Override
  public void close() {
    nodes.forEach(Santoku::close);
  }

  private Santoku start(int index) {
    return Santoku.builder()
        .memcachedPort(0)
        .tarantoolPort(0)
        .set("dir", directory.resolve("node" + index).toString())
        .set("app", directory.resolve("init.lua").toString())
        .set("bind", "127.0.0.1")
        .set("event-loops", "1")
        .set("db-durable", "1 no")
        .set("notify-keyspace-events", "EAn")
        .set("raft-port", raftPorts.get(index).toString())
        .set(
            "raft-peers",
            raftPorts.stream().map(port -> "127.0.0.1:" + port).collect(Collectors.joining(",")))
        .set("raft-secret", "only for this test")
        // So that a busy machine causes no election in the middle of a test.
        .set("raft-election-timeout", "2000")
        .start();
  }

  private static boolean leads(Santoku node) {
    try (var client = RespClient.connect(node.port())) {
      return client.call("ROLE").contains("master");
    } catch (UncheckedIOException _) {
      return false;
    }
  }
}
