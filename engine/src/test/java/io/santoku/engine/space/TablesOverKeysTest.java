package io.santoku.engine.space;

import static io.santoku.engine.table.Records.NO_DEADLINE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.Entry;
import io.santoku.engine.HashValue;
import io.santoku.engine.KeyRuleException;
import io.santoku.engine.LockBusyException;
import io.santoku.engine.ManualClock;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.testing.Concurrently;
import io.santoku.engine.testing.Texts;
import io.santoku.engine.tuple.Messages;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TablesOverKeysTest extends SpaceFixture {
  private static final int TABLE = 512;

  private final ManualClock clock = (ManualClock) store.clock();
  private final Random random = new Random(1);
  @AutoClose private final Texts texts = new Texts();

  TablesOverKeysTest() {
    super(new ManualClock());
  }

  @ParameterizedTest
  @CsvSource({
    "integer, -9223372036854775808, -9223372036854775808, -9223372036854775809",
    "integer, 0, 0, -0",
    "integer, 7, 7, 07",
    "integer, 7, 7, ''",
    "unsigned, 18446744073709551615, 18446744073709551615, 18446744073709551616",
    "unsigned, 1, 1, -1",
    "number, 2, 2, 0x2",
    "number, .5e1, 5.0, nan",
    "double, -inf, -inf, 1e999",
    "double, 1E10, 1.0e10, 1d",
    "decimal, 1.50, 1.50, 1e40",
    "boolean, 1, true, yes",
    "uuid, 0000000A-0000-0000-0000-000000000000, 0000000a-0000-0000-0000-000000000000, a-0-0-0-0"
  })
  void textConvertsToAValueAndBack(String type, String text, String printed, String wrong) {
    define(type, false);
    set(1, text);

    assertThatThrownBy(() -> set(1, wrong)).hasMessageEndingWith("must be of type " + type);
    Object value = select(TABLE, 0, IteratorType.EQ, 1).getFirst().get(1);
    insert(TABLE, 2, value);
    run(() ->
        change(
            transaction,
            2,
            entry -> {
              HashValue hash = new HashValue(transaction).open(entry);
              assertThat(hash.first()).isTrue();
              assertThat(hash.value()).hasToString(printed);
            }));
  }

  @Test
  void aRowNeedsAColumnThatIsNotNull() {
    define("string", false);
    set(1, "a");

    assertThatThrownBy(() -> replace(TABLE, 1)).hasMessageContaining("a hash cannot be empty");
    assertThatThrownBy(() -> insert(TABLE, 2)).hasMessageContaining("a hash cannot be empty");
    assertThat(select(TABLE, 1, IteratorType.ALL)).containsExactly(List.of(1L, "a"));
  }

  @Test
  void writersKeepABuildCurrent() {
    var model = new TreeMap<Long, Long>();
    for (long id = 0; id < 2000; id++) {
      set(id, "1");
      model.put(id, 1L);
    }
    Runnable definition = () -> define("integer", false);
    KeyTableBuild build = call(() -> KeyTableBuild.begin(spaces, definition));
    int steps = 0;
    for (boolean more = true; more; steps++) {
      more = call(() -> build.step(spaces));
      assertThat(catalog.schema().find(TABLE)).isNull();
      for (int i = 0; i < 50; i++) {
        long id = random.nextInt(3000);
        if (model.remove(id) != null && random.nextBoolean()) {
          run(() -> change(transaction, id, entry -> entry.delete(Cause.DEL)));
        } else {
          model.put(id, random.nextLong(5));
          set(id, String.valueOf(model.get(id)));
        }
      }
    }
    run(() -> KeyTableBuild.declare(spaces, definition));
    run(() -> build.close(spaces));

    assertThat(steps).isGreaterThan(10);
    assertThat(select(TABLE, 1, IteratorType.ALL))
        .isEqualTo(
            model.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(row -> List.of(row.getKey(), row.getValue()))
                .toList());
  }

  @Test
  void aWriteThatDoesNotFitFailsABuildWhichLeavesNothing() {
    set(1, "a");
    long systemKeys = countSystemKeys();
    Runnable definition = () -> define("string", true);
    KeyTableBuild build = call(() -> KeyTableBuild.begin(spaces, definition));
    while (call(() -> build.step(spaces))) {}
    set(2, "a");

    assertThatThrownBy(() -> run(() -> KeyTableBuild.declare(spaces, definition)))
        .hasMessageContaining("1 key does not fit: 'row:2' (Duplicate key");
    run(() -> build.close(spaces));
    assertThat(catalog.schema().find(TABLE)).isNull();
    assertThat(store.keyRules()).isNull();
    assertThat(countSystemKeys()).isEqualTo(systemKeys);
  }

  @Test
  void aRestartClearsAwayABuild() {
    set(1, "a");
    long systemKeys = countSystemKeys();
    KeyTableBuild build = call(() -> KeyTableBuild.begin(spaces, () -> define("string", true)));
    while (call(() -> build.step(spaces))) {}

    store.finishRecovery();
    assertThat(store.isLoading()).isTrue();
    new Catalog(store, engine.allocator()).load();

    assertThat(store.isLoading()).isFalse();
    assertThat(store.keyRules()).isNull();
    assertThat(countSystemKeys()).isEqualTo(systemKeys);
  }

  @Test
  void anExpiredKeyIsNoRowAndHoldsNoUniqueValue() {
    define("string", true);
    store.setHoldsDeletions(true);
    set(1, "a");
    set(2, "b");
    run(() -> change(transaction, 1, entry -> entry.setDeadline(clock.millis(), Cause.EXPIRE)));
    assertThatThrownBy(() -> set(3, "a")).isInstanceOf(KeyRuleException.class);
    clock.advance(Duration.ofMillis(1));

    Space table = catalog.schema().space(TABLE);
    KeyRange first = KeyRange.startingWith(Messages.tuple("a"));
    assertThat(call(() -> spaces.size(table, table.index(1)))).isOne();
    assertThat(call(() -> spaces.count(table, table.index(1), first))).isZero();
    set(3, "a");
    assertThatThrownBy(() -> set(1, "a")).isInstanceOf(KeyRuleException.class);
    insert(TABLE, 1, "c");
    assertThat(ids(TABLE, 1, IteratorType.ALL)).containsExactly(3L, 2L, 1L);
  }

  @Test
  void aFieldThatHasExpiredIsNullInEveryIndex() {
    define("string", true);
    Space table = catalog.schema().space(TABLE);
    KeyRange nulls = KeyRange.startingWith(Messages.tuple((Object) null));
    set(1, "a");

    setExpired(2, "b");
    assertThat(select(TABLE, 0, IteratorType.EQ, 2)).containsExactly(Arrays.asList(2L, null));
    setExpired(3, "c");
    assertThat(ids(TABLE, 1, IteratorType.ALL)).containsExactly(2L, 3L, 1L);
    setExpired(4, "d");
    assertThat(call(() -> spaces.count(table, table.index(1), nulls))).isEqualTo(3);
    setExpired(5, "e");
    ReadView view = ReadView.open(spaces, catalog.schema(), List.of(table), 1 << 20);
    assertThat(view).isNotNull();
    assertThat(spaces.count(table, table.index(1), nulls)).isEqualTo(4);
    view.close();
  }

  @Test
  void aValueThatHasExpiredCanBeWrittenAgain() {
    define("string", true);
    setExpired(1, "a");
    replace(TABLE, 1, "a");
    setExpired(2, "b");
    insert(TABLE, 3, "b");

    assertThat(select(TABLE, 1, IteratorType.ALL))
        .containsExactly(Arrays.asList(2L, null), List.of(1L, "a"), List.of(3L, "b"));
  }

  @Test
  void anIndexCannotDemandAFieldThatMayExpire() {
    define("string", false);

    assertThatThrownBy(() -> createIndex(TABLE, 2, "tree", Map.of(), List.of(1, "string")))
        .hasMessageContaining("a part must be nullable if its column is");
  }

  @Test
  void aDeclaredReaderDoesNotWaitForARowsPartition() {
    define("string", true);
    set(1, "a");
    Space table = catalog.schema().space(TABLE);
    try (Transaction holder = store.newTransaction()) {
      holder.locks().addEveryPartition();
      holder.beginWhenFree();
      catalog.addLocks(catalog.schema(), TABLE, false, transaction.locks());
      transaction.beginWhenFree();

      assertThatThrownBy(() -> spaces.get(table, table.index(0), Messages.tuple(1)))
          .isInstanceOf(LockBusyException.class);
      holder.commit();
      assertThat(spaces.get(table, table.index(0), Messages.tuple(1))).isNotNull();
      transaction.commit();
    }
  }

  /// Each write moves a unit from one row to another, so only one moment adds up.
  @Test
  void aReadViewShowsOneMoment() {
    int rows = 50;
    define("integer", false);
    var values = new long[rows];
    for (int id = 0; id < rows; id++) {
      set(id, "0");
    }
    var isReading = new AtomicBoolean(true);
    Concurrently.run(
        2,
        thread -> {
          try (Transaction own = store.newTransaction();
              var reader = new Spaces(catalog, own)) {
            for (int round = 0; thread == 0 && round < 200; round++) {
              List<Long> seen = readInSteps(reader, round % 2);
              assertThat(seen).hasSize(rows);
              assertThat(seen.stream().mapToLong(Long::longValue).sum()).isZero();
            }
            while (thread == 1 && isReading.get()) {
              own.beginDynamic();
              for (int change : List.of(1, -1)) {
                int id = random.nextInt(rows);
                values[id] += change;
                set(own, id, Long.toString(values[id]));
              }
              own.commit();
            }
          } finally {
            isReading.set(false);
          }
        });
  }

  private List<Long> readInSteps(Spaces reader, int indexId) {
    Space table = catalog.schema().space(TABLE);
    ReadView view = ReadView.open(reader, catalog.schema(), List.of(table), 1 << 20);
    assertThat(view).isNotNull();
    var seen = new ArrayList<Long>();
    try (Scan scan = reader.scan(table, table.index(indexId), KeyRange.ALL, false)) {
      for (byte[] tuple; (tuple = scan.next()) != null; view.letGo()) {
        seen.add(Row.of(tuple).integer(1));
      }
    } finally {
      view.close();
    }
    return seen;
  }

  /// Over `row:`, with an index on its one other column.
  private void define(String type, boolean isUnique) {
    var format =
        List.of(
            Map.of("name", "id", "type", "integer"),
            Map.of("name", "V", "type", type, "is_nullable", true, "hash_field", "v"));
    insert(
        SystemSpaces.SPACE,
        TABLE,
        1,
        "t",
        "memtx",
        0,
        Map.of("keys", Map.of("prefix", "row:")),
        format);
    createIndex(TABLE, 0, "tree", Map.of(), List.of(0, "integer"));
    createIndex(
        TABLE,
        1,
        "tree",
        Map.of("unique", isUnique),
        Map.of("field", 1, "type", type, "is_nullable", true));
  }

  private void set(long id, String text) {
    run(() -> set(transaction, id, text));
  }

  /// The key has another field, which stays.
  private void setExpired(long id, String text) {
    Consumer<Entry> write =
        entry -> {
          HashValue hash = new HashValue(transaction).open(entry);
          hash.put(texts.of("other"), texts.of(""), NO_DEADLINE, Cause.HSET);
          hash.put(texts.of("v"), texts.of(text), clock.millis(), Cause.HSET);
        };
    run(() -> change(transaction, id, write));
    clock.advance(Duration.ofMillis(1));
  }

  private void set(Transaction writer, long id, String text) {
    change(
        writer,
        id,
        entry ->
            new HashValue(writer)
                .open(entry)
                .put(texts.of("v"), texts.of(text), NO_DEADLINE, Cause.HSET));
  }

  private void change(Transaction writer, long id, Consumer<Entry> change) {
    Slice key = texts.of("row:" + id);
    long hash = store.hash(key.address(), key.length());
    writer
        .enforcement()
        .enforcing(
            () -> change.accept(new Entry(writer).find(0, key.address(), key.length(), hash)));
  }
}
