package io.santoku.fuzz;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.network.Door;
import io.santoku.server.OpenedServer;
import io.santoku.wire.ManualClock;
import io.santoku.wire.Resp;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/// A small server whose one user can run nothing that reaches outside it, reconfigures it or makes
/// it wait. Its clock stands still, and its collections are paged from five items on.
final class FencedServer implements AutoCloseable {
  private static final List<String> SETTINGS =
      List.of(
          "user default on nopass ~* &* +@all -@admin -@scripting -@sql -migrate -cluster -raft"
              + " -wait -waitaof -memory|purge +acl|dryrun",
          "maxmemory 64mb",
          "proto-max-bulk-len 1mb",
          "client-output-buffer-limit normal 256kb 0 0",
          "notify-keyspace-events KEA",
          "hash-max-listpack-entries 4",
          "set-max-intset-entries 4",
          "set-max-listpack-entries 4",
          "zset-max-listpack-entries 4",
          "list-max-listpack-size 4",
          "stream-node-max-entries 4",
          "hll-sparse-max-bytes 60");

  private static final List<String> FENCED_OFF =
      List.of(
          "MIGRATE h 0 k 0 0",
          "REPLICAOF no one",
          "SLAVEOF no one",
          "FAILOVER",
          "CLUSTER MEET h 0",
          "RAFT ADD h",
          "CONFIG SET a b",
          "ACL SETUSER u",
          "SHUTDOWN",
          "DEBUG x",
          "EVAL x 0",
          "SQL x");

  private final ManualClock clock = new ManualClock();
  private final OpenedServer server;
  private Duration timePassed = Duration.ZERO;

  FencedServer(String... moreSettings) throws Exception {
    server =
        new OpenedServer(
            clock,
            Stream.concat(SETTINGS.stream(), Stream.of(moreSettings)).toArray(String[]::new));
    for (String command : FENCED_OFF) {
      assertThat(askRedis("ACL DRYRUN default " + command)).contains("has no permissions");
    }
  }

  /// It throws unless they are whole and well formed.
  static List<Resp> repliesIn(String answer) throws IOException {
    var replies = new ArrayList<Resp>();
    for (var input = new ByteArrayInputStream(Conversation.bytes(answer));
        input.available() > 0; ) {
      replies.add(Resp.read(input));
    }
    return replies;
  }

  OpenedServer doors() {
    return server;
  }

  List<String> send(Door door, List<String> pieces) throws Exception {
    return Conversation.hold(server.loop(), door, pieces);
  }

  void letPass(Duration time) {
    clock.advance(time);
    timePassed = timePassed.plus(time);
  }

  /// Turns the clock back, and deletes every key, which must leave no memory in use.
  void reset() throws Exception {
    assertThat(askRedis("FLUSHALL SYNC")).isEqualTo("+OK\r\n");
    letPass(timePassed.negated());
    eventually(() -> assertThat(server.store().usedBytes()).as("bytes after a flush").isZero());
  }

  @Override
  public void close() {
    server.close();
  }

  private String askRedis(String inlineCommand) throws Exception {
    return send(server.redis(), List.of(inlineCommand + "\r\n")).getFirst();
  }
}
