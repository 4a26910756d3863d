package io.santoku.wire.cluster;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// What a client of one node sees of that node's several stores.
class NodeOfShardsTest {
  private static final int SHARDS = 4;
  private static final String LIBRARY =
      "#!lua name=lib\nredis.register_function('answer', function() return %d end)";

  @TempDir static Path directory;
  private static LocalCluster cluster;

  @BeforeAll
  static void start() {
    cluster = LocalCluster.start(directory, 2, SHARDS);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Test
  void aPipelineOverManyShardsIsAnsweredInOrder() {
    int node = cluster.leaderOf(0);
    List<String> keys = IntStream.range(0, 2000).mapToObj(n -> "counter" + n % 100).toList();

    List<Resp> replies =
        cluster.connect(node).pipeline(keys.stream().map(key -> List.of("INCR", key)).toList());

    int[] leaders = IntStream.range(0, SHARDS).map(cluster::leaderOf).toArray();
    for (int i = 0; i < keys.size(); i++) {
      if (leaders[cluster.shardOf(keys.get(i))] == node) {
        assertThat(replies.get(i)).isEqualTo(Resp.integer(i / 100 + 1));
      } else {
        assertThat(replies.get(i).text())
            .startsWith("MOVED ")
            .endsWith(":" + cluster.port(1 - node));
      }
    }
  }

  @Test
  void aTransactionKeepsToTheSlotOfWhatItWatches() {
    String tag = "{" + cluster.keyIn(1) + "}";
    RespClient client = cluster.connect(cluster.leaderOf(1));
    client.query("WATCH", tag + "watched");
    cluster.queryOwner(tag, "SET", tag + "watched", "changed");
    client.query("MULTI");
    client.query("SET", tag + "other", "v");

    assertThat(client.query("EXEC").isNull()).isTrue();
    assertThat(client.query("WATCH", tag + "watched")).isEqualTo(Resp.OK);
    assertThat(client.query("WATCH", cluster.keyIn(2)).text()).startsWith("CROSSSLOT");
  }

  @Test
  void aScriptLoadedOnAnyNodeRunsOnEveryShardUntilAFlush() {
    String digest = cluster.query(1, "SCRIPT", "LOAD", "return KEYS[1]").text();
    assertThat(cluster.query(0, "SCRIPT", "LOAD", "return KEYS[1]").text()).isEqualTo(digest);
    keys()
        .forEach(key ->
            assertThat(cluster.queryOwner(key, "EVALSHA", digest, 1, key).text()).isEqualTo(key));

    cluster
        .nodes()
        .forEach(node -> assertThat(cluster.query(node, "SCRIPT", "FLUSH")).isEqualTo(Resp.OK));

    keys()
        .forEach(key ->
            assertThat(cluster.queryOwner(key, "EVALSHA", digest, 1, key).text())
                .startsWith("NOSCRIPT"));
  }

  @Test
  void aLibraryMayBeSentToEveryNodeAndRunsOnEveryShard() {
    for (int node : cluster.nodes()) {
      assertThat(cluster.query(node, "FUNCTION", "LOAD", LIBRARY.formatted(1)).text())
          .isEqualTo("lib");
    }
    keys()
        .forEach(key ->
            assertThat(cluster.queryOwner(key, "FCALL", "answer", 1, key).asLong()).isEqualTo(1));
    assertThat(cluster.query(0, "FUNCTION", "LOAD", LIBRARY.formatted(2)).text())
        .contains("already exists");

    cluster
        .nodes()
        .forEach(node -> cluster.query(node, "FUNCTION", "LOAD", "REPLACE", LIBRARY.formatted(2)));

    keys()
        .forEach(key ->
            assertThat(cluster.queryOwner(key, "FCALL", "answer", 1, key).asLong()).isEqualTo(2));
  }

  @Test
  void aScriptCannotReachAnotherShard() {
    String own = cluster.keyIn(0);

    Resp reply =
        cluster.queryOwner(
            own, "EVAL", "return redis.call('SET', ARGV[1], 'v')", 1, own, cluster.keyIn(1));

    assertThat(reply.text()).contains("non local key");
  }

  @Test
  void eachCopyHasAnEqualShareOfMaxmemory() {
    String tag = "{" + cluster.keyIn(3) + "}";
    int node = cluster.leaderOf(3);
    cluster.queryOwner(tag, "SET", tag + "large", "x".repeat(3 << 20));
    try {
      cluster.query(node, "CONFIG", "SET", "maxmemory", "8mb");
      eventually(() ->
          assertThat(cluster.query(node, "SET", tag + "small", "v").text()).startsWith("OOM"));
      cluster.query(node, "CONFIG", "SET", "maxmemory", "16mb");
      eventually(
          () -> assertThat(cluster.query(node, "SET", tag + "small", "v")).isEqualTo(Resp.OK));
    } finally {
      cluster.query(node, "CONFIG", "SET", "maxmemory", "0");
    }
  }

  private static Stream<String> keys() {
    return IntStream.range(0, SHARDS).mapToObj(cluster::keyIn);
  }
}
