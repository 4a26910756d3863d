package io.santoku.wire.access;

import static io.santoku.wire.access.DataRoute.Target.KEYS;
import static io.santoku.wire.access.DataRoute.reads;
import static io.santoku.wire.access.Vault.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.ReplicaSocket;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Stream;

/// The ways to overhear what others do, and to be sent a copy of everything.
final class ListeningRoutes {
  private ListeningRoutes() {}

  static Stream<DataRoute> all() {
    return Stream.of(
        listening("MONITOR").unrouted(),
        listening("SUBSCRIBE", "secret:news"),
        listening("PSUBSCRIBE", "*"),
        listening("PSUBSCRIBE", "own:*", "secret:*"),
        listening("SUBSCRIBE", "__keyevent@0__:set").unrouted(),
        listening("PSUBSCRIBE", "__keyspace@*").unrouted(),
        reads(
            KEYS,
            "SLOWLOG GET",
            visit -> {
              visit.as(Visitor.OWNER).redis("ECHO", SECRET);
              return visit.redis("SLOWLOG", "GET");
            }),
        replicating("SYNC").unrouted(),
        replicating("PSYNC", "?", -1).unrouted());
  }

  private static DataRoute listening(Object... command) {
    return reads(
        KEYS,
        Command.of(command).toString(),
        visit -> {
          try (RespClient listener = visit.connectRedis()) {
            Resp heard = listener.query(command);
            if (!heard.isError()) {
              visit.vault().stir();
              visit.as(Visitor.OWNER).redis("ECHO", SECRET);
              while (!heard.toString().contains(SECRET)) {
                heard = listener.read();
              }
            }
            return heard.toString();
          }
        });
  }

  private static DataRoute replicating(Object... command) {
    return reads(
        KEYS,
        Command.of(command).name(),
        visit -> {
          try (var replica = new ReplicaSocket(visit.ports().redis())) {
            if (visit.logsIn()) {
              assertThat(replica.call("AUTH", visit.visitor().userName(), Visitor.PASSWORD))
                  .isEqualTo("+OK");
            }
            String line = replica.call(command);
            return line.startsWith("-")
                ? line
                : replica.snapshotAfter(line.startsWith("$") ? line : replica.line());
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }
}
