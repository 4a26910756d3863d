package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.Transaction;
import io.santoku.engine.tuple.Messages;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SpacesTest extends SpaceFixture {
  private final Random random = new Random(1);

  @Test
  void scalarsSortByKindAndNumbersByValue() {
    List<Object> sorted =
        List.of(
            false,
            true,
            Double.NEGATIVE_INFINITY,
            -1e300,
            Long.MIN_VALUE,
            -101L,
            -100L,
            -1.5,
            -1L,
            new BigDecimal("-0.101"),
            -0.1,
            0L,
            1e-300,
            0.1,
            1L,
            10L,
            10.5,
            (1L << 53) + 1,
            Messages.unsigned(-1),
            0x1p64,
            Double.POSITIVE_INFINITY,
            "",
            "\0",
            "\0a",
            "\1",
            "a",
            "a\0",
            "ab");
    createSpace(512, "scalar");
    var shuffled = new ArrayList<>(sorted);
    Collections.shuffle(shuffled, random);
    shuffled.forEach(value -> insert(512, value));
    assertThat(select(512, 0, IteratorType.ALL))
        .map(row -> (Object) row.getFirst())
        .isEqualTo(sorted);
    assertThatThrownBy(() -> insert(512, 10.0)).hasMessageContaining("Duplicate key");
  }

  @Test
  void everyIteratorTakesAPartialKeyOfASecondaryIndex() {
    createSpace(512, "integer");
    insert(
        SystemSpaces.INDEX,
        512,
        1,
        "by",
        "tree",
        Map.of("unique", false),
        List.of(List.of(1, "unsigned"), List.of(2, "string")));
    LongStream.range(-3, 3).forEach(id -> insert(512, id, (id + 3) / 2, "x"));
    assertThat(ids(512, 1, IteratorType.EQ, 1)).containsExactly(-1L, 0L);
    assertThat(ids(512, 1, IteratorType.REQ, 1)).containsExactly(0L, -1L);
    assertThat(ids(512, 1, IteratorType.LT, 1)).containsExactly(-2L, -3L);
    assertThat(ids(512, 1, IteratorType.LE, 1)).containsExactly(0L, -1L, -2L, -3L);
    assertThat(ids(512, 1, IteratorType.GE, 1)).containsExactly(-1L, 0L, 1L, 2L);
    assertThat(ids(512, 1, IteratorType.GT, 1)).containsExactly(1L, 2L);
  }

  @Test
  void aWriteThatBreaksALaterIndexLeavesTheEarlierOnesAlone() {
    createSpace(512, "unsigned");
    insert(SystemSpaces.INDEX, 512, 1, "a", "tree", Map.of(), List.of(List.of(1, "unsigned")));
    insert(SystemSpaces.INDEX, 512, 2, "b", "hash", Map.of(), List.of(List.of(2, "unsigned")));
    insert(512, 1, 1, 1);
    assertThatThrownBy(() -> insert(512, 2, 2, 1)).hasMessageContaining("index 'b'");
    assertThat(ids(512, 1, IteratorType.ALL)).containsExactly(1L);
  }

  @Test
  void aChangeOfTheSchemaIsUndoneWithItsTransaction() {
    run(() -> {
      Transaction.Savepoint start = transaction.makeUndoable();
      createSpace(512, "unsigned");
      insert(512, 1);
      transaction.rollBackTo(start);
    });
    assertThat(catalog.schema().find(512)).isNull();
    createSpace(512, "unsigned");
    assertThat(select(512, 0, IteratorType.ALL)).isEmpty();
  }

  @Test
  void anIndexBuiltInStepsFollowsTheWritesBetweenThem() {
    createSpace(512, "unsigned");
    LongStream.range(0, 2000).forEach(id -> insert(512, 2 * id, -2 * id));
    byte[] row = Messages.tuple(512, 1, "by", "tree", Map.of(), List.of(List.of(1, "integer")));
    IndexBuild build =
        call(() -> Objects.requireNonNull(IndexBuild.begin(spaces, SystemSpaces.INDEX, row)));
    for (long odd = 1; call(() -> build.step(spaces)); odd += 510) {
      insert(512, odd, -odd);
    }
    run(() -> spaces.writer().insert(catalog.schema().space(SystemSpaces.INDEX), row));
    run(() -> build.close(spaces));
    assertThat(select(512, 1, IteratorType.LE))
        .hasSizeGreaterThan(2000)
        .isEqualTo(select(512, 0, IteratorType.ALL));
  }

  @Test
  void aPrimaryKeyThatWasHalfBuiltLeavesNothingAfterARestart() {
    createSpace(512, "unsigned");
    createIndex(512, 1, "tree", Map.of(), List.of(1, "integer"));
    LongStream.range(0, 2000).forEach(id -> insert(512, id, -id));
    long keys = countSystemKeys();
    byte[] row = Messages.tuple(512, 0, "pk", "tree", Map.of(), List.of(List.of(1, "integer")));
    run(() ->
        Objects.requireNonNull(IndexBuild.begin(spaces, SystemSpaces.INDEX, row)).step(spaces));
    assertThat(countSystemKeys()).isEqualTo(keys + 2);
    new Catalog(store, engine.allocator()).load();
    assertThat(countSystemKeys()).isEqualTo(keys);
    assertThat(StoredSpaces.count(store)).isEqualTo(1);
  }
}
