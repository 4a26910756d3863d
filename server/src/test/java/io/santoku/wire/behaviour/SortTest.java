package io.santoku.wire.behaviour;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortTest {
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient client = server.connect();

  @ParameterizedTest
  @ValueSource(ints = {1, 13, 100, 2_000})
  void everyWindowIsThatOfAFullStableSort(int length) {
    var random = new SplittableRandom(length);
    List<String> elements =
        Stream.generate(() -> random.nextInt(-length, length) + (random.nextBoolean() ? "" : ".0"))
            .limit(length)
            .toList();
    var weights = new HashMap<String, String>();
    elements.stream()
        .filter(_ -> random.nextInt(4) > 0)
        .forEach(
            each -> weights.put(each, "\u00e9".repeat(random.nextInt(10)) + random.nextInt(3)));
    client.query("RPUSH", "list", elements);
    client.pipeline(
        weights.keySet().stream().map(key -> List.of("SET", "w" + key, weights.get(key))).toList());

    Comparator<String> byNumber = comparingDouble(Double::parseDouble);
    checkWindows(elements, byNumber.thenComparing(naturalOrder()), List.of(), random);
    checkWindows(elements, naturalOrder(), List.of("ALPHA"), random);
    checkWindows(
        elements,
        comparing(weights::get, nullsFirst(naturalOrder())),
        List.of("BY", "w*", "ALPHA"),
        random);
  }

  @Test
  void whatAPatternDoesNotFindIsNullInAReplyAndEmptyInAStoredList() {
    client.query("RPUSH", "list", 2, 1);
    client.query("SET", "name:1", "one");
    client.query("RPUSH", "name:2", "of another type");

    assertThat(client.call("SORT", "list", "GET", "name:*"))
        .isEqualTo("*2\r\n$3\r\none\r\n$-1\r\n");
    assertThat(client.query("SORT", "list", "GET", "#", "GET", "name:*", "STORE", "list").asLong())
        .isEqualTo(4);
    assertThat(client.query("LRANGE", "list", 0, -1).texts()).containsExactly("1", "one", "2", "");
  }

  @Test
  void aFailedSortLeavesTheDestinationAndAnEmptyOneDeletesIt() {
    client.query("RPUSH", "list", 1, "two");
    client.query("SET", "sorted", "old");

    assertThat(client.query("SORT", "list", "STORE", "sorted"))
        .isEqualTo(Resp.error("ERR One or more scores can't be converted into double"));
    assertThat(client.query("GET", "sorted").text()).isEqualTo("old");
    assertThat(client.query("SORT", "none", "STORE", "sorted").asLong()).isZero();
    assertThat(client.query("EXISTS", "sorted").asLong()).isZero();
  }

  @Test
  void aDestinationMayBeNamedLikeAnOption() {
    client.query("RPUSH", "list", "b", "a");

    assertThat(client.query("SORT", "list", "STORE", "get", "STORE", "store", "ALPHA").asLong())
        .isEqualTo(2);
    assertThat(client.query("LRANGE", "store", 0, -1).texts()).containsExactly("a", "b");
    assertThat(client.query("EXISTS", "get").asLong()).isZero();
  }

  @Test
  void aResultOfAbsurdSizeIsRefused() {
    client.query("RPUSH", "list", Collections.nCopies(10_000, 1));

    assertThat(client.query("SORT", "list", Collections.nCopies(10_000, List.of("GET", "#"))))
        .isEqualTo(Resp.error("ERR SORT cannot give more than 67108864 results"));
  }

  private void checkWindows(
      List<String> elements, Comparator<String> order, List<String> by, SplittableRandom random) {
    for (int round = 0; round < 12; round++) {
      boolean descending = round % 2 == 1;
      int offset = round < 2 ? 0 : random.nextInt(elements.size() + 1);
      int count = round < 2 ? elements.size() : random.nextInt(30);
      Stream<String> sorted = elements.stream().sorted(descending ? order.reversed() : order);

      assertThat(
              client
                  .query("SORT", "list", by, descending ? "DESC" : "ASC", "LIMIT", offset, count)
                  .texts())
          .isEqualTo(sorted.skip(offset).limit(count).toList());
    }
  }
}
