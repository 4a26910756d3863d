package io.santoku.wire.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.wire.Resp;
import io.santoku.wire.RespClient;
import io.santoku.wire.ServerUnderTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListTest {
  @AutoClose private final ServerUnderTest server = ServerUnderTest.start();
  private final RespClient client = server.connect();

  @ParameterizedTest
  @ValueSource(ints = {10, 100, 3_000})
  void searchesAndRemovalsAgreeWithAPlainList(int length) {
    var random = new SplittableRandom(length);
    for (int round = 0; round < 20; round++) {
      var model = new ArrayList<String>();
      Stream.generate(() -> random.nextBoolean() ? "x" : "y".repeat(random.nextInt(200)))
          .limit(length)
          .forEach(model::add);
      client.query("DEL", "list");
      client.query("RPUSH", "list", model);
      int count = random.nextInt(-length, length) / 2;
      List<Integer> all =
          IntStream.range(0, length).filter(i -> model.get(i).equals("x")).boxed().toList();
      List<Integer> found =
          (count < 0 ? all.reversed() : all)
              .stream().limit(count == 0 ? length : Math.abs(count)).toList();

      Resp positions =
          client.query("LPOS", "list", "x", "RANK", count < 0 ? -1 : 1, "COUNT", Math.abs(count));
      assertThat(positions.elements()).isEqualTo(found.stream().map(Resp::integer).toList());

      assertThat(client.query("LREM", "list", count, "x").asLong()).isEqualTo(found.size());
      found.stream().sorted(Collections.reverseOrder()).mapToInt(i -> i).forEach(model::remove);
      assertThat(elementsOf("list")).isEqualTo(model);
    }
  }

  @Test
  void aListOfOneKeepsItsDeadlineWhenItIsRotated() {
    client.query("RPUSH", "list", "only");
    client.query("PEXPIREAT", "list", 4_000_000_000_000L);

    assertThat(client.query("RPOPLPUSH", "list", "list").text()).isEqualTo("only");
    assertThat(elementsOf("list")).containsExactly("only");
    assertThat(client.query("PEXPIRETIME", "list").asLong()).isEqualTo(4_000_000_000_000L);
  }

  @Test
  void aRefusedMoveLeavesTheElementWhereItWas() {
    client.query("RPUSH", "list", "a", "b");
    client.query("SET", "string", "s");

    assertThat(client.query("LMOVE", "list", "string", "LEFT", "LEFT").text())
        .startsWith("WRONGTYPE");
    client.query("CONFIG", "SET", "maxmemory", 1);
    assertThat(client.query("LMOVE", "list", "other", "LEFT", "LEFT").text()).startsWith("OOM");
    assertThat(elementsOf("list")).containsExactly("a", "b");
  }

  @Test
  void poppingTheLastElementsDeletesTheKey() {
    client.query("RPUSH", "list", "a", "b", "c");

    assertThat(client.call("LMPOP", 2, "none", "list", "RIGHT", "COUNT", 2))
        .isEqualTo("*2\r\n$4\r\nlist\r\n*2\r\n$1\r\nc\r\n$1\r\nb\r\n");
    assertThat(client.query("BLPOP", "none", "list", 0).texts()).containsExactly("list", "a");
    assertThat(client.query("EXISTS", "list").asLong()).isZero();
  }

  @Test
  void aBlockingMoveHasOneNullForATimeoutAndAnotherInATransaction() {
    assertThat(client.call("BRPOPLPUSH", "none", "list", "0.001")).isEqualTo("*-1\r\n");

    client.query("MULTI");
    client.query("BRPOPLPUSH", "none", "list", 0);
    client.query("BLPOP", "none", 0);
    assertThat(client.call("EXEC")).isEqualTo("*2\r\n$-1\r\n*-1\r\n");
  }

  @Test
  void watchersHearOfEveryTrimButNotOfAFruitlessSearch() {
    client.query("RPUSH", "list", "a");

    assertThat(disturbsWatchers("LREM", "list", 0, "b")).isFalse();
    assertThat(disturbsWatchers("LINSERT", "list", "AFTER", "b", "c")).isFalse();
    assertThat(disturbsWatchers("LPOP", "list", 0)).isFalse();
    assertThat(disturbsWatchers("LTRIM", "list", 0, -1)).isTrue();
    assertThat(client.query("TTL", "list").asLong()).isEqualTo(-1);
  }

  private boolean disturbsWatchers(Object... command) {
    client.query("WATCH", "list");
    client.query(command);
    client.query("MULTI");
    return client.query("EXEC").isNull();
  }

  private List<String> elementsOf(String key) {
    return client.query("LRANGE", key, 0, -1).texts();
  }
}
