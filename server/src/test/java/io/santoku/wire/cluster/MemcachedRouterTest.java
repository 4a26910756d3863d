package io.santoku.wire.cluster;

import static io.santoku.wire.Eventually.eventually;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.MemcachedSocket;
import io.santoku.wire.MemcachedSocket.Packet;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import net.spy.memcached.CASResponse;
import net.spy.memcached.ConnectionFactoryBuilder;
import net.spy.memcached.ConnectionFactoryBuilder.Protocol;
import net.spy.memcached.MemcachedClient;
import net.spy.memcached.compat.log.SLF4JLogger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MemcachedRouterTest {
  private static final int SHARDS = 4;
  private static final int SASL_AUTH = 0x21;
  private static final int GET = 0x00;
  private static final int NOT_ALLOWED = 0x20;

  private static LocalCluster cluster;

  /// Connected to a node that does not lead shard 0.
  private MemcachedSocket client;

  private int near;

  @BeforeAll
  static void start(@TempDir Path directory) {
    System.setProperty("net.spy.log.LoggerImpl", SLF4JLogger.class.getName());
    cluster = LocalCluster.start(directory, 3, SHARDS);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @BeforeEach
  void connect() {
    near = (cluster.leaderOf(0) + 1) % 3;
    client = cluster.server(near).connectMemcached();
    assertThat(client.call("flush_all")).isEqualTo("OK");
  }

  @ParameterizedTest
  @EnumSource
  void aPlainClientNeedsOnlyOneNode(Protocol protocol) throws Exception {
    var address =
        new InetSocketAddress(
            InetAddress.getLoopbackAddress(), cluster.server(near).memcachedPort());
    var options = new ConnectionFactoryBuilder().setProtocol(protocol).setOpTimeout(30_000);
    var spy = new MemcachedClient(options.build(), List.of(address));
    try {
      Map<String, Object> items =
          IntStream.range(0, 300).boxed().collect(toMap(n -> "key" + n, n -> "value" + n));
      var stored = items.keySet().stream().map(key -> spy.set(key, 0, items.get(key))).toList();
      assertThat(spy.getBulk(items.keySet())).isEqualTo(items);
      for (var outcome : stored) {
        assertThat(outcome.get()).isTrue();
      }

      long token = spy.gets("key1").getCas();
      assertThat(spy.cas("key1", token, "new")).isEqualTo(CASResponse.OK);
      assertThat(spy.cas("key1", token, "newer")).isEqualTo(CASResponse.EXISTS);
      assertThat(cluster.queryOwner("key1", "GET", "key1").text()).isEqualTo("new");

      assertThat(spy.flush().get()).isTrue();
      assertThat(spy.getBulk(items.keySet())).isEmpty();
    } finally {
      spy.shutdown();
    }
  }

  @Test
  void aValueThatIsTooLargeTakesTheOldOneWithIt() {
    String key = cluster.keyIn(0);
    String large = "x".repeat(1_000_000);
    assertThat(client.converse("set " + key + " 0 0 1000000", large, "get " + key))
        .containsExactly("STORED", "VALUE " + key + " 0 1000000", large, "END");
    assertThat(client.converse("set " + key + " 0 0 2000000", large + large, "get " + key))
        .containsExactly("SERVER_ERROR object too large for cache", "END");
  }

  @Test
  void quietWritesAreDoneByTheTimeThatTheirClientIsDisconnected() {
    for (int shard = 0; shard < SHARDS; shard++) {
      client.send("set " + cluster.keyIn(shard) + " 0 0 1 noreply\r\nv\r\n");
    }
    client.send("quit\r\n");
    assertThat(client.isClosedNext()).isTrue();

    String keys = IntStream.range(0, SHARDS).mapToObj(cluster::keyIn).collect(joining(" "));
    assertThat(cluster.server(near).connectMemcached().converse("get " + keys))
        .filteredOn("v"::equals)
        .hasSize(SHARDS);
  }

  @Test
  void theNodesStatisticsAddUp() {
    IntStream.range(0, 20).forEach(n -> client.call("set key" + n + " 0 0 1", "v"));
    assertThat(client.stats("stats")).containsEntry("cluster_scope", "shards_led_by_this_node");
    List<MemcachedSocket> nodes =
        cluster.nodes().stream().map(node -> cluster.server(node).connectMemcached()).toList();
    eventually(() ->
        assertThat(
                nodes.stream()
                    .mapToInt(node -> Integer.parseInt(node.stats("stats").get("curr_items")))
                    .sum())
            .isEqualTo(20));
  }

  @Test
  void whatAClusterCannotDoIsRefusedByName() {
    assertThat(client.converse("flush_all 10", "stats cachedump 1 0"))
        .containsExactly(
            "CLIENT_ERROR flush_all with a delay is not supported in a cluster",
            "CLIENT_ERROR stats cachedump is not supported in a cluster");
  }

  @Test
  void aUsersPermissionsHoldOnTheShardsLeader() {
    String allowed = "{" + cluster.keyIn(0) + "}allowed";
    eventually(() ->
        assertThat(
                cluster
                    .query(near, "ACL", "SETUSER", "ann", "on", ">pw", "+get", "~*allowed")
                    .text())
            .isEqualTo("OK"));
    for (int node : cluster.nodes()) {
      eventually(() -> assertThat(cluster.query(node, "AUTH", "ann", "pw").isError()).isFalse());
    }
    MemcachedSocket ann = cluster.server(near).connectMemcached();
    Packet forbidden = Packet.of(GET, "", cluster.keyIn(0), "");
    assertThat(ann.call(forbidden).value()).isEqualTo("Not found");
    assertThat(ann.call(Packet.of(SASL_AUTH, "", "PLAIN", "\0ann\0pw")).status()).isZero();
    assertThat(ann.call(forbidden).status()).isEqualTo(NOT_ALLOWED);
    assertThat(ann.call(Packet.of(GET, "", allowed, "")).value()).isEqualTo("Not found");
    assertThat(cluster.nodes())
        .filteredOn(node -> cluster.query(node, "CLIENT", "LIST").text().contains("user=ann"))
        .containsExactly(near);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aHandoverIsInvisibleButForOldTokens() {
    String key = cluster.keyIn(0);
    String counter = "{" + key + "}count";
    client.converse("set " + key + " 0 0 1", "a", "set " + counter + " 0 0 1", "0");
    String token = client.converse("gets " + key).getFirst().split(" ", -1)[4];
    int leader = cluster.leaderOf(0);
    MemcachedSocket counting = cluster.server((leader + 1) % 3).connectMemcached();

    var stopping = CompletableFuture.runAsync(() -> cluster.stop(leader));
    var counts = new ArrayList<String>();
    do {
      counts.addAll(counting.converse("incr " + counter + " 1", "incr " + counter + " 1"));
    } while (!stopping.isDone());

    assertThat(counts)
        .isEqualTo(IntStream.rangeClosed(1, counts.size()).mapToObj(Integer::toString).toList());
    assertThat(counting.converse("set " + key + " 0 0 1", "b", "gets " + key)).hasSize(4);
    assertThat(counting.call("cas " + key + " 0 0 1 " + token, "c")).isEqualTo("EXISTS");
  }
}
