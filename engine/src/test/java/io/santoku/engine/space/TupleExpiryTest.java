package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.testing.Concurrently;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TupleExpiryTest extends SpaceFixture {
  private static final int ID = 512;
  private static final Map<String, Boolean> EXPIRES = Map.of("unique", false, "expires", true);

  private final AtomicLong millis;

  TupleExpiryTest() {
    var clock = new AtomicLong();
    super(() -> Instant.ofEpochMilli(clock.get()));
    this.millis = clock;
  }

  @ParameterizedTest
  @ValueSource(strings = {"unsigned", "integer", "double", "number"})
  void exactlyTheDueTuplesGoFromEveryIndex(String type) {
    var random = new Random(1);
    boolean isWhole = type.equals("unsigned") || type.equals("integer");
    createSpace(ID, "unsigned");
    createIndex(ID, 1, "tree", EXPIRES, Map.of("field", 1, "type", type, "is_nullable", true));
    createIndex(ID, 2, "bitset", Map.of("unique", false), List.of(0, "unsigned"));
    var deadlines = new TreeMap<Long, Long>();
    for (int round = 0; round < 8; round++) {
      for (int i = 0; i < 300; i++) {
        long id = random.nextInt(1000);
        long deadline = (millis.get() / 1000 + random.nextInt(1, 4)) * 1000 + (isWhole ? 0 : 250);
        boolean isForEver = random.nextInt(10) == 0;
        if (isForEver) {
          replace(ID, id);
        } else {
          replace(ID, id, isWhole ? (Object) (deadline / 1000) : (Object) (deadline / 1000.0));
        }
        deadlines.put(id, isForEver ? Long.MAX_VALUE : deadline);
      }
      long now = millis.addAndGet(750);
      deadlines.values().removeIf(deadline -> deadline <= now);
      awaitIds(List.copyOf(deadlines.keySet()));
      assertThat(ids(ID, 2, IteratorType.ALL)).isEqualTo(List.copyOf(deadlines.keySet()));
    }
  }

  @Test
  void nothingGoesWhileTheStoreMayNotDelete() {
    insert(SystemSpaces.SPACE, ID, 1, "events", "memtx", 0, Map.of(), List.of());
    createIndex(ID, 0, "tree", Map.of("expires", true), List.of(0, "unsigned"));
    insert(ID, 5);
    insert(ID, 6);
    store.setHoldsDeletions(true);
    millis.set(5000);
    var chore = new TupleExpiry(catalog, transaction);
    while (chore.work()) {}
    chore.close();
    assertThat(ids(ID, 0, IteratorType.ALL)).containsExactly(5L, 6L);
    store.setHoldsDeletions(false);
    awaitIds(List.of(6L));
  }

  @Test
  void onlyATreeOfNumbersCanExpire() {
    createSpace(ID, "unsigned");
    assertThatThrownBy(() -> createIndex(ID, 1, "tree", EXPIRES, List.of(1, "string")))
        .hasMessageContaining("expires needs a TREE index");
    assertThatThrownBy(() -> createIndex(ID, 1, "bitset", EXPIRES, List.of(1, "unsigned")))
        .hasMessageContaining("expires needs a TREE index");
  }

  private void awaitIds(List<Long> expected) {
    Concurrently.await("the due tuples go", () -> ids(ID, 0, IteratorType.ALL).equals(expected));
  }
}
