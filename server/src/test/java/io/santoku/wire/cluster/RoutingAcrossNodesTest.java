package io.santoku.wire.cluster;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/// Both Redis ports, where the shards and the home are led by different nodes.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RoutingAcrossNodesTest {
  private static final List<String> KEYS =
      IntStream.range(0, 300).mapToObj(i -> "key" + i).toList();

  private static LocalCluster cluster;

  @BeforeAll
  static void start(@TempDir Path directory) {
    cluster = LocalCluster.start(directory, 3, 3);
    try (var client = RespClient.connect(cluster.routerPort(0))) {
      assertThat(client.pipeline(KEYS.stream().map(key -> List.of("SET", key, key)).toList()))
          .containsOnly(Resp.OK);
    }
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void everyRouterHasAllTheKeys() {
    for (int node : cluster.nodes()) {
      try (var client = RespClient.connect(cluster.routerPort(node))) {
        assertThat(client.query("MGET", "key1", "key2", "key3", "key4").texts())
            .isEqualTo(KEYS.subList(1, 5));
        assertThat(client.query("DBSIZE").asLong()).isEqualTo(KEYS.size());
        assertThat(Info.of(client).fields().get("db0")).startsWith("keys=300,");
      }
    }
  }

  /// Leaders may still be spreading, and a shard that moves between two questions is miscounted.
  @Test
  void whatTheClusterPortsSayAddsUp() {
    eventually(() -> {
      long size = 0;
      var listed = new ArrayList<String>();
      var scanned = new ArrayList<String>();
      for (int node : cluster.nodes()) {
        try (var client = cluster.connect(node)) {
          size += client.query("DBSIZE").asLong();
          listed.addAll(client.query("KEYS", "*").texts());
          scanned.addAll(scanFrom("0", client));
        }
      }
      assertThat(size).isEqualTo(KEYS.size());
      assertThat(listed).containsExactlyInAnyOrderElementsOf(KEYS);
      assertThat(scanned).containsExactlyInAnyOrderElementsOf(KEYS);
    });
  }

  @Test
  void anyNodeTakesAChangeOfUsersAndHasItWhenItAnswers() {
    for (int node : cluster.nodes()) {
      for (int port : List.of(cluster.port(node), cluster.routerPort(node))) {
        try (var client = RespClient.connect(port)) {
          assertThat(client.query("ACL", "SETUSER", "app", "on", ">" + port, "+@all"))
              .isEqualTo(Resp.OK);
          assertThat(client.query("AUTH", "app", port)).isEqualTo(Resp.OK);
        }
      }
    }
    assertThat(
            cluster.nodes().stream()
                .map(node -> cluster.query(node, "ACL", "DELUSER", "app").asLong()))
        .containsExactly(1L, 0L, 0L);
  }

  @Test
  void everyNodeTakesTheSamePassword() {
    List<RespClient> clients = cluster.nodes().stream().map(cluster::connect).toList();
    clients.forEach(client -> client.call("PING"));
    try {
      for (int node : cluster.nodes()) {
        assertThat(clients.get(node).call("CONFIG", "SET", "requirepass", "x", "timeout", 0))
            .contains("by itself");
        assertThat(clients.get(node).query("CONFIG", "SET", "requirepass", "secret"))
            .isEqualTo(Resp.OK);
        try (var stranger = RespClient.connect(cluster.routerPort(node))) {
          assertThat(stranger.call("GET", "key1")).startsWith("-NOAUTH");
          assertThat(stranger.call("DBSIZE")).startsWith("-NOAUTH");
        }
      }
    } finally {
      clients.forEach(client -> client.call("CONFIG", "SET", "requirepass", ""));
    }
  }

  @Test
  @Order(Order.DEFAULT + 1)
  void aNewLeaderKeepsWaitsAndScansGoingAndFailsWatches() {
    int leaving = cluster.leaderOf(0);
    int port = cluster.routerPort((leaving + 1) % 3);
    String tag = "{" + cluster.keyIn(0) + "}";
    try (var scanner = RespClient.connect(port);
        var watcher = RespClient.connect(port);
        var waiter = RespClient.connect(port)) {
      Resp firstStep = scanner.query("SCAN", 0, "COUNT", 30);
      assertThat(watcher.query("WATCH", tag + "watched")).isEqualTo(Resp.OK);
      waiter.send("BLPOP", tag + "list", 600);
      eventually(() ->
          assertThat(cluster.query(leaving, "INFO", "clients").text())
              .contains("total_blocking_keys:1"));

      cluster.stop(leaving);

      assertThat(scanner.query("RPUSH", tag + "list", "x").asLong()).isEqualTo(1);
      assertThat(waiter.read())
          .isEqualTo(Resp.array(List.of(Resp.bulk(tag + "list"), Resp.bulk("x"))));
      assertThat(
              watcher
                  .pipeline(
                      List.of(List.of("MULTI"), List.of("INCR", tag + "watched"), List.of("EXEC")))
                  .getLast()
                  .isNull())
          .isTrue();
      var scanned = new HashSet<>(firstStep.get(1).texts());
      scanned.addAll(scanFrom(firstStep.get(0).text(), scanner));
      assertThat(scanned).containsExactlyInAnyOrderElementsOf(KEYS);
    }
  }

  private static List<String> scanFrom(String start, RespClient client) {
    var keys = new ArrayList<String>();
    String cursor = start;
    do {
      Resp step = client.query("SCAN", cursor, "COUNT", 50);
      keys.addAll(step.get(1).texts());
      cursor = step.get(0).text();
    } while (!cursor.equals("0"));
    return keys;
  }
}
