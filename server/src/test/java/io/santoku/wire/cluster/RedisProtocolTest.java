package io.santoku.wire.cluster;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.shard.Shard;
import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/// What Redis's cluster clients see of three nodes.
class RedisProtocolTest {
  private static final int SHARDS = 4;
  private static LocalCluster cluster;

  @BeforeAll
  static void start(@TempDir Path directory) {
    cluster = LocalCluster.start(directory, 3, SHARDS, "notify-keyspace-events El");
    cluster.awaitBalance();
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @ParameterizedTest
  @EnumSource(names = {"JEDIS", "LETTUCE"})
  void aClientLibraryFindsEveryShard(RealClient kind) throws Exception {
    List<String> keys = IntStream.range(0, 40).mapToObj(n -> kind + ":" + n).toList();
    try (RealClient.Writer writer = kind.connect(cluster.port(0))) {
      writer.write(keys);
    }
    assertThat(keys.stream().map(cluster::shardOf).distinct()).hasSize(SHARDS);
    keys.forEach(key -> assertThat(cluster.queryOwner(key, "GET", key)).isEqualTo(Resp.bulk(key)));
  }

  @Test
  void everyNodeNamesTheLeaderOfEverySlot() {
    for (int node : cluster.nodes()) {
      eventually(() -> {
        List<Resp> ranges = cluster.query(node, "CLUSTER", "SLOTS").elements();
        for (int number = 0; number < SHARDS; number++) {
          var shard = new Shard(number, SHARDS);
          assertThat(ranges)
              .filteredOn(range ->
                  range.get(0).asLong() <= shard.firstSlot()
                      && range.get(1).asLong() >= shard.lastSlot())
              .map(range -> range.get(2).get(1).asLong())
              .containsExactly((long) cluster.port(cluster.leaderOf(number)));
        }
      });
      String id = cluster.query(node, "CLUSTER", "MYID").text();
      assertThat(cluster.query(node, "CLUSTER", "NODES").text().lines())
          .hasSize(3)
          .allMatch(line ->
              line.matches(
                  "\\p{XDigit}{40} 127.0.0.1:\\d+@\\d+ (myself,)?master - 0 0 \\d+ connected( \\d+-\\d+)+"))
          .filteredOn(line -> line.contains("myself"))
          .singleElement()
          .asString()
          .startsWith(id + " 127.0.0.1:" + cluster.port(node) + "@");
      assertThat(cluster.query(node, "CLUSTER", "INFO").text())
          .contains("cluster_state:ok", "cluster_known_nodes:3", "cluster_size:3");
      assertThat(Info.of(cluster.connect(node)).fields())
          .containsEntry("role", "master")
          .containsEntry("redis_mode", "cluster")
          .containsEntry("cluster_enabled", "1");
    }
  }

  @Test
  void aSlotsKeysAreFoundByItsLeader() {
    int leader = cluster.leaderOf(cluster.shardOf("tag"));
    cluster.query(leader, "MSET", "{tag}1", 1, "{tag}2", 2, "{tag}3", 3);
    long slot = cluster.query(0, "CLUSTER", "KEYSLOT", "tag").asLong();

    assertThat(cluster.query(leader, "CLUSTER", "COUNTKEYSINSLOT", slot).asLong()).isEqualTo(3);
    assertThat(cluster.query(leader, "CLUSTER", "GETKEYSINSLOT", slot, 2).texts())
        .hasSize(2)
        .isSubsetOf("{tag}1", "{tag}2", "{tag}3");
    assertThat(cluster.query((leader + 1) % 3, "CLUSTER", "COUNTKEYSINSLOT", slot))
        .isEqualTo(moved(slot, leader));
  }

  @ParameterizedTest
  @CsvSource({
    "CLUSTER SETSLOT 1 STABLE, rebalancing is automatic",
    "CLUSTER FORGET x, CLUSTER DRAIN",
    "CLUSTER DRAIN 127.0.0.1:1, has no node",
    "RAFT REMOVE 127.0.0.1:1, CLUSTER ADD",
    "FAILOVER, not allowed in cluster mode",
    "REPLICAOF NO ONE, not allowed in cluster mode",
    "PSYNC ? -1, not allowed in cluster mode",
    "SELECT 1, not allowed in cluster mode",
    "SWAPDB 0 0, not allowed in cluster mode"
  })
  void aRefusalSaysWhy(String command, String reason) {
    assertThat(cluster.query(0, (Object[]) command.split(" ", -1)).toString())
        .startsWith("-ERR")
        .contains(reason);
  }

  @Test
  void waitCountsTheFollowersOfAMajority() {
    RespClient client = cluster.connect(cluster.leaderOf(cluster.shardOf("w")));
    assertThat(
            client.pipeline(
                List.of(
                    List.of("SET", "w", 1), List.of("WAIT", 2, 0), List.of("WAITAOF", 1, 1, 0))))
        .containsExactly(
            Resp.OK, Resp.integer(1), Resp.array(List.of(Resp.integer(1), Resp.integer(1))));
  }

  @Test
  void aMessageReachesEveryNode() {
    List<RespClient> listeners = listenEverywhere("news");
    cluster.query(1, "PUBLISH", "news", "hello");
    listeners.forEach(
        each -> assertThat(each.read().texts()).containsExactly("message", "news", "hello"));
  }

  @Test
  void aShardChannelBelongsToItsLeader() {
    int leader = cluster.leaderOf(cluster.shardOf("room"));
    Resp moved = moved(cluster.query(0, "CLUSTER", "KEYSLOT", "room").asLong(), leader);
    assertThat(cluster.query((leader + 1) % 3, "SSUBSCRIBE", "room")).isEqualTo(moved);
    assertThat(cluster.query((leader + 1) % 3, "SPUBLISH", "room", "x")).isEqualTo(moved);

    RespClient listener = cluster.connect(leader);
    listener.query("SSUBSCRIBE", "room");
    assertThat(cluster.query(leader, "SPUBLISH", "room", "hello").asLong()).isOne();
    assertThat(listener.read().texts()).containsExactly("smessage", "room", "hello");
    assertThat(listener.query("SUNSUBSCRIBE", "room").texts())
        .containsExactly("sunsubscribe", "room", "0");
  }

  @Test
  void aKeyspaceEventComesOnlyFromTheLeader() {
    String channel = "__keyevent@0__:rpush";
    List<RespClient> listeners = listenEverywhere(channel);
    cluster.queryOwner("list", "RPUSH", "list", "x");
    var heardBy = new ArrayList<Integer>();
    for (int node : cluster.nodes()) {
      RespClient reader = cluster.connect(node);
      reader.query("READONLY");
      eventually(() -> assertThat(reader.query("LLEN", "list")).isEqualTo(Resp.integer(1)));
      if (listeners.get(node).query("PING").get(0).text().equals("message")) {
        heardBy.add(node);
      }
    }
    assertThat(heardBy).containsExactly(cluster.leaderOf(cluster.shardOf("list")));
  }

  @Test
  void theToolShowsTheNodesAndPassesRefusalsOn() {
    assertThat(cluster.steer("status", "--wait"))
        .startsWith("0 ")
        .contains(
            "Shards: 4. Copies of each: 3.",
            cluster.address(0),
            cluster.address(2),
            "Now: balanced.");
    assertThat(cluster.steer("remove", cluster.address(1)))
        .startsWith("1 santoku cluster: The server refused");
    assertThat(cluster.steer("drain")).startsWith("2 santoku cluster: NODE is missing");
    assertThat(cluster.steer("status", "--timeout", "1")).startsWith("2 ").contains("--wait");
  }

  private static List<RespClient> listenEverywhere(String channel) {
    List<RespClient> listeners = cluster.nodes().stream().map(cluster::connect).toList();
    listeners.forEach(listener -> listener.query("SUBSCRIBE", channel));
    return listeners;
  }

  private static Resp moved(long slot, int node) {
    return Resp.error("MOVED " + slot + " 127.0.0.1:" + cluster.port(node));
  }
}
