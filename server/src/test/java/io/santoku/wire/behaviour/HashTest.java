package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.ManualClock;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HashTest {
  private static final int PACKED = 100;
  private static final int PAGED = 5000;

  private final ManualClock clock = new ManualClock();
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start(clock);
  private final RespClient client = server.connect();

  @Test
  void pairsAreFlatInResp2AndGroupedInResp3() {
    client.call("HSET", "h", "f", "v");
    String pair = "$1\r\nf\r\n$1\r\nv\r\n";

    assertThat(client.call("HGETALL", "h")).isEqualTo("*2\r\n" + pair);
    assertThat(client.call("HRANDFIELD", "h", -2, "WITHVALUES")).isEqualTo("*4\r\n" + pair + pair);
    client.resp3();
    assertThat(client.call("HGETALL", "h")).isEqualTo("%1\r\n" + pair);
    assertThat(client.call("HGETALL", "missing")).isEqualTo("%0\r\n");
    assertThat(client.call("HRANDFIELD", "h", 2, "WITHVALUES")).isEqualTo("*1\r\n*2\r\n" + pair);
  }

  @Test
  void aHashAtBothOfItsPackingLimitsKeepsTheOrderOfInsertion() {
    List<String> fields = IntStream.range(0, 512).mapToObj("%064d"::formatted).toList();
    client.query("HSET", "h", fields.stream().map(field -> List.of(field, field)).toList());

    assertThat(client.query("HKEYS", "h").texts()).isEqualTo(fields);
  }

  @Test
  void aRefusedCommandCreatesNoKey() {
    assertThat(
            client.pipeline(
                List.of(
                    List.of("HSET", "h", "f", "v", "g"),
                    List.of("HINCRBYFLOAT", "h", "f", "inf"),
                    List.of("HSETEX", "h", "EX", -1, "FIELDS", 1, "f", "v"))))
        .allMatch(Resp::isError);
    assertThat(client.query("HSETEX", "h", "FXX", "FIELDS", 1, "f", "v").asLong()).isZero();

    assertThat(client.query("EXISTS", "h").asLong()).isZero();
  }

  @Test
  void settingAFieldRemovesItsDeadlineButArithmeticKeepsIt() {
    client.call("HSETEX", "h", "PX", 1500, "FIELDS", 4, "a", 1, "b", 1, "c", 1, "d", 1);

    client.call("HSET", "h", "a", 2);
    client.call("HINCRBY", "h", "b", 1);
    client.call("HINCRBYFLOAT", "h", "c", 0.5);
    client.call("HSETEX", "h", "KEEPTTL", "FIELDS", 1, "d", 3);

    assertThat(client.query("HVALS", "h").texts()).containsExactly("2", "2", "1.5", "3");
    assertThat(client.query("HTTL", "h", "FIELDS", 5, "a", "b", "c", "d", "e").texts())
        .containsExactly("-1", "2", "2", "2", "-2");
  }

  @Test
  void aFieldLivesThroughItsLastMillisecondAndTakesTheKeyWithIt() {
    client.call("HSETEX", "h", "EX", 1, "FIELDS", 1, "f", "v");

    clock.advance(Duration.ofSeconds(1));
    assertThat(client.query("HGET", "h", "f").text()).isEqualTo("v");
    clock.advance(Duration.ofMillis(1));
    assertThat(client.query("HGET", "h", "f").isNull()).isTrue();
    assertThat(client.query("EXISTS", "h").asLong()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {PACKED, PAGED})
  void noCommandShowsExpiredFields(int size) {
    expire(fill(size));
    client.call("HSET", "h", "kept", "v");
    clock.advance(Duration.ofSeconds(11));

    client.call("MULTI");
    client.call("HLEN", "h");
    client.call("HGETALL", "h");
    client.call("HRANDFIELD", "h", -2);
    client.call("HRANDFIELD", "h", 2);
    client.call("HSCAN", "h", 0, "COUNT", size, "NOVALUES");
    client.call("HINCRBY", "h", "f" + (size - 1), 1);
    client.call("HDEL", "h", "f" + (size - 2));

    assertThat(client.query("EXEC").elements())
        .containsExactly(
            Resp.integer(1),
            bulks("kept", "v"),
            bulks("kept", "kept"),
            bulks("kept"),
            Resp.array(List.of(Resp.bulk("0"), bulks("kept"))),
            Resp.integer(1),
            Resp.integer(0));
  }

  @ParameterizedTest
  @ValueSource(ints = {PACKED, PAGED})
  void fieldsThatNobodyReadsExpireUnderTheKeysNewName(int size) {
    expire(fill(size));
    client.call("RENAME", "h", "renamed");

    clock.advance(Duration.ofSeconds(11));

    eventually(() -> assertThat(client.query("DBSIZE").asLong()).isZero());
    eventually(() -> assertThat(Info.of(client).number("expired_subkeys")).isEqualTo(size));
  }

  @Test
  void aScanShowsEveryFieldThatStaysWhileTheHashShrinks() {
    List<String> fields = fill(PAGED);
    var leaving = new ArrayList<>(fields.subList(PACKED, PAGED));
    var seen = new ArrayList<String>();

    String cursor = "0";
    do {
      Resp step = client.query("HSCAN", "h", cursor, "NOVALUES");
      cursor = step.get(0).text();
      seen.addAll(step.get(1).texts());
      List<String> next = leaving.subList(0, Math.min(100, leaving.size()));
      client.query("HDEL", "h", "missing", next);
      next.clear();
    } while (!cursor.equals("0"));

    assertThat(seen).containsAll(fields.subList(0, PACKED));
    assertThat(client.query("HLEN", "h").asLong()).isEqualTo(PACKED);
  }

  /// Each field's value is its name.
  private List<String> fill(int size) {
    List<String> fields = IntStream.range(0, size).mapToObj(i -> "f" + i).toList();
    client.query("HSET", "h", fields.stream().map(field -> List.of(field, field)).toList());
    return fields;
  }

  private void expire(List<String> fields) {
    assertThat(client.query("HEXPIRE", "h", 10, "FIELDS", fields.size(), fields).texts())
        .containsOnly("1");
  }

  private static Resp bulks(String... texts) {
    return Resp.array(List.of(texts).stream().map(Resp::bulk).toList());
  }
}
