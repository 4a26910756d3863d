package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// What each command on strings, bitmaps and HyperLogLogs does when `k` holds a collection.
class StringsOnCollectionsTest {
  private static final Resp WRONG_TYPE =
      Resp.error("WRONGTYPE Operation against a key holding the wrong kind of value");

  private static final List<String> REFUSED =
      List.of(
          "APPEND k v",
          "BITCOUNT k",
          "BITCOUNT k 5 1",
          "BITFIELD k",
          "BITFIELD k SET u8 0 1",
          "BITFIELD_RO k GET u8 0",
          "BITOP OR other none k",
          "BITPOS k 1",
          "DECR k",
          "DECRBY k 1",
          "DELIFEQ k v",
          "DIGEST k",
          "GET k",
          "GETBIT k 0",
          "GETDEL k",
          "GETEX k EX 9",
          "GETRANGE k 0 -1",
          "GETSET k v",
          "INCR k",
          "INCRBY k 1",
          "INCRBYFLOAT k 1",
          "INCREX k",
          "INCREX k BYFLOAT 1",
          "PFADD k",
          "PFADD k v",
          "PFCOUNT k",
          "PFCOUNT none k",
          "PFMERGE k",
          "PFMERGE other k",
          "SET k v GET",
          "SET k v IFEQ v",
          "SET k v IFNE v",
          "SETBIT k 0 0",
          "SETRANGE k 0 v",
          "STRLEN k",
          "SUBSTR k 0 -1");

  private static final Map<String, Resp> HARMLESS =
      Map.of(
          "DELEX k IFNE v",
              Resp.error("ERR Key should be of string type if conditions are specified"),
          "LCS none k", Resp.error("ERR The specified keys must contain string values"),
          "MGET k", Resp.array(List.of(Resp.bulk(null))),
          "MSETEX 1 k v NX", Resp.integer(0),
          "MSETNX other v k v", Resp.integer(0),
          "SET k v NX", Resp.bulk(null),
          "SETNX k v", Resp.integer(0));

  private static final List<String> REPLACING =
      List.of(
          "BITOP OR k string",
          "MSET k v",
          "MSETEX 1 k v XX",
          "PSETEX k 99999 v",
          "SET k v",
          "SET k v XX KEEPTTL",
          "SETEX k 99 v");

  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient client = server.connect();

  /// A long item makes a collection paged.
  static Stream<String> creations() {
    return Stream.of("RPUSH k ", "SADD k ", "HSET k f ", "ZADD k 1 ")
        .flatMap(start -> Stream.of(start + "x", start + "x".repeat(10_000)));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("creations")
  void mostLeaveItAlone(String creation) {
    run(creation);
    Resp before = run("DUMP k");

    REFUSED.forEach(command -> assertThat(run(command)).as(command).isEqualTo(WRONG_TYPE));
    HARMLESS.forEach((command, reply) -> assertThat(run(command)).as(command).isEqualTo(reply));

    assertThat(run("KEYS *").texts()).containsExactly("k");
    assertThat(run("DUMP k")).isEqualTo(before);
    assertThat(run("TTL k").asLong()).isEqualTo(-1);
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("creations")
  void thoseThatStoreAWholeStringReplaceIt(String creation) {
    run("SET string v");
    for (String command : REPLACING) {
      run("DEL k");
      assertThat(run(creation).isError()).isFalse();
      run(command);

      assertThat(run("GET k")).as(command).isEqualTo(Resp.bulk("v"));
    }
  }

  @Test
  void noCommandIsLeftOut() {
    List<String> covered =
        Stream.of(REFUSED, HARMLESS.keySet(), REPLACING)
            .flatMap(commands -> commands.stream())
            .map(command -> command.substring(0, command.indexOf(' ')).toLowerCase(Locale.ROOT))
            .toList();

    for (String category : List.of("string", "bitmap", "hyperloglog")) {
      assertThat(run("COMMAND LIST FILTERBY ACLCAT " + category).texts())
          .isNotEmpty()
          .isSubsetOf(covered);
    }
  }

  private Resp run(String command) {
    return client.query((Object[]) command.split(" "));
  }
}
