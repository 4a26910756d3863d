package io.santoku.wire.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import io.santoku.wire.Command;
import io.santoku.wire.Payload;
import io.santoku.wire.RealRedis;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/// Santoku and each peer restore what the other dumps, at sizes that reach all of the peer's forms.
@Tag("peers")
@ParameterizedClass
@ValueSource(strings = {RealRedis.REFERENCE, RealRedis.VALKEY})
class PayloadExchangeTest {
  private static final List<Integer> SIZES = List.of(1, 2, 20, 100, 600, 3_000);
  private static final long YEAR_2200_MILLIS = 7_258_118_400_000L;

  @Parameter String peerName;

  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient santoku = server.connect();
  private final Dice dice = new Dice(1);

  @AutoClose private RealRedis peerServer;
  @AutoClose private RespClient peer;

  @BeforeEach
  void startPeer() throws IOException, InterruptedException {
    peerServer = RealRedis.start(peerName, "--sanitize-dump-payload", "yes");
    peer = RespClient.connect(peerServer.port());
  }

  @Test
  void thePeerReadsTheHandmadePayloadsAsTheyAreMeant() {
    List<Payload> payloads = isValkey() ? List.of(Payload.OF_VALKEY) : Payload.OF_REDIS;
    for (Payload payload : payloads) {
      assertThat(peer.query("RESTORE", payload, 0, payload.sealed()))
          .as("%s", payload)
          .isEqualTo(Resp.OK);
      assertThat(payload.isHeldBy(payload.form(), peer)).as("%s", payload).isTrue();
    }
  }

  @Test
  void strings() {
    for (Supplier<String> texts : textKinds()) {
      for (String text : dice.several(100, 100, texts)) {
        exchange(Command.of("SET", "k", text), Command.of("GET", "k"));
      }
    }
    exchange(Command.of("SETRANGE", "k", 3_000_000, "x"), Command.of("GET", "k"));
    exchange(
        Command.of("PFADD", "k", dice.several(5_000, 5_000, this::number)),
        Command.of("PFCOUNT", "k"));
  }

  @Test
  void lists() {
    for (int compressionDepth = 0; compressionDepth <= 1; compressionDepth++) {
      peer.call("CONFIG", "SET", "list-compress-depth", compressionDepth);
      for (List<String> elements : collections()) {
        exchange(Command.of("RPUSH", "k", elements), Command.of("LRANGE", "k", 0, -1));
      }
    }
  }

  /// The link after an entry of a listpack grows by a byte at about these lengths.
  @Test
  void elementsAtTheBoundariesOfAListpack() {
    peer.call("CONFIG", "SET", "hash-max-listpack-value", 4 << 20);
    for (int boundary : List.of(64, 126, 4_096, 16_378, 2_097_146)) {
      for (int length = boundary - 1; length <= boundary + 1; length++) {
        exchange(Command.of("HSET", "k", "f", "v".repeat(length)), Command.of("HGETALL", "k"));
      }
    }
  }

  @Test
  void sets() {
    for (List<String> members : collections()) {
      exchange(
          Command.of("SADD", "k", members),
          Command.of("SCARD", "k"),
          Command.of("SMISMEMBER", "k", members));
    }
  }

  @Test
  void sortedSets() {
    for (List<String> members : collections()) {
      exchange(
          Command.of("ZADD", "k", members.stream().map(each -> List.of(score(), each)).toList()),
          Command.of("ZRANGE", "k", 0, -1, "WITHSCORES"));
    }
  }

  @Test
  void hashes() {
    for (List<String> fields : collections()) {
      exchange(setFields(fields), Command.of("HLEN", "k"), Command.of("HMGET", "k", fields));
    }
  }

  /// Redis and Valkey have no form in common for these. Santoku reads both, and writes Redis's.
  @Test
  void hashesWithDeadlines() {
    for (List<String> fields : collections()) {
      peer.call("DEL", "k");
      peer.query(setFields(fields));
      peer.pipeline(
          IntStream.range(0, fields.size())
              .filter(i -> i % 3 != 1)
              .mapToObj(i ->
                  List.of(
                      "HPEXPIREAT",
                      "k",
                      YEAR_2200_MILLIS + dice.between(0, 1 << 30),
                      "FIELDS",
                      1,
                      fields.get(i)))
              .toList());
      Command[] reads = {
        Command.of("HMGET", "k", fields),
        Command.of("HPEXPIRETIME", "k", "FIELDS", fields.size(), fields)
      };

      transfer(peer, santoku, reads);
      if (isValkey()) {
        assertThat(restore(santoku, peer).text()).contains("payload version");
      } else {
        transfer(santoku, peer, reads);
      }
    }
  }

  @Test
  void streams() {
    for (List<String> texts : collections()) {
      peer.call("DEL", "k");
      peer.pipeline(
          IntStream.range(0, texts.size()).mapToObj(i -> addEntry(i, texts).words()).toList());
      peer.pipeline(dice.several(0, 30, () -> changeStream(texts).words()));
      exchangeStream();
    }
  }

