package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.wire.Info;
import io.santoku.wire.ManualClock;
import io.santoku.wire.ReplicaSocket;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.EOFException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// `SYNC`, `PSYNC` and `REPLCONF`, as a replica sees them.
class FeedTest {
  private static final String LIBRARY =
      "#!lua name=one\nredis.register_function('f', function() end)";

  private final ManualClock clock = new ManualClock();

  @AutoClose private final ServerUnderTest server = ServerUnderTest.start(clock, "db-durable 9 no");

  private final RespClient client = server.connect();

  @AutoClose private ReplicaSocket replica;

  @BeforeEach
  void connect() throws IOException {
    replica = new ReplicaSocket(server.port());
  }

  @Test
  void theSnapshotHasWhatCameBeforeAndTheCommandsWhatCameAfter() throws IOException {
    client.call("SET", "before", "v");
    assertThat(replica.synchronize()).startsWith("REDIS0006").contains("before");

    client.call("SET", "k", "v", "PX", 500);
    client.call("SADD", "s", "a", "b");
    client.pipeline(
        List.of(
            List.of("MULTI"),
            List.of("PUBLISH", "news", "hello"),
            List.of("INCR", "n"),
            List.of("EXEC")));
    assertThat(client.query("FUNCTION", "LOAD", LIBRARY).text()).isEqualTo("one");
    long deadline = clock.millis() + 500;
    clock.advance(Duration.ofSeconds(1));

    assertThat(replica.next(9))
        .containsExactly(
            "SELECT 0",
            "SET k v PXAT " + deadline,
            "SADD s a b",
            "MULTI",
            "SET n 1",
            "PUBLISH news hello",
            "EXEC",
            "FUNCTION LOAD REPLACE " + LIBRARY,
            "DEL k");
  }

  @Test
  void aDatabaseThatIsNotDurableIsLeftOut() throws IOException {
    client.call("SELECT", 9);
    client.call("SET", "cached", "v");
    assertThat(replica.synchronize()).doesNotContain("cached");

    client.call("SADD", "s", "a");
    client.call("MOVE", "s", 0);
    client.call("SELECT", 0);
    client.call("MOVE", "s", 9);

    assertThat(replica.next(6))
        .containsExactly("SELECT 0", "MULTI", "DEL s", "SADD s a", "EXEC", "DEL s");
  }

  @Test
  void aReplicaResumesOnlyWhileTheBacklogHasWhatItMissed() throws IOException {
    replica.synchronize();
    client.call("SET", "a", 1);
    replica.next(2);
    assertThat(client.call("CLIENT", "KILL", "TYPE", "replica")).isEqualTo(":1\r\n");
    client.call("SET", "b", 2);

    try (var again = new ReplicaSocket(server.port())) {
      again.call("REPLCONF", "capa", "psync2");
      assertThat(again.resume(replica)).isEqualTo("+CONTINUE " + replica.id());
      assertThat(again.next(1)).containsExactly("SET b 2");
    }
    setMegabytes(2);
    eventually(() -> assertThat(info("repl_backlog_histlen")).isLessThan(1_200_000));

    try (var late = new ReplicaSocket(server.port())) {
      assertThat(late.resume(replica)).startsWith("+FULLRESYNC " + replica.id());
    }
    assertThat(List.of(info("sync_full"), info("sync_partial_ok"), info("sync_partial_err")))
        .containsExactly(2L, 1L, 1L);
  }

  @Test
  void theBacklogAndItsIdEndSomeTimeAfterTheLastReplica() throws IOException {
    client.call("CONFIG", "SET", "repl-backlog-ttl", 1);
    replica.synchronize();
    replica.close();

    eventually(() -> assertThat(info("repl_backlog_active")).isZero());

    try (var again = new ReplicaSocket(server.port())) {
      assertThat(again.resume(replica)).startsWith("+FULLRESYNC").doesNotContain(replica.id());
    }
  }

