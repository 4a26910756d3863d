package io.santoku.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Every type of collection against a plain model, from empty to many pages and back.
class CollectionsTest extends StoreFixture {
  private static final Model.Key KEY = new Model.Key(0, "key");

  private final Random random = new Random(11);
  private final RandomChanges changes = new RandomChanges(client, random);

  @Retention(RetentionPolicy.RUNTIME)
  @ParameterizedTest
  @EnumSource(value = ValueType.class, mode = EnumSource.Mode.EXCLUDE, names = "STRING")
  @interface ForEachType {}

  @ForEachType
  void smallOnesMatchTheModel(ValueType type) {
    for (int round = 0; round < 400; round++) {
      changes.changeItems(KEY, type, 5, 1 + round / 8, 45);
      assertThatTheModelMatches();
    }
  }

  @ForEachType
  void largeOnesGrowAndShrinkAndGiveTheirMemoryBack(ValueType type) {
    for (int round = 0; round < 4; round++) {
      changes.changeItems(KEY, type, 20_000, 40_000, 5);
      assertThatTheModelMatches();
    }
    long grownBytes = store.usedBytes();
    for (int round = 0; round < 4; round++) {
      changes.changeItems(KEY, type, type == ValueType.LIST ? 10_000 : 30_000, 40_000, 98);
      assertThatTheModelMatches();
    }
    assertThat(store.usedBytes()).isLessThan(grownBytes / 3);
    client.run(() ->
        assertThat(store.usedBytes() - client.find("key").footprintBytes()).isBetween(0L, 200L));
    client.delete("key");
    assertThat(store.usedBytes()).isZero();
  }

  @ForEachType
  void aLargeOneIsFreedInTheBackground(ValueType type) {
    changes.changeItems(KEY, type, 20_000, 40_000, 0);
    long allocated = allocator.allocatedBytes();
    client.delete("key");
    assertThat(store.keysAwaitingRelease()).isEqualTo(1);
    keepHouseAfter(Duration.ZERO);
    assertThat(store.keysAwaitingRelease()).isZero();
    keeper.tick();
    transaction.trim();
    assertThat(allocator.allocatedBytes()).isLessThan(allocated / 10);
  }

  @ForEachType
  void changesAreUndoneWithoutMemory(ValueType type) {
    changes.changeItems(KEY, type, 3000, 4000, 0);
    var before = changes.expected();
    long bytes = store.usedBytes();
    client.run(() -> {
      var start = transaction.makeUndoable();
      changes.changeItems(KEY, type, 3000, 4000, 90);
      changes.changeItems(KEY, type, 3000, 8000, 10);
      try (var _ = exhaustMemory()) {
        transaction.rollBackTo(start);
      }
    });
    assertThat(client.data()).isEqualTo(before);
    assertThat(store.usedBytes()).isEqualTo(bytes);
  }

  @ForEachType
  void aChangeThatFindsNoMemoryChangesNothing(ValueType type) {
    changes.changeItems(KEY, type, 3000, 9000, 0);
    int refused = 0;
    try (var _ = exhaustMemory()) {
      for (int i = 0; i < 5000; i++) {
        try {
          changes.changeItems(KEY, type, 1, 9000, 30);
        } catch (MemoryExhaustedException full) {
          refused++;
        }
      }
    }
    assertThat(refused).isPositive();
    assertThatTheModelMatches();
  }

  @ForEachType
  void compactionMovesTheirPages(ValueType type) {
    for (int round = 0; round < 200; round++) {
      for (int key = 0; key < 12; key++) {
        changes.changeItems(new Model.Key(0, "key" + key), type, 80, 100_000, 0);
      }
    }
    for (int key = 1; key < 12; key++) {
      client.delete("key" + key);
    }
    keepHouseAfter(Duration.ZERO);
    keeper.tick();
    transaction.trim();
    var data = client.data();
    long reclaimable = allocator.reclaimableBytes();

    var compactor = new Compactor(allocator, List.of(keeper));
    compactor.startIfWorthwhile(false);
    while (compactor.work(1)) {}

    assertThat(allocator.reclaimableBytes()).isLessThan(reclaimable / 4);
    assertThat(client.data()).isEqualTo(data);
  }

