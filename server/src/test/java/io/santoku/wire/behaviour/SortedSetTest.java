package io.santoku.wire.behaviour;

import static io.santoku.wire.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Info;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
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
      client.query(
          "ZADD",
          "z",
          scores.entrySet().stream().map(e -> List.of(e.getValue(), e.getKey())).toList());
      int min = random.nextInt(25);
      int max = min + random.nextInt(25);
      List<String> all = inOrder(scores);
      List<String> range =
          all.stream().filter(m -> scores.get(m) > min && scores.get(m) <= max).toList();

      assertThat(client.query("ZRANGE", "z", 0, -1).texts()).isEqualTo(all);
      assertThat(client.query("ZREVRANK", "z", all.get(3)).asLong()).isEqualTo(all.size() - 4);
      assertThat(
              client
                  .query("ZRANGE", "z", max, "(" + min, "BYSCORE", "REV", "LIMIT", 2, 300)
                  .texts())
          .isEqualTo(range.reversed().stream().skip(2).limit(300).toList());
      assertThat(client.query("ZREMRANGEBYSCORE", "z", "(" + min, max).asLong())
          .isEqualTo(range.size());
      range.forEach(scores::remove);
      assertThat(client.query("ZRANGE", "z", 0, -1).texts()).isEqualTo(inOrder(scores));
    }
  }

  @Test
  void aRangeOfNamesIsFoundWhereverTheNamesAreInOrder() {
    client.query("ZADD", "z", 1, "a", 2, "b", 2, "c", 3, "d");

    assertThat(client.query("ZRANGEBYLEX", "z", "(a", "[c").texts()).containsExactly("b", "c");
    assertThat(client.query("ZREVRANGEBYLEX", "z", "(d", "-").texts())
        .containsExactly("c", "b", "a");
  }

  @Test
  void aRefusedAdditionChangesNothing() {
    client.query("ZADD", "z", "inf", "a");

    assertThat(client.query("ZADD", "z", 1, "b", "nan", "c").text()).endsWith("not a valid float");
    assertThat(client.query("ZINCRBY", "z", "-inf", "a").text()).endsWith("not a number (NaN)");
    assertThat(client.query("ZRANGE", "z", 0, -1, "WITHSCORES").texts())
        .containsExactly("a", "inf");
  }

  @Test
  void theSameScoreAgainDisturbsNoWatcher() {
    client.query("ZADD", "z", 1, "a");
    client.query("WATCH", "z");
    client.query("ZADD", "z", 1, "a");
    client.query("ZINCRBY", "z", 0, "a");

    client.query("MULTI");
    assertThat(client.query("EXEC").isNull()).isFalse();
  }

  @Test
  void weightsApplyToPlainSetsAndKeepTheSignOfZero() {
    client.query("ZADD", "z", 0, "zero", "inf", "both");
    client.query("SADD", "s", "both", "plain");

    assertThat(client.query("ZUNION", 2, "z", "s", "WEIGHTS", -1, "inf", "WITHSCORES").texts())
        .containsExactly("both", "0", "zero", "-0", "plain", "inf");
  }

  @Test
  void manyOperandsMayIncludeTheDestination() {
    client.query("ZADD", "z", IntStream.range(0, 200).mapToObj(i -> List.of(i, i)).toList());
    client.query("ZADD", "few", 1, 7, 1, 8);

    assertThat(client.query("ZDIFFSTORE", "z", 40, "z", Collections.nCopies(39, "few")).asLong())
        .isEqualTo(198);
    assertThat(client.query("ZINTERSTORE", "z", 40, Collections.nCopies(40, "z")).asLong())
        .isEqualTo(198);
    assertThat(client.query("ZSCORE", "z", 9).text()).isEqualTo("360");
  }

  @Test
  void aScanOfALargeSetPrintsSeventeenDigits() {
    client.query("ZADD", "z", 0.1, "a", 1e-7, "b", 1e17, "c", 5, "d");
    assertThat(client.query("ZSCAN", "z", 0).get(1).texts())
        .contains("0.1", "1e-7", "100000000000000000", "5");

    client.query("ZADD", "z", 0, "long".repeat(20));
    assertThat(client.query("ZSCAN", "z", 0, "COUNT", 100).get(1).texts())
        .contains("0.10000000000000001", "9.9999999999999995e-08", "1e+17", "5");
  }

  @Test
  void randomMembersAreDistinctAndHaveTheirOwnScores() {
    client.query("ZADD", "z", IntStream.range(0, 1000).mapToObj(i -> List.of(i, i)).toList());

    assertThat(client.resp3().query("ZRANDMEMBER", "z", 50, "WITHSCORES").elements())
        .hasSize(50)
        .doesNotHaveDuplicates()
        .allSatisfy(pair -> assertThat(pair.get(1).text()).isEqualTo(pair.get(0).text()));
  }

  @Test
  void aBlockedPopIsServedByAStore() {
    RespClient waiter = server.connect();
    waiter.send("BZPOPMAX", "other", "z", 0);
    eventually(() -> assertThat(Info.of(client).number("blocked_clients")).isOne());

    client.query("ZADD", "source", 1, "a", 2, "b");
    client.query("ZUNIONSTORE", "z", 1, "source");
    assertThat(waiter.read().texts()).containsExactly("z", "b", "2");
  }

  private static List<String> inOrder(Map<String, Integer> scores) {
    return scores.keySet().stream().sorted().sorted(Comparator.comparing(scores::get)).toList();
  }
}