  @Test
  void waitAsksTheReplicaAndCountsItsAnswer() throws IOException {
    replica.call("REPLCONF", "listening-port", 1234);
    replica.synchronize();
    client.call("SET", "k", "v");
    client.send("WAIT", 1, 0);

    assertThat(replica.next(3)).last().isEqualTo("REPLCONF GETACK *");
    replica.send("REPLCONF", "ACK", 1);
    assertThat(client.staysSilentFor(Duration.ofMillis(50))).isTrue();
    replica.send("REPLCONF", "ACK", replica.offset());

    assertThat(client.read()).isEqualTo(Resp.integer(1));
    assertThat(client.query("ROLE").get(2).get(0).texts())
        .containsExactly("127.0.0.1", "1234", Long.toString(replica.offset()));
    assertThat(client.query("CLIENT", "LIST", "TYPE", "replica").text()).contains("flags=S");
  }

  @Test
  void aReplicaIsPingedAndDroppedIfItStaysSilent() throws IOException {
    client.call("CONFIG", "SET", "repl-ping-replica-period", 1);
    replica.synchronize();
    assertThat(replica.nextOrPing()).containsExactly("PING");

    client.call("CONFIG", "SET", "repl-timeout", 1);

    eventually(() -> assertThat(info("connected_slaves")).isZero());
  }

  @ParameterizedTest
  @ValueSource(strings = {"replica 2mb 0 0", "replica 0 2mb 0"})
  void aReplicaThatDoesNotReadIsDroppedAndHoldsNobodyUp(String limit) throws IOException {
    client.call("CONFIG", "SET", "client-output-buffer-limit", limit);
    replica.synchronize();

    for (int i = 0; i < 24; i++) {
      assertThat(setMegabytes(1)).isEqualTo(Resp.OK);
    }

    eventually(() -> assertThat(info("connected_slaves")).isZero());
    eventually(() -> assertThat(info("repl_backlog_histlen")).isLessThan(1_200_000));
  }

  @Test
  void aToolCanTakeOnlyTheLibraries() throws IOException {
    client.call("SET", "somekey", "v");
    assertThat(client.query("FUNCTION", "LOAD", LIBRARY).text()).isEqualTo("one");
    replica.call("REPLCONF", "rdb-only", 1, "rdb-filter-only", "functions");

    String snapshot = replica.snapshotAfter(replica.call("SYNC"));

    assertThat(snapshot).startsWith("REDIS0010").contains("name=one").doesNotContain("somekey");
    assertThatThrownBy(replica::nextOrPing).isInstanceOf(EOFException.class);
    assertThat(info("repl_backlog_active")).isZero();
  }

  @Test
  void aReplicasUserMustBeAllowedEveryKeyForAsLongAsItFollows() throws IOException {
    client.call("ACL", "SETUSER", "follower", "on", ">secret", "+psync", "+sync", "~a*");
    replica.call("AUTH", "follower", "secret");
    assertThat(replica.call("PSYNC", "?", -1)).startsWith("-NOPERM");
    assertThat(replica.call("SYNC")).startsWith("-NOPERM");

    client.call("ACL", "SETUSER", "follower", "%R~*");
    replica.synchronize();
    client.call("ACL", "SETUSER", "follower", "resetkeys");

    eventually(() -> assertThat(info("connected_slaves")).isZero());
  }

  @Test
  void badRequestsAreRefused() {
    assertThat(client.call("REPLCONF", "capa")).startsWith("-ERR syntax");
    assertThat(client.call("REPLCONF", "nothing", 1)).startsWith("-ERR Unrecognized");
    assertThat(client.call("REPLCONF", "ip-address", "a\r\nrole:x")).startsWith("-ERR");
    assertThat(client.call("PSYNC", "?", "x")).startsWith("-ERR value is not an integer");
    client.call("MULTI");
    assertThat(client.call("SYNC") + client.call("EXEC")).contains("not allowed inside");
  }

  private Resp setMegabytes(int count) {
    return client.query(
        "EVAL", "return redis.call('SET', 'k', ('x'):rep(ARGV[1]))", 0, count << 20);
  }

  private long info(String field) {
    return Info.of(client).number(field);
  }
}