  @Test
  void streamsWithNoEntriesOrWithExtremeOnes() {
    peer.call("XGROUP", "CREATE", "k", "g", "$", "MKSTREAM");
    exchangeStream();
    peer.call("XADD", "k", "0-18446744073709551615", "f", "v");
    peer.call("XADD", "k", "9223372036854775809-0", "f", "v");
    peer.query("XADD", "k", "*", dice.several(70_000, 70_000, this::number));
    for (int length : List.of(63, 64, 125, 126, 4_095, 4_096, 16_377, 16_378, 2_097_146)) {
      peer.call("XADD", "k", "*", "f", "v".repeat(length));
    }
    exchangeStream();
  }

  @Test
  void whatOnlyRedisKeepsInAStreamLosesNoEntry() {
    assumeThat(isValkey()).isFalse();
    String id = peer.query("XADD", "k", "IDMP", "producer", "message", "*", "f", "v").text();
    peer.call("XGROUP", "CREATE", "k", "g", 0);
    peer.call("XREADGROUP", "GROUP", "g", "ann", "STREAMS", "k", ">");
    assertThat(peer.query("XNACK", "k", "g", "FAIL", "IDS", 1, id).asLong()).isOne();

    transfer(
        peer,
        santoku,
        Command.of("XRANGE", "k", "-", "+"),
        Command.of("XAUTOCLAIM", "k", "g", "bob", 3_600_000, 0),
        Command.of("XPENDING", "k", "g"));
  }

  private Command addEntry(int index, List<String> texts) {
    String text = texts.get(index);
    return Command.of(
        "XADD",
        "k",
        (1 + index / 7) + "-*",
        dice.oneIn(5) ? List.of(text, "v") : List.of("f", text, texts.getFirst(), index));
  }

  private Command changeStream(List<String> texts) {
    String group = dice.oneOf("g", texts.getFirst());
    List<String> consumer = List.of(group, dice.from(texts));
    String id = dice.between(1, 1 + texts.size() / 7) + "-" + dice.between(0, 6);
    return switch (dice.between(0, 7)) {
      case 0, 1 -> Command.of("XGROUP", "CREATE", "k", group, dice.oneOf("0", "0", id));
      case 2 -> Command.of("XDEL", "k", id);
      case 3 -> Command.of("XTRIM", "k", "MAXLEN", texts.size() * 2 / 3);
      case 4 -> Command.of("XCLAIM", "k", consumer, 0, id, "FORCE");
      default ->
          Command.of(
              "XREADGROUP", "GROUP", consumer, "COUNT", 1 + texts.size() / 9, "STREAMS", "k", ">");
    };
  }

  /// The peer must get back from Santoku all that it had.
  private void exchangeStream() {
    List<Resp> original = describeStream();
    transfer(peer, santoku, Command.of("XRANGE", "k", "-", "+"), Command.of("XPENDING", "k", "g"));
    transfer(santoku, peer, Command.of("XREVRANGE", "k", "+", "-"));
    assertThat(describeStream()).isEqualTo(original);
  }

  private List<Resp> describeStream() {
    Resp description = peer.query("XINFO", "STREAM", "k", "FULL", "COUNT", 0);
    return StreamFamily.withoutNodeCounts(description).elements();
  }

  private boolean isValkey() {
    return peerName.equals(RealRedis.VALKEY);
  }

  private void exchange(Command write, Command... reads) {
    peer.call("DEL", "k");
    assertThat(peer.query(write).isError()).isFalse();
    transfer(peer, santoku, reads);
    transfer(santoku, peer, reads);
  }

  private static void transfer(RespClient from, RespClient to, Command... reads) {
    assertThat(restore(from, to)).isEqualTo(Resp.OK);
    for (Command read : reads) {
      assertThat(to.query(read)).isEqualTo(from.query(read));
    }
  }

  private static Resp restore(RespClient from, RespClient to) {
    return to.query("RESTORE", "k", 0, from.query("DUMP", "k").text(), "REPLACE");
  }

  private static Command setFields(List<String> fields) {
    return Command.of(
        "HSET",
        "k",
        IntStream.range(0, fields.size())
            .mapToObj(i -> List.of(fields.get(i), fields.get(i / 2)))
            .toList());
  }

  private List<List<String>> collections() {
    return textKinds().stream()
        .flatMap(texts -> SIZES.stream().map(size -> dice.several(size, size, texts)))
        .toList();
  }

  private List<Supplier<String>> textKinds() {
    return List.of(
        () -> Integer.toString(dice.between(-30_000, 30_000)),
        () -> Integer.toString(dice.between(-1 << 30, 1 << 30)),
        this::number,
        () -> dice.text("ab", dice.between(0, 60)),
        () -> dice.oneIn(50) ? dice.text("ab", dice.nearValueBoundary()) : dice.value());
  }

  /// Near a power of two, where the width of an integer changes.
  private String number() {
    long power = 1L << dice.between(0, 63);
    return Long.toString((dice.oneIn(2) ? power : -power) + dice.between(-1, 1));
  }

  private String score() {
    return switch (dice.between(0, 3)) {
      case 0 -> dice.oneOf("inf", "-inf", "0", "5e-324", "1.7976931348623157e308", "0.1");
      case 1 -> number();
      default ->
          dice.between(-9, 9) + "." + dice.text("0123456789", 16) + "1e" + dice.between(-300, 300);
    };
  }
}
