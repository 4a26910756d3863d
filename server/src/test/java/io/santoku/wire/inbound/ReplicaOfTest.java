package io.santoku.wire.inbound;

import static io.santoku.wire.Eventually.eventually;
import static io.santoku.wire.RespClient.encode;
import static io.santoku.wire.inbound.ScriptedPrimary.HISTORY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.wire.Identity;
import io.santoku.wire.Info;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A replica of a primary whose every byte the test chooses, and of another Santoku.
class ReplicaOfTest {
  private static final String ONE_KEY = new HandmadeRdb().string("k", "new").finish();

  @TempDir Path directory;
  @AutoClose private ScriptedPrimary primary;
  @AutoClose private ServerUnderTest server;
  private RespClient client;

  @BeforeEach
  void startWithOldData() throws IOException {
    primary = new ScriptedPrimary();
    start();
    client.call("MSET", "k", "old", "other", "old");
  }

  @Test
  void itTakesThePrimarysDataKeepsItsSpacesAndLogsBoth() throws IOException {
    client.call("SQL", "CREATE TABLE t (id INT PRIMARY KEY)");
    client.call("SQL", "INSERT INTO t VALUES (41)");
    client.call("FUNCTION", "LOAD", library(1));
    client.call("CONFIG", "SET", "masteruser", "ann", "masterauth", "secret");
    assertThat(follow()).startsWith("AUTH ann secret").endsWith("PSYNC ? -1");
    primary.fullSync(new HandmadeRdb().code("f5").text(library(2)).string("k", "new").finish());
    primary.awaitReplica();
    assertThat(client.query("FCALL_RO", "number", 0).asLong()).isEqualTo(2);
    primary.send("APPEND", "k", "er");
    primary.send("FUNCTION", "LOAD", "REPLACE", library(3));
    primary.send("EVAL", "redis.call('APPEND', 'k', '!')", 0);
    primary.awaitReplica();

    assertThat(client.query("FCALL_RO", "number", 0).asLong()).isEqualTo(3);
    assertThat(client.query("SET", "k", "mine").text()).startsWith("READONLY");
    assertThat(client.query("ROLE").get(4).asLong()).isEqualTo(primary.offset());
    assertThat(client.query("CONFIG", "GET", "replicaof").get(1).text())
        .isEqualTo("127.0.0.1 " + primary.port());
    assertThat(client.query("SLAVEOF", "127.0.0.1", primary.port()).text()).contains("Already");
    assertThat(client.query("REPLICAOF", "no", "one")).isEqualTo(Resp.OK);
    assertThat(client.query("APPEND", "k", "?").asLong()).isEqualTo(7);

    restart();
    assertThat(client.query("KEYS", "*").texts()).containsExactly("k");
    assertThat(client.query("GET", "k").text()).isEqualTo("newer!?");
    assertThat(client.call("SQL", "SELECT id FROM t")).contains(":41");
  }

  @Test
  void aLostLinkGoesOnFromTheLastWholeTransactionInTheSameDatabase() throws IOException {
    RespClient subscriber = server.connect();
    subscriber.call("SUBSCRIBE", "news");
    follow();
    primary.beginFullSync();
    String mark = "m".repeat(40);
    primary.sendRaw("$EOF:" + mark + "\r\n" + ONE_KEY + mark);
    primary.send("SELECT", 2);
    primary.awaitReplica();
    primary.sendRaw(encode("MULTI") + encode("INCR", "n") + encode("INCR", "n") + "*1\r\n$4\r\nEX");

    assertThat(primary.accept()).endsWith("PSYNC " + HISTORY + " " + (primary.offset() + 1));
    client.call("SELECT", 2);
    assertThat(client.query("EXISTS", "n").asLong()).isZero();
    primary.sendRaw("+CONTINUE\r\n");
    primary.send("MULTI");
    primary.send("INCR", "n");
    primary.send("PUBLISH", "news", "counted");
    primary.send("EXEC");
    assertThat(subscriber.read().texts()).endsWith("counted");
    assertThat(client.query("GET", "n").text()).isEqualTo("1");
  }

  @Test
  void onlyThePrimaryExpiresAndEvicts() throws IOException {
    follow();
    client.call("CONFIG", "SET", "maxmemory", 1, "maxmemory-policy", "allkeys-lru");
    primary.fullSync(new HandmadeRdb().deadline(1_000).string("a", "1").finish());
    primary.send("SET", "b", 1, "PXAT", 1_000);
    primary.awaitReplica();
    assertThat(client.query("EXISTS", "a", "b").asLong()).isZero();

    for (String key : List.of("a", "b")) {
      primary.send("INCR", key);
      primary.send("PERSIST", key);
    }
    primary.awaitReplica();
    assertThat(client.query("MGET", "a", "b").texts()).containsExactly("2", "2");
  }

