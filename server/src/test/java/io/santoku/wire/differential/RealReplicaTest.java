package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Dataset;
import io.santoku.wire.Info;
import io.santoku.wire.RealRedis;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/// A real Redis or Valkey follows Santoku.
@Tag("peers")
@ParameterizedClass
@ValueSource(strings = {RealRedis.REFERENCE, RealRedis.VALKEY})
class RealReplicaTest {
  private static final int SEQUENCES = Integer.getInteger("feed.sequences", 30);
  private static final int LARGE = 20_000;

  /// For the numbers from `ARGV[1]` to `ARGV[2]`.
  private static final String FILL =
      """
      for i = tonumber(ARGV[1]), tonumber(ARGV[2]) do
        redis.call('RPUSH', 'list', i)
        redis.call('SADD', 'set', i)
        redis.call('ZADD', 'zset', i / 7, i)
        redis.call('HSETEX', 'hash', 'EX', 100000 + i, 'FIELDS', 1, i, i)
        redis.call('XADD', 'stream', i, 'field', i)
        redis.call('APPEND', 'string', string.rep(i, 20))
      end
      """;

  @Parameter String peerName;
  @TempDir Path directory;

  @AutoClose private ServerUnderTest server;
  @AutoClose private RealRedis peerServer;
  @AutoClose private RespClient peer;
  private RespClient santoku;

  @BeforeEach
  void start() throws IOException, InterruptedException {
    server = ServerUnderTest.start("dir " + directory, "repl-backlog-size 64mb");
    santoku = server.connect();
    peerServer = RealRedis.start(peerName, "--propagation-error-behavior", "panic");
    peer = RespClient.connect(peerServer.port());
  }

  @Test
  void itEndsIdenticalAfterSeededCommandsAndDroppedLinks() {
    for (int i = 0; i < SEQUENCES; i++) {
      long seed = ReplicatedWrites.FIRST_SEED + i;
      try (var connections = new Connections(server.port())) {
        ReplicatedWrites.run(seed + SEQUENCES, connections);
        if (i == 0) {
          follow();
        } else if (i == 2) {
          assertThat(santoku.call("CLIENT", "KILL", "TYPE", "replica")).isEqualTo(":1\r\n");
        }
        ReplicatedWrites.run(seed, connections);
      }
      assertIdentical("seed " + seed);
    }
    assertThat(Info.of(santoku).fields())
        .containsEntry("sync_full", "1")
        .containsEntry("sync_partial_ok", "1");
  }

  @Test
  void largeValuesChangeWhileTheSnapshotIsMade() {
    santoku.call("EVAL", FILL, 0, 1, LARGE);
    santoku.call("XGROUP", "CREATE", "stream", "group", 0);
    santoku.call(
        "FUNCTION", "LOAD", "#!lua name=one\nredis.register_function('f', function() end)");
    var dice = new Dice(1);

    follow();
    for (int next = LARGE + 1; next % 50 != 0 || !isLinkUp(); next++) {
      int old = dice.between(1, LARGE / 2);
      santoku.pipeline(
          List.of(
              List.of("EVAL", FILL, 0, next, next),
              List.of("LSET", "list", old, "changed"),
              List.of("LPOP", "list"),
              List.of("SREM", "set", old),
              List.of("ZINCRBY", "zset", -old, old),
              List.of("HSET", "hash", old, "changed"),
              List.of("XDEL", "stream", old),
              List.of("XREADGROUP", "GROUP", "group", "one", "COUNT", 2, "STREAMS", "stream", ">"),
              List.of("SETRANGE", "string", 50 * old, "changed")));
    }

    assertIdentical("large values");
  }

  private void follow() {
    assertThat(peer.query("REPLICAOF", "127.0.0.1", server.port())).isEqualTo(Resp.OK);
  }

  private boolean isLinkUp() {
    return "up".equals(Info.of(peer).fields().get("master_link_status"));
  }

  private void assertIdentical(String occasion) {
    assertThat(santoku.call("WAIT", 1, 25_000)).as(occasion).isEqualTo(":1\r\n");
    Dataset.assertSame(santoku, peer, occasion);
  }
}
