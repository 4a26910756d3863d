package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.Dataset;
import io.santoku.wire.Info;
import io.santoku.wire.ReplicaSocket;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What a replica is sent, run as ordinary commands on a second server, gives it the same data.
class FeedReplayTest {
  private static final int SEQUENCES = Integer.getInteger("feed.sequences", 6);

  @AutoClose private final ServerUnderTest primary = ServerUnderTest.start("repl-timeout 3600");
  @AutoClose private final ServerUnderTest second = ServerUnderTest.start();
  private final RespClient client = primary.connect();
  private final RespClient applier = second.connect();
  private final RespClient reader = second.connect();

  @AutoClose private ReplicaSocket replica;

  @BeforeEach
  void attach() throws IOException {
    replica = new ReplicaSocket(primary.port());
    replica.synchronize();
  }

  @Test
  void seededCommandsOfEveryFamily() throws IOException {
    for (int i = 0; i < SEQUENCES; i++) {
      long seed = ReplicatedWrites.FIRST_SEED + i;
      try (var connections = new Connections(primary.port())) {
        ReplicatedWrites.run(seed, connections);
      }
      catchUp("seed " + seed);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "LINSERT l AFTER b x; LINSERT l BEFORE x y; RPOP l",
        "LREM l 0 b; LSET l 0 x; LSET l -1 y; LINSERT l AFTER c b",
        "RPUSH l x; RENAME l m; LPOP m; COPY m l DB 1; SWAPDB 0 1; RPUSH l y",
        "RPUSH l x; COPY l m; RPOP l; MOVE l 2",
        "XSETID s 9-0; XREADGROUP GROUP g c STREAMS s >",
        "XGROUP CREATE s h 0; XREADGROUP GROUP g c STREAMS s >",
        "XADD s 5-0 f v; XTRIM s MAXLEN 0; XADD s 6-0 a 1 b 2",
        "XREADGROUP GROUP g d STREAMS s >; COPY s t; XGROUP DESTROY s g; XGROUP CREATE s g $",
        "XREADGROUP GROUP g d STREAMS s >; XACK s g 2-0 3-0; XTRIM s MAXLEN 0 ACKED",
        "XREADGROUP GROUP g d STREAMS s >; XACK s g 2-0; XTRIM s MAXLEN 0 ACKED; XDEL s 1-0 3-0 4-0",
      })
  void changesThatMeetInOneTransaction(String commands) throws IOException {
    client.call("RPUSH", "l", "a", "b", "c", "b", "d");
    IntStream.rangeClosed(1, 4).forEach(millis -> client.call("XADD", "s", millis, "f", millis));
    client.call("XGROUP", "CREATE", "s", "g", 0);
    client.call("XREADGROUP", "GROUP", "g", "c", "COUNT", 1, "STREAMS", "s", ">");

    client.call("MULTI");
    for (String command : commands.split("; ", -1)) {
      client.call((Object[]) command.split(" ", -1));
    }
    assertThat(client.query("EXEC").elements()).isNotEmpty().noneMatch(Resp::isError);

    catchUp(commands);
  }

  @Test
  void librariesAreLoadedDeletedAndRestored() throws IOException {
    for (String name : List.of("one", "two")) {
      String code = "#!lua name=%s\nredis.register_function('%<s', function() end)".formatted(name);
      assertThat(client.query("FUNCTION", "LOAD", code).text()).isEqualTo(name);
    }
    String payload = client.query("FUNCTION", "DUMP").text();
    for (Command command :
        List.of(
            Command.of("FUNCTION", "DELETE", "one"),
            Command.of("FUNCTION", "RESTORE", payload, "FLUSH"),
            Command.of("FUNCTION", "FLUSH"))) {
      assertThat(client.query(command)).isEqualTo(Resp.OK);
      catchUp(command.word(1));
    }
  }

  private void catchUp(String occasion) throws IOException {
    long end = Info.of(client).number("master_repl_offset");
    while (replica.offset() < end) {
      List<String> command = replica.nextOrPing();
      Resp reply = applier.query(command.toArray());
      assertThat(reply.isError() ? List.of(reply) : reply.elements())
          .as("%s: %s", occasion, new Command(command))
          .noneMatch(Resp::isError);
    }
    Dataset.assertSame(client, reader, occasion);
  }
}