  @Test
  void aCopyThatIsCutShortOrUnusableCostsNoData() throws IOException {
    follow();
    primary.beginFullSync();
    primary.sendRaw("$" + ONE_KEY.length() + "\r\n" + ONE_KEY.substring(0, 25));
    assertThat(primary.accept()).endsWith("PSYNC ? -1");
    primary.fullSync(new HandmadeRdb().string("k", "new").code("f5").text("#!lua name=x").finish());

    awaitStop("FUNCTION");
    assertThat(client.query("MGET", "k", "other").texts()).containsExactly("old", "old");
    client.call("CONFIG", "SET", "replica-serve-stale-data", "no");
    assertThat(client.query("GET", "k").text()).startsWith("MASTERDOWN");
  }

  @Test
  void aScriptReadsNoStaleDataEither() {
    client.call("SQL", "CREATE TABLE t (id INT PRIMARY KEY)");
    client.call("FUNCTION", "LOAD", library(1));
    client.call("CONFIG", "SET", "replica-serve-stale-data", "no");
    client.call("REPLICAOF", "127.0.0.1", primary.port());

    assertThat(client.call("EVAL", "return redis.call('GET', 'k')", 0)).startsWith("-MASTERDOWN");
    assertThat(client.call("FCALL_RO", "number", 0)).startsWith("-MASTERDOWN");
    String allowed = "#!lua flags=no-writes,allow-stale\nreturn ";
    assertThat(client.query("EVAL", allowed + "redis.call('ECHO', 'hi')", 0).text())
        .isEqualTo("hi");
    for (String read :
        List.of(
            "redis.call('GET', 'k')",
            "assert(box.execute('SELECT * FROM t'))",
            "box.space.T:len()")) {
      assertThat(client.call("EVAL", allowed + read, 0)).contains("on a stale replica");
    }
  }

  @Test
  void aLoadThatFailsHalfwayServesNothingAndLeavesTheOldFiles() throws IOException {
    follow();
    primary.fullSync(new HandmadeRdb().string("k", "new").string("k", "again").finish());
    awaitStop("there twice");
    assertThat(client.query("GET", "k").text()).startsWith("LOADING");
    restart();
    assertThat(client.query("MGET", "k", "other").texts()).containsExactly("old", "old");
  }

  @Test
  void anUnknownCommandStopsTheLinkUntilItIsAskedForAgain() throws IOException {
    follow();
    primary.fullSync(ONE_KEY);
    primary.send("MULTI");
    primary.send("DEL", "k");
    primary.send("JSON.SET", "doc", "$", 1);
    primary.send("EXEC");
    awaitStop("'JSON.SET' 'doc'");
    assertThat(client.query("GET", "k").text()).isEqualTo("new");
    assertThat(follow()).endsWith("PSYNC ? -1");
  }

  @Test
  void badRequestsAreRefused() {
    assertThat(client.query("REPLICAOF", "localhost", 70_000).text())
        .contains("Invalid master port");
    assertThat(client.query("REPLICAOF", "a\r\nb", 1).text()).contains("Invalid master host");
    assertThat(client.query("REPLICAOF", "NO", "ONE")).isEqualTo(Resp.OK);
    assertThatThrownBy(() -> ServerUnderTest.start("replicaof localhost"))
        .hasMessageContaining("port");
  }

  @Test
  void theSettingFollowsAnotherSantokuOverTls(@TempDir Path files) {
    List<String> tls = Identity.authority("authority").serverSettings(files);
    try (var source = ServerUnderTest.startWithTls(tls)) {
      RespClient writer = source.connect();
      var writes = new Writes(1);
      writes.send(writer, 8);
      var settings = new ArrayList<>(tls);
      settings.addAll(List.of("tls-replication yes", "replicaof 127.0.0.1 " + source.tlsPort()));
      try (var replica = ServerUnderTest.start(settings.toArray(String[]::new))) {
        RespClient reader = replica.connect();
        Links.awaitUp(reader);
        writes.send(writer, 12);
        Links.awaitSameContents(writer, reader);
      }
    }
  }

  private List<String> follow() throws IOException {
    assertThat(client.query("REPLICAOF", "127.0.0.1", primary.port())).isEqualTo(Resp.OK);
    return primary.accept();
  }

  private void awaitStop(String complaint) {
    eventually(() -> assertThat(Info.of(client).number("master_link_stopped")).isOne());
    assertThat(Info.of(client).fields().get("master_link_error")).contains(complaint);
  }

  private void start() {
    server = ServerUnderTest.start("dir " + directory, "appendonly yes", "save ");
    client = server.connect();
  }

  private void restart() {
    server.close();
    start();
  }

  private static String library(int number) {
    return ("#!lua name=lib\nredis.register_function{function_name = 'number',"
            + " flags = {'no-writes'}, callback = function() return %d end}")
        .formatted(number);
  }
}
