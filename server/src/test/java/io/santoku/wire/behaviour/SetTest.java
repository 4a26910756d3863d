package io.santoku.wire.behaviour;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SetTest {
  private static final int PACKED = 40;
  private static final int PAGED = 200;

  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient client = server.connect();

  @Test
  void aSmallSetOfIntegersIsListedInOrder() {
    client.call("SADD", "s", 10, -3, 2);

    assertThat(client.resp3().call("SMEMBERS", "s"))
        .isEqualTo("~3\r\n$2\r\n-3\r\n$1\r\n2\r\n$2\r\n10\r\n");
  }

  @Test
  void aCountMakesTheReplyAnArray() {
    client.call("SADD", "s", "m");

    assertThat(client.call("SRANDMEMBER", "s")).isEqualTo("$1\r\nm\r\n");
    assertThat(client.call("SRANDMEMBER", "s", 1)).isEqualTo("*1\r\n$1\r\nm\r\n");
    assertThat(client.call("SRANDMEMBER", "missing")).isEqualTo("$-1\r\n");
    assertThat(client.call("SRANDMEMBER", "missing", 1)).isEqualTo("*0\r\n");
  }

  /// The bounds are ten standard deviations from the mean.
  @ParameterizedTest
  @CsvSource({"40, 10", "40, -10", "200, 10", "200, 100", "200, -100"})
  void samplesAreFair(int size, int count) {
    List<String> members = fill("s", 0, size);
    var drawn = new ArrayList<String>();
    while (drawn.size() < 400 * size) {
      List<String> sample = client.query("SRANDMEMBER", "s", count).texts();
      assertThat(count < 0 ? sample.stream() : sample.stream().distinct()).hasSize(Math.abs(count));
      drawn.addAll(sample);
    }

    assertThat(drawn.stream().collect(groupingBy(identity(), counting())))
        .containsOnlyKeys(members)
        .allSatisfy((_, times) -> assertThat(times).isBetween(200L, 600L));
  }

  @Test
  void aSampleTooLongToSendIsRefused() {
    client.call("SADD", "s", "m");

    assertThat(client.query("SRANDMEMBER", "s", -Long.MAX_VALUE).text()).contains("out of range");
    assertThat(client.query("SRANDMEMBER", "s", Long.MAX_VALUE).texts()).containsExactly("m");
  }

  @Test
  void aSampleStopsAtTheClientsOutputLimit() {
    client.call("SADD", "s", "m");
    client.call("CONFIG", "SET", "client-output-buffer-limit", "normal 100kb 0 0");

    client.send("SRANDMEMBER", "s", -Long.MAX_VALUE);

    assertThat(client.readUntilClosed()).hasSizeLessThan(200 << 10);
    assertThat(server.connect().query("SCARD", "s").asLong()).isOne();
  }

  @ParameterizedTest
  @ValueSource(ints = {PACKED, PAGED})
  void poppingGivesEachMemberOnceAndThenDeletesTheKey(int size) {
    List<String> members = fill("s", 0, size);

    var popped = new ArrayList<>(client.query("SPOP", "s", size / 2).texts());
    popped.add(client.query("SPOP", "s").text());
    popped.addAll(client.query("SPOP", "s", size).texts());

    assertThat(popped).containsExactlyInAnyOrderElementsOf(members);
    assertThat(client.query("EXISTS", "s").asLong()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {PACKED, PAGED})
  void manySetsCombine(int size) {
    List<String> keys = IntStream.range(0, 30).mapToObj(i -> "s" + i).toList();
    IntStream.range(0, 30).forEach(i -> fill(keys.get(i), i, size + i));

    assertThat(client.query("SINTER", keys).texts())
        .containsExactlyInAnyOrderElementsOf(range(29, size));
    assertThat(client.query("SUNION", keys).texts())
        .containsExactlyInAnyOrderElementsOf(range(0, size + 29));
    assertThat(client.query("SDIFF", keys).texts()).containsExactly("m0");
    assertThat(client.query("SINTERCARD", 30, keys, "LIMIT", 5).asLong()).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(ints = {PACKED, PAGED})
  void aResultMayReplaceOneOfItsSourcesAndDropsItsDeadline(int size) {
    fill("a", 0, size);
    fill("b", 0, 10);
    client.call("EXPIRE", "a", 100);

    assertThat(client.query("SDIFFSTORE", "a", "a", "b").asLong()).isEqualTo(size - 10);

    assertThat(client.query("SMEMBERS", "a").texts())
        .containsExactlyInAnyOrderElementsOf(range(10, size));
    assertThat(client.query("TTL", "a").asLong()).isEqualTo(-1);
  }

  @Test
  void aMoveToAnotherTypeLosesNothing() {
    client.call("SADD", "s", "m");
    client.call("SET", "text", "v");

    assertThat(client.query("SMOVE", "s", "text", "m").text()).startsWith("WRONGTYPE");
    assertThat(client.query("SMEMBERS", "s").texts()).containsExactly("m");
  }

  private List<String> fill(String key, int first, int end) {
    List<String> members = range(first, end);
    client.query("SADD", key, members);
    return members;
  }

  private static List<String> range(int first, int end) {
    return IntStream.range(first, end).mapToObj(i -> "m" + i).toList();
  }
}
