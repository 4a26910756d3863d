package io.santoku.wire.cluster;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lettuce.core.KeyValue;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScanIterator;
import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Transaction;

/// The router port of a cluster of one node.
class RouterPortTest {
  private static LocalCluster cluster;

  /// Keys of different shards.
  private static String a;

  private static String b;

  private RespClient client;
  private RespClient other;

  @BeforeAll
  static void start(@TempDir Path directory) {
    cluster = LocalCluster.start(directory, 1, 4);
    a = cluster.keyIn(0);
    b = cluster.keyIn(3);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @BeforeEach
  void connect() {
    client = RespClient.connect(cluster.routerPort(0));
    other = RespClient.connect(cluster.routerPort(0));
    assertThat(client.query("FLUSHALL")).isEqualTo(Resp.OK);
  }

  @AfterEach
  void disconnect() {
    client.close();
    other.close();
  }

  @Test
  void onlyAClusterHasThePort() {
    assertThatThrownBy(() -> ServerUnderTest.start("router-port " + ServerUnderTest.freePort()))
        .hasMessageContaining("router-port needs cluster-enabled");
  }

  @Test
  void itLooksLikeAStandaloneServer() {
    assertThat(Info.of(client).fields())
        .containsEntry("redis_mode", "standalone")
        .containsEntry("cluster_enabled", "0")
        .containsEntry("role", "master");
    assertThat(client.call("HELLO")).contains("standalone");
    assertThat(client.call("CLUSTER", "SLOTS")).contains("cluster support disabled");
    assertThat(client.call("CLUSTER", "COUNTKEYSINSLOT", 1)).contains("cluster support disabled");
  }

  @Test
  void localAndForwardedRepliesKeepTheirOrder() {
    client.sendRaw(
        "SET A 1\nGET B\nNOSUCH\nMULTI\nINCR B\nEXEC\nGET\nECHO x\nCLIENT REPLY SKIP\nINCR A\nMGET B A\nQUIT\n"
            .replace(" A", " " + a)
            .replace(" B", " " + b));
    assertThat(client.readUntilClosed().replaceAll("-ERR [^\r]*", "-").replace("\r\n", " "))
        .isEqualTo("+OK $-1 - +OK +QUEUED *1 :1 - $1 x *2 $1 1 $1 2 +OK ");
  }

  @Test
  void aLongPipelineIsAnsweredAfterItsClientHasStoppedSending() {
    int count = 6000;
    var requests = new StringBuilder();
    var replies = new StringBuilder();
    for (int i = 0; i < count; i++) {
      requests.append(RespClient.encode("INCR", "n" + i % 10));
      replies.append(':').append(i / 10 + 1).append("\r\n");
    }
    client.sendRaw(requests.toString());
    client.shutdownOutput();
    assertThat(client.readUntilClosed()).isEqualTo(replies.toString());
  }

  @Test
  void aProtocolErrorFollowsTheRepliesBeforeIt() {
    client.sendRaw(RespClient.encode("INCR", a) + "*1\r\n:1\r\n");
    assertThat(client.readUntilClosed()).startsWith(":1\r\n-ERR Protocol error");
  }

  @Test
  void someCommandsAreSplitAndTheRestRefused() {
    client.call("SET", a, "1");
    client.call("SET", b, "2");
    assertThat(client.resp3().call("MGET", b, "none", a, b))
        .isEqualTo("*4\r\n$1\r\n2\r\n_\r\n$1\r\n1\r\n$1\r\n2\r\n");
    assertThat(client.query("EXISTS", a, b, a, "none").asLong()).isEqualTo(3);
    assertThat(client.query("TOUCH", a, b).asLong()).isEqualTo(2);
    assertThat(client.call("MSET", a, "x", b, "y"))
        .startsWith("-CROSSSLOT")
        .contains("'mset' is atomic only within one slot");
    assertThat(client.query("GET", a).text()).isEqualTo("1");
    assertThat(client.query("UNLINK", a, b, "none").asLong()).isEqualTo(2);
  }

  @Test
  void permissionsAreCheckedForAllKeysFirstAndAgainInScripts() {
    client.call("SET", a, "1");
    client.call(
        "ACL", "SETUSER", "narrow", "on", ">secret", "~" + a, "+@all", "-flushall", "-incr");
    other.call("GET", b);
    other.call("AUTH", "narrow", "secret");
    assertThat(other.call("DEL", a, b)).startsWith("-NOPERM");
    assertThat(other.call("FLUSHALL")).startsWith("-NOPERM");
    assertThat(other.call("EVAL", "return redis.call('INCR', KEYS[1])", 1, a))
        .contains("ACL failure");
    client.call("ACL", "SETUSER", "narrow", "off");
    assertThat(other.resp3().query("GET", a).text()).isEqualTo("1");
  }

  @Test
  void aTransactionStaysInOneSlot() {
    assertThat(transact(List.of("SET", a, "1"), List.of("SET", b, "1")).text())
        .startsWith("CROSSSLOT");
    assertThat(transact(List.of("SET", a, "1"), List.of("DEL", a, b)).text())
        .startsWith("EXECABORT");
    assertThat(transact(List.of("SET", a, "1"), List.of("CLIENT", "SETNAME", "x")).text())
        .contains("'client|setname' cannot share");
    assertThat(client.query("DBSIZE").asLong()).isZero();
    assertThat(
            transact(List.of("SET", "{t}1", "1"), List.of("PING"), List.of("INCR", "{t}2")).wire())
        .isEqualTo("*3\r\n+OK\r\n+PONG\r\n:1\r\n");
    assertThat(transact(List.of("CLIENT", "SETNAME", "x")).wire()).isEqualTo("*1\r\n+OK\r\n");
  }

  @Test
  void aWatchHoldsUntilItIsEnded() {
    client.call("WATCH", a);
    assertThat(client.call("WATCH", b)).startsWith("-CROSSSLOT");
    other.call("SET", a, "theirs");
    assertThat(transact(List.of("SET", a, "mine")).isNull()).isTrue();

    client.call("WATCH", a);
    other.call("SET", a, "theirs");
    client.call("UNWATCH");
    assertThat(transact(List.of("SET", a, "mine")).elements()).containsExactly(Resp.OK);

    client.call("WATCH", a);
    client.call("WATCH", "{" + a + "}2");
    assertThat(transact(List.of("DEL", a)).elements()).containsExactly(Resp.integer(1));
  }

  @Test
  void aWatchThatItsSessionHasLostFailsExecEvenAfterAnother() {
    client.call("WATCH", a);
    client.resp3();
    other.call("SET", a, "theirs");
    client.call("WATCH", "{" + a + "}2");
    assertThat(transact(List.of("SET", a, "mine")).isNull()).isTrue();
  }

  @Test
  void nothingRunsBehindABlockedCommand() {
    client.sendRaw(RespClient.encode("BLPOP", a, 0) + RespClient.encode("SET", b, "1"));
    awaitBlocked(1);
    assertThat(other.query("EXISTS", b).asLong()).isZero();
    other.call("RPUSH", a, "x");
    assertThat(client.read().texts()).containsExactly(a, "x");
    assertThat(client.read()).isEqualTo(Resp.OK);
    assertThat(client.query("BLPOP", a, "0.01").isNull()).isTrue();
  }

  @Test
  void aBlockedClientThatLeavesTakesNothing() {
    client.send("BLPOP", a, 0);
    awaitBlocked(1);
    client.close();
    awaitBlocked(0);
    other.call("RPUSH", a, "x");
    assertThat(other.query("LLEN", a).asLong()).isEqualTo(1);
  }

  @Test
  void aScriptThatRulesOutClustersDoesNotRun() {
    assertThat(client.call("EVAL", "#!lua flags=no-cluster\nreturn 1", 1, a))
        .startsWith("-ERR Can not run script on cluster");
  }

  @Test
  void aScriptThatAnswersLikeARedirectRunsOnce() {
    String script =
        "redis.call('INCR', KEYS[1]) return redis.error_reply('CLUSTERDOWN Hash slot not served')";
    assertThat(client.call("EVAL", script, 1, a)).startsWith("-CLUSTERDOWN");
    assertThat(client.query("GET", a).text()).isEqualTo("1");
  }

  @Test
  void scriptsAndFunctionsGoByTheirKeys() {
    String digest = client.query("SCRIPT", "LOAD", "return redis.call('INCR', KEYS[1])").text();
    client.call(
        "FUNCTION",
        "LOAD",
        "#!lua name=l\nredis.register_function('f', function(k) return redis.call('INCR', k[1]) end)");
    assertThat(
            client.pipeline(
                List.of(
                    List.of("EVAL", "return 7", 0),
                    List.of("EVALSHA", digest, 1, a),
                    List.of("FCALL", "f", 1, b),
                    List.of("FCALL", "f", 1, a))))
        .extracting(Resp::asLong)
        .containsExactly(7L, 1L, 1L, 2L);
  }

  @Test
  void commandsWithoutKeysCoverEveryShard() {
    assertThat(client.query("RANDOMKEY").isNull()).isTrue();
    List<String> keys =
        IntStream.range(0, 200).mapToObj(i -> (i % 4 == 0 ? "p:" : "q:") + i).toList();
    client.pipeline(keys.stream().map(key -> List.of("SET", key, "v", "EX", 1000)).toList());
    assertThat(client.query("DBSIZE").asLong()).isEqualTo(200);
    assertThat(client.query("KEYS", "*").texts()).containsExactlyInAnyOrderElementsOf(keys);
    assertThat(client.query("RANDOMKEY").text()).isIn(keys);
    assertThat(Info.of(client).fields().get("db0")).startsWith("keys=200,expires=200,");
    assertThat(client.call("MEMORY", "STATS")).contains("keys.count\r\n:200\r\n");

    var scanned = new ArrayList<String>();
    long cursor = 0;
    do {
      Resp step = client.query("SCAN", cursor, "COUNT", 7);
      cursor = Long.parseLong(step.get(0).text());
      assertThat(cursor).isBetween(0L, 1L << 53);
      scanned.addAll(step.get(1).texts());
    } while (cursor != 0);
    assertThat(scanned).containsExactlyInAnyOrderElementsOf(keys);

    assertThat(client.query("DELPREFIX", "p:").asLong()).isEqualTo(50);
    assertThat(client.call("FLUSHDB", "NOW")).isEqualTo("-ERR syntax error\r\n");
    assertThat(client.call("SCAN", "x")).isEqualTo("-ERR invalid cursor\r\n");
    assertThat(client.query("FLUSHDB")).isEqualTo(Resp.OK);
    assertThat(client.query("DBSIZE").asLong()).isZero();
  }

  @Test
  void statisticsAndSnapshotsCoverEveryShard() {
    client.call("GET", a);
    client.call("CONFIG", "RESETSTAT");
    client.call("MGET", a, b);
    assertThat(Info.of(client).number("keyspace_misses")).isEqualTo(2);
    assertThat(client.query("SAVE")).isEqualTo(Resp.OK);
    assertThat(client.query("LASTSAVE").asLong()).isPositive();
  }

  @Test
  void whatWouldCoverOneShardIsRefusedByName() {
    for (RespClient either : List.of(client, cluster.connect(0))) {
      assertThat(either.call("EVAL", "return redis.call('KEYS', '*')", 1, a))
          .contains("'keys' is not allowed inside a script");
      assertThat(either.call("EVAL", "return redis.call('INFO', 'keyspace')", 1, a))
          .contains("cannot cover the shards");
      either.call("MULTI");
      assertThat(either.call("FLUSHALL")).contains("'flushall' is not allowed inside MULTI");
      assertThat(either.call("ACL", "SETUSER", "x"))
          .contains("'acl|setuser' is not allowed inside MULTI");
      assertThat(either.call("EXEC")).startsWith("-EXECABORT");
    }
  }

  @Test
  void whatCannotWorkIsRefusedByName() {
    assertThat(client.call("CLIENT", "TRACKING", "ON"))
        .contains("'client|tracking' is not available");
    assertThat(client.call("MONITOR")).contains("'monitor' is not available");
    assertThat(client.call("PSUBSCRIBE", "__keyevent@0__:*"))
        .contains("Keyspace notifications are not available");
  }

  @Test
  void aPatternThatMatchesKeyspaceEventsGetsOnlyMessages() {
    RespClient direct = cluster.connect(0);
    direct.call("CONFIG", "SET", "notify-keyspace-events", "E$");
    try (var onRedisPort = cluster.connect(0)) {
      onRedisPort.call("PSUBSCRIBE", "*");
      client.call("PSUBSCRIBE", "*");
      direct.call("SET", a, "1");
      assertThat(onRedisPort.read().texts()).endsWith("__keyevent@0__:set", a);
      direct.call("PUBLISH", "news", "first");
      assertThat(client.read().texts()).endsWith("news", "first");
    } finally {
      direct.call("CONFIG", "SET", "notify-keyspace-events", "");
    }
  }

  @Test
  void subscribersHearOfMessagesAndMayUseKeysInResp3() {
    client.resp3().call("SUBSCRIBE", "news");
    client.call("SSUBSCRIBE", "local");
    assertThat(client.query("INCR", a).asLong()).isEqualTo(1);
    other.call("PUBLISH", "news", "x");
    other.call("SPUBLISH", "local", "y");
    assertThat(client.read().texts()).containsExactly("message", "news", "x");
    assertThat(client.read().texts()).containsExactly("smessage", "local", "y");
  }

  @Test
  void jedisWorksInStandaloneMode() {
    try (var jedis = new Jedis("127.0.0.1", cluster.routerPort(0))) {
      jedis.set(a, "1");
      jedis.watch(b);
      Transaction transaction = jedis.multi();
      transaction.incrBy(b, 2);
      assertThat(transaction.exec()).containsExactly(2L);
      assertThat(jedis.mget(a, b, "none")).containsExactly("1", "2", null);
      assertThat(jedis.keys("*")).containsExactlyInAnyOrder(a, b);
    }
  }

  @Test
  void lettuceWorksInStandaloneMode() {
    try (var lettuce = RedisClient.create("redis://127.0.0.1:" + cluster.routerPort(0));
        var connection = lettuce.connect()) {
      for (int i = 0; i < 100; i++) {
        var _ = connection.async().set("k" + i, "v" + i);
      }
      assertThat(connection.sync().mget("k7", "k99"))
          .extracting(KeyValue::getValue)
          .containsExactly("v7", "v99");
      assertThat(ScanIterator.scan(connection.sync()).stream()).hasSize(100);
    }
  }

  private Resp transact(List<?>... commands) {
    var all = new ArrayList<List<?>>(List.of(commands));
    all.addFirst(List.of("MULTI"));
    all.add(List.of("EXEC"));
    return client.pipeline(all).getLast();
  }

  private void awaitBlocked(int clients) {
    eventually(() ->
        assertThat(Info.of(other).fields())
            .containsEntry("blocked_clients", "" + clients)
            .containsEntry("total_blocking_keys", "" + clients));
  }
}
