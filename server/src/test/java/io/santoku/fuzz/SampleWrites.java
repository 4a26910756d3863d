package io.santoku.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import java.util.List;

/// Commands that leave every type of value, small and large, by every kind of effect.
final class SampleWrites {
  private static final String LONG = "long".repeat(70);

  /// Each group stands alone.
  static final List<List<String>> GROUPS =
      List.of(
          List.of("SET a 12", "SETRANGE a 5 xy", "PEXPIREAT a 7258118400000", "COPY a b DB 1"),
          List.of("SET c " + LONG, "RENAME c d", "SET e f", "DEL e"),
          List.of("SWAPDB 2 3", "SELECT 2", "SET a b", "FLUSHDB", "SELECT 0"),
          List.of("RPUSH l a b c 7", "LINSERT l BEFORE b " + LONG, "LPOP l", "COPY l m"),
          List.of("SADD i 1 -2 70000", "SADD s a b " + LONG, "SREM s a", "COPY s t"),
          List.of("ZADD z 1 a -2.5 b inf c", "COPY z y", "ZADD y 3 " + LONG, "ZREM y a"),
          List.of("HSET h a b c d", "HPEXPIREAT h 7258118400000 FIELDS 1 a", "COPY h g"),
          List.of("HSET f a " + LONG + " c d", "HPEXPIREAT f 7258118400000 FIELDS 1 c", "COPY f k"),
          List.of(
              "XADD x 1-1 a b",
              "XADD x 1-2 a c",
              "XADD x 2-70000 d e f g",
              "XGROUP CREATE x group 0",
              "XCLAIM x group reader 0 1-2 2-70000 FORCE",
              "XDEL x 1-2",
              "XTRIM x MINID 1-2",
              "COPY x w"));

  private SampleWrites() {}

  static void sendTo(RespClient client) {
    for (List<String> group : GROUPS) {
      for (String command : group) {
        assertThat(client.call(wordsOf(command))).as(command).doesNotStartWith("-");
      }
    }
  }

  static Object[] wordsOf(String command) {
    return command.split(" ", -1);
  }
}
