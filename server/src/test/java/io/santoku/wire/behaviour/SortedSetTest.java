package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Command;
import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedSetTest {
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient client = server.connect();

  @ParameterizedTest
  @ValueSource(ints = {20, 3_000})
  void rangesAgreeWithASortedList(int size) {
    var random = new SplittableRandom(size);
    var scores = new HashMap<String, Integer>();
    for (int round = 0; round < 20; round++) {
      random.ints(size, 0, size).forEach(i -> scores.put("m" + i, random.nextInt(50)));
      run(
          "ZADD",
          "z",
          scores.entrySet().stream().map(e -> List.of(e.getValue(), e.getKey())).toList());
      int min = random.nextInt(25);
      int max = min + random.nextInt(25);
      List<String> all = inOrder(scores);
      List<String> range =
          all.stream().filter(m -> scores.get(m) > min && scores.get(m) <= max).toList();

      assertThat(run("ZRANGE", "z", 0, -1).texts()).isEqualTo(all);
      assertThat(run("ZREVRANK", "z", all.get(3)).asLong()).isEqualTo(all.size() - 4);
      assertThat(run("ZRANGE", "z", max, "(" + min, "BYSCORE", "REV", "LIMIT", 2, 300).texts())
          .isEqualTo(range.reversed().stream().skip(2).limit(300).toList());
      assertThat(run("ZREMRANGEBYSCORE", "z", "(" + min, max).asLong()).isEqualTo(range.size());
      range.forEach(scores::remove);
      assertThat(run("ZRANGE", "z", 0, -1).texts()).isEqualTo(inOrder(scores));
    }
  }

  @Test
  void aRangeOfNamesIsFoundWhereverTheNamesAreInOrder() {
    run("ZADD", "z", 1, "a", 2, "b", 2, "c", 3, "d");

    assertThat(run("ZRANGEBYLEX", "z", "(a", "[c").texts()).containsExactly("b", "c");
    assertThat(run("ZREVRANGEBYLEX", "z", "(d", "-").texts()).containsExactly("c", "b", "a");
  }

  @Test
  void aRefusedAdditionChangesNothing() {
    run("ZADD", "z", "inf", "a");

    assertThat(run("ZADD", "z", 1, "b", "nan", "c").text()).endsWith("not a valid float");
    assertThat(run("ZINCRBY", "z", "-inf", "a").text()).endsWith("not a number (NaN)");
    assertThat(run("ZRANGE", "z", 0, -1, "WITHSCORES").texts()).containsExactly("a", "inf");
  }

  @Test
  void theSameScoreAgainDisturbsNoWatcher() {
    run("ZADD", "z", 1, "a");
    run("WATCH", "z");
    run("ZADD", "z", 1, "a");
    run("ZINCRBY", "z", 0, "a");

    run("MULTI");
    assertThat(run("EXEC").isNull()).isFalse();
  }

  @Test
  void weightsApplyToPlainSetsAndKeepTheSignOfZero() {
    run("ZADD", "z", 0, "zero", "inf", "both");
    run("SADD", "s", "both", "plain");

    assertThat(run("ZUNION", 2, "z", "s", "WEIGHTS", -1, "inf", "WITHSCORES").texts())
        .containsExactly("both", "0", "zero", "-0", "plain", "inf");
  }

  @Test
  void manyOperandsMayIncludeTheDestination() {
    run("ZADD", "z", IntStream.range(0, 200).mapToObj(i -> List.of(i, i)).toList());
    run("ZADD", "few", 1, 7, 1, 8);

    assertThat(run("ZDIFFSTORE", "z", 40, "z", Collections.nCopies(39, "few")).asLong())
        .isEqualTo(198);
    assertThat(run("ZINTERSTORE", "z", 40, Collections.nCopies(40, "z")).asLong()).isEqualTo(198);
    assertThat(run("ZSCORE", "z", 9).text()).isEqualTo("360");
  }

  @Test
  void aScanOfALargeSetPrintsSeventeenDigits() {
    run("ZADD", "z", 0.1, "a", 1e-7, "b", 1e17, "c", 5, "d");
    assertThat(run("ZSCAN", "z", 0).get(1).texts())
        .contains("0.1", "1e-7", "100000000000000000", "5");

    run("ZADD", "z", 0, "long".repeat(20));
    assertThat(run("ZSCAN", "z", 0, "COUNT", 100).get(1).texts())
        .contains("0.10000000000000001", "9.9999999999999995e-08", "1e+17", "5");
  }

  @Test
  void randomMembersAreDistinctAndHaveTheirOwnScores() {
    run("ZADD", "z", IntStream.range(0, 1000).mapToObj(i -> List.of(i, i)).toList());

    assertThat(client.resp3().query("ZRANDMEMBER", "z", 50, "WITHSCORES").elements())
        .hasSize(50)
        .doesNotHaveDuplicates()
        .allSatisfy(pair -> assertThat(pair.get(1).text()).isEqualTo(pair.get(0).text()));
  }

  @Test
  void aBlockedPopIsServedByAStore() {
    RespClient waiter = server.connect();
    waiter.send("BZPOPMAX", "other", "z", 0);
    assertThat(waiter.staysSilentFor(Duration.ofMillis(50))).isTrue();

    run("ZADD", "source", 1, "a", 2, "b");
    run("ZUNIONSTORE", "z", 1, "source");
    assertThat(waiter.read().texts()).containsExactly("z", "b", "2");
  }

  private static List<String> inOrder(Map<String, Integer> scores) {
    return scores.keySet().stream().sorted().sorted(Comparator.comparing(scores::get)).toList();
  }

  private Resp run(Object... parts) {
    return client.query(Command.of(parts).words().toArray());
  }
}