  @ParameterizedTest
  @ValueSource(ints = {30, 9000})
  void aSortedSetIsReachedByRankByMemberAndByScore(int size) {
    changes.changeItems(KEY, ValueType.SORTED_SET, 2 * size, size, 20);
    client.run(() -> {
      var set = new SortedSetValue(transaction).open(client.find("key"));
      List<String> members = Contents.walk(set, () -> set.name().toString());
      List<Double> scores = Contents.walk(set, set::score);
      for (int rank = 0; rank < members.size(); rank += 1 + size / 100) {
        double score = scores.get(rank);
        assertThat(set.seek(rank) ? set.name().toString() : null).isEqualTo(members.get(rank));
        assertThat(set.seek(client.texts.of(members.get(rank))) ? set.rank() : -1).isEqualTo(rank);
        assertThat(set.countBelow(score, false)).isEqualTo(scores.indexOf(score));
        assertThat(set.countBelow(score, true)).isEqualTo(scores.lastIndexOf(score) + 1);
      }
      var backwards = new ArrayList<String>();
      for (set.seek(set.size()); set.previous(); ) {
        backwards.add(set.name().toString());
      }
      assertThat(backwards.reversed()).isEqualTo(members);
    });
  }

  @Test
  void aScanShowsEveryLastingMemberWhileTheSetGrowsAndShrinks() {
    client.run(() -> {
      var set = new SetValue(transaction).open(client.find("key"));
      List<String> lasting = IntStream.range(0, 600).mapToObj(i -> "lasting" + i).toList();
      lasting.forEach(member -> set.add(client.texts.of(member), Cause.SADD));
      var seen = new HashSet<String>();
      long cursor = 0;
      int step = 0;
      do {
        cursor = set.scan(cursor, () -> seen.add(set.name().toString()));
        for (int i = 0; i < 300; i++) {
          Slice passing = client.texts.of("passing" + (step % 10 * 300 + i));
          assertThat(
                  step % 20 < 10 ? set.add(passing, Cause.SADD) : set.remove(passing, Cause.SREM))
              .isTrue();
        }
        step++;
      } while (cursor != 0);
      assertThat(seen).containsAll(lasting);
    });
  }

  @Test
  void randomMembersAreAboutEquallyLikely() {
    var draws = new HashMap<String, Integer>();
    client.run(() -> {
      var set = new SetValue(transaction).open(client.find("key"));
      IntStream.range(0, 200).forEach(i -> set.add(client.texts.of("m" + i), Cause.SADD));
      for (int i = 0; i < 200 * 1000 && set.random(); i++) {
        draws.merge(set.name().toString(), 1, Integer::sum);
      }
    });
    assertThat(draws).hasSize(200);
    assertThat(draws.values()).allMatch(count -> count > 700 && count < 1300);
  }

  @Test
  void aSmallSetOfIntegersIsInTheirOrder() {
    client.run(() -> {
      var set = new SetValue(transaction).open(client.find("key"));
      Stream.of("10", "-2", "9", "0", "-30", "x", "1")
          .forEach(member -> set.add(client.texts.of(member), Cause.SADD));
      assertThat(Contents.walk(set, () -> set.name().toString()))
          .containsExactly("-30", "-2", "0", "9", "10", "x", "1");
    });
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 5000})
  void aDraftReplacesAKeyWhenItIsStored(int size) {
    client.set("key", "old");
    List<String> elements = IntStream.range(0, size).mapToObj(Integer::toString).toList();
    client.run(() -> {
      try (ListValue draft = new ListValue(transaction).draft()) {
        elements.forEach(
            element -> draft.insert(draft.size(), client.texts.of(element), Cause.NONE));
        assertThat(client.find("key").value()).hasToString("old");
        draft.storeAs(client.find("key"), 1L << 46, Cause.SORTSTORE);
      }
    });
    assertThat(client.data().get(KEY))
        .isEqualTo(size == 0 ? null : new Model.Stored(elements, 1L << 46));
  }

  @Test
  void aKeyIsNotTakenForAnotherType() {
    changes.changeItems(KEY, ValueType.SET, 3, 10, 0);
    client.run(() -> {
      assertThatThrownBy(client.find("key")::value).isInstanceOf(WrongTypeException.class);
      assertThatThrownBy(() -> new HashValue(transaction).open(client.find("key")))
          .isInstanceOf(WrongTypeException.class);
    });
    assertThatTheModelMatches();
  }

  private void assertThatTheModelMatches() {
    assertThat(client.data().equals(changes.expected())).as("the store equals the model").isTrue();
  }
}
