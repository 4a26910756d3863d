package io.santoku.engine.table;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;

import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.KeyHasher;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.testing.Hog;
import io.santoku.engine.testing.Texts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyTableTest {
  private record Stored(String value, long deadline) {}

  private final Random random = new Random(1);
  private final Texts texts = new Texts();
  private final Allocator allocator = new Allocator(64 << 20);
  private final KeyHasher hasher = new KeyHasher(random);
  private final TableWorkspace workspace = new TableWorkspace(allocator, _ -> {});
  private final Directory directory = new Directory(allocator, 1);
  private final KeyTable table = new KeyTable(hasher, directory, 0);
  private final Map<String, Stored> model = new HashMap<>();

  @AfterEach
  void destroyingTheTableFreesExactlyWhatItCounted() {
    while (table.segmentCount() > 0) {
      table.destroyLastSegment(workspace);
    }
    workspace.blocks().close();
    allocator.close();
    texts.close();
    assertThat(table.bytes()).isZero();
  }

  @Test
  void itAgreesWithAMapWhileGrowingAndShrinking() {
    for (int putPercent : new int[] {90, 5, 60, 0}) {
      for (int step = 0; step < 6000; step++) {
        int number = random.nextInt(2000);
        String key = number % 7 == 0 ? "k".repeat(60) + number : "k" + number;
        if (random.nextInt(100) < putPercent) {
          put(
              key,
              Texts.randomValue(random),
              random.nextBoolean() ? NO_DEADLINE : 1L << random.nextInt(63));
        } else {
          remove(key);
        }
      }
      assertMatchesModel();
    }
  }

  @Test
  void itsMemoryFollowsTheNumberOfKeysDownToNothing() {
    fill(5000);
    long fullBytes = table.bytes();
    IntStream.range(50, 5000).forEach(i -> remove("k" + i));
    assertThat(table.bytes()).isLessThan(fullBytes / 30);

    IntStream.range(0, 50).forEach(i -> remove("k" + i));
    workspace.blocks().trim();
    assertThat(table.bytes()).isZero();
    assertThat(allocator.allocatedBytes()).isZero();
  }

  @Test
  void removalNeedsNoMemory() {
    fill(2000);
    workspace.blocks().trim();
    try (var _ = new Hog(allocator)) {
      IntStream.range(10, 2000).forEach(i -> remove("k" + i));
    }
    assertMatchesModel();
  }

  @Test
  void exactlyTheKeysWhoseDeadlinesHavePassedAreFound() {
    for (long now = 1; now < 400; now += 4) {
      for (int step = 0; step < 200 && now < 200; step++) {
        String key = "k" + random.nextInt(4000);
        long deadline = random.nextInt(8) == 0 ? NO_DEADLINE : now + random.nextInt(150);
        long record = find(key);
        if (record != 0 && Records.fitsDeadline(record, deadline)) {
          table.setDeadline(table.hashOf(record), record, deadline);
          model.put(key, new Stored("", deadline));
        } else {
          put(key, "", deadline);
        }
      }
      assertExpiresExactly(now);
    }
    assertThat(table.deadlineCount()).isZero();
    assertThat(table.earliestDeadline()).isEqualTo(Buckets.NEVER);
  }

  @Test
  void samplingReachesEveryKeyThatQualifiesAndNoOther() {
    IntStream.range(0, 1000).forEach(i -> put("k" + i, "", i % 20 == 0 ? 5 : NO_DEADLINE));
    IntStream.range(0, 500).forEach(i -> put("k" + i, "", NO_DEADLINE));
    var any = new HashSet<String>();
    var withDeadline = new HashSet<String>();
    for (int step = 0; step < 3000; step++) {
      any.addAll(keys(found -> table.sample(random.nextLong(), found)));
      List<String> sampled = keys(found -> table.sampleWithDeadline(random.nextLong(), found));
      assertThat(sampled).isNotEmpty();
      withDeadline.addAll(sampled);
    }
    assertThat(any).isEqualTo(model.keySet());
    assertThat(withDeadline).isEqualTo(keysWhoseDeadline(deadline -> deadline == 5));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 30, 600})
  void aScanListsEachLastingKeyOnceHoweverTheTableResizes(int lasting) {
    fill(lasting);
    var expected = Set.copyOf(model.keySet());
    var listed = new RecordList();
    var seen = new ArrayList<String>();
    int passing = 0;
    int cursor = 0;
    do {
      for (int wanted = random.nextInt(1 << random.nextInt(11)); passing != wanted; ) {
        if (passing < wanted) {
          put("passing" + passing++, "", NO_DEADLINE);
        } else {
          remove("passing" + --passing);
        }
      }
      listed.clear();
      cursor = table.scan(cursor, listed);
      seen.addAll(keysOf(listed));
    } while (cursor != 0);

    assertThat(seen).doesNotHaveDuplicates().containsAll(expected);
  }

  @Test
  void relocationFreesSlabsAndLosesNeitherKeysNorDeadlines() {
    IntStream.range(0, 6000).forEach(i -> put("k" + i, Texts.randomValue(random), 1 + i));
    IntStream.range(0, 6000).filter(i -> i % 8 != 0).forEach(i -> remove("k" + i));
    workspace.blocks().trim();
    long countedBytes = table.bytes();

    allocator.beginEvacuation();
    assertThat(allocator.reclaimableBytes()).isPositive();
    for (int segment = 0; segment < table.segmentCount(); segment++) {
      table.relocateSegment(segment, workspace);
    }
    allocator.endEvacuation();

    assertThat(allocator.reclaimableBytes()).isZero();
    assertThat(table.bytes()).isEqualTo(countedBytes);
    assertMatchesModel();
    assertExpiresExactly(3000);
  }

  private void assertExpiresExactly(long now) {
    Set<String> due = keysWhoseDeadline(deadline -> deadline != NO_DEADLINE && deadline < now);
    var removed = new HashSet<String>();
    var expired = new RecordList();
    while (table.earliestDeadline() < now && table.collectExpired(now, expired)) {
      removed.addAll(keysOf(expired));
      keysOf(expired).forEach(this::remove);
      expired.clear();
    }
    assertThat(removed).isEqualTo(due);
  }

  private void assertMatchesModel() {
    assertThat(table.size()).isEqualTo(model.size());
    assertThat(table.deadlineCount()).isEqualTo(keysWhoseDeadline(at -> at != NO_DEADLINE).size());
    model.forEach((key, stored) -> {
      long record = find(key);
      var value = new Slice().wrap(Records.value(record), Records.valueLength(record));
      assertThat(new Stored(value.toString(), Records.deadline(record))).isEqualTo(stored);
    });
  }

  private Set<String> keysWhoseDeadline(LongPredicate wanted) {
    return model.keySet().stream()
        .filter(key -> wanted.test(model.get(key).deadline))
        .collect(Collectors.toSet());
  }

  private void fill(int count) {
    IntStream.range(0, count).forEach(i -> put("k" + i, "value", NO_DEADLINE));
  }

  private long find(String key) {
    Slice bytes = texts.of(key);
    return directory.find(
        0, hasher.hash(bytes.address(), bytes.length()), bytes.address(), bytes.length());
  }

  private void put(String key, String value, long deadline) {
    long old = find(key);
    long record =
        Records.create(
            workspace.blocks(),
            texts.of(key).address(),
            key.length(),
            ValueType.STRING,
            0,
            value.length(),
            deadline);
    Memory.copy(texts.of(value).address(), Records.value(record), value.length());
    if (old == 0) {
      table.insert(table.hashOf(record), record, workspace);
    } else {
      table.replace(table.hashOf(record), old, record);
      workspace.free(old);
    }
    model.put(key, new Stored(value, deadline));
  }

  private void remove(String key) {
    long record = find(key);
    assertThat(record != 0).isEqualTo(model.remove(key) != null);
    if (record != 0) {
      table.remove(table.hashOf(record), record, workspace);
      workspace.free(record);
    }
  }

  private static List<String> keys(Consumer<RecordList> listing) {
    var records = new RecordList();
    listing.accept(records);
    return keysOf(records);
  }

  private static List<String> keysOf(RecordList records) {
    return IntStream.range(0, records.size())
        .mapToLong(records::get)
        .mapToObj(
            record -> new Slice().wrap(Records.key(record), Records.keyLength(record)).toString())
        .toList();
  }
}
