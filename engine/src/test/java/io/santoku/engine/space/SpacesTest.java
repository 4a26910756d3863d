package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.Databases;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.tuple.Messages;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class SpacesTest extends SpaceFixture {
  private final Random random = new Random(1);

  @Test
  void aTreeKeepsAnyKeysInOrderWhateverItsModel() {
    run(() -> {
      for (int round = 0; round < 20; round++) {
        var model = new TreeMap<byte[], byte[]>(Arrays::compareUnsigned);
        ByteTree tree = spaces.primaryTree.open(TreeName.of(store, true, 600 + round, 0));
        for (int i = 0; i < 600; i++) {
          byte[] key = randomKey();
          tree.expect(List.of(key, key, key, key));
          assertThat(tree.rankOf(key)).isEqualTo(model.headMap(key).size());
          assertThat(tree.seek(key) ? tree.key() : null).isEqualTo(model.ceilingKey(key));
          if (random.nextInt(4) == 0) {
            tree.remove(key);
            model.remove(key);
          } else {
            tree.put(key, key);
            model.put(key, key);
          }
          assertThat(tree.get(key)).isEqualTo(model.get(key));
        }
      }
    });
  }

  @Test
  void expectedKeysAreFoundWhateverChangesMeanwhile() {
    run(() -> {
      var model = new HashMap<Integer, byte[]>();
      ByteTree tree = spaces.primaryTree.open(TreeName.of(store, true, 600, 0));
      for (int round = 0; round < 600; round++) {
        List<Integer> ids = random.ints(40, 0, 4000).boxed().toList();
        tree.expect(ids.stream().map(SpacesTest::keyWithTies).toList());
        for (int id : ids) {
          assertThat(tree.get(keyWithTies(id))).isEqualTo(model.get(id));
          // Most keep their length, so that what was found ahead of time is still there.
          int choice = random.nextInt(40);
          if (choice == 0) {
            tree.remove(keyWithTies(id));
            model.remove(id);
          } else if (choice % 2 == 1) {
            var value = new byte[choice == 1 ? random.nextInt(300) : id % 300];
            random.nextBytes(value);
            tree.put(keyWithTies(id), value);
            model.put(id, value);
          }
        }
      }
      assertThat(tree.size()).isEqualTo(model.size());
      model.forEach((id, value) -> assertThat(tree.get(keyWithTies(id))).isEqualTo(value));
    });
  }

  /// Two at a time differ only after the bytes that the tree compares as a number.
  private static byte[] keyWithTies(int id) {
    return ByteBuffer.allocate(12).putInt(id / 2).putLong(id % 2).array();
  }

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
    assertThat(ids(IteratorType.EQ, 1)).containsExactly(-1L, 0L);
    assertThat(ids(IteratorType.REQ, 1)).containsExactly(0L, -1L);
    assertThat(ids(IteratorType.LT, 1)).containsExactly(-2L, -3L);
    assertThat(ids(IteratorType.LE, 1)).containsExactly(0L, -1L, -2L, -3L);
    assertThat(ids(IteratorType.GE, 1)).containsExactly(-1L, 0L, 1L, 2L);
    assertThat(ids(IteratorType.GT, 1)).containsExactly(1L, 2L);
  }

  @Test
  void aWriteThatBreaksALaterIndexLeavesTheEarlierOnesAlone() {
    createSpace(512, "unsigned");
    insert(SystemSpaces.INDEX, 512, 1, "a", "tree", Map.of(), List.of(List.of(1, "unsigned")));
    insert(SystemSpaces.INDEX, 512, 2, "b", "hash", Map.of(), List.of(List.of(2, "unsigned")));
    insert(512, 1, 1, 1);
    assertThatThrownBy(() -> insert(512, 2, 2, 1)).hasMessageContaining("index 'b'");
    assertThat(ids(IteratorType.ALL)).containsExactly(1L);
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
    long keys = call(() -> new Databases(transaction).size(Store.SYSTEM_DATABASE));
    byte[] row = Messages.tuple(512, 0, "pk", "tree", Map.of(), List.of(List.of(1, "integer")));
    run(() ->
        Objects.requireNonNull(IndexBuild.begin(spaces, SystemSpaces.INDEX, row)).step(spaces));
    assertThat(call(() -> new Databases(transaction).size(Store.SYSTEM_DATABASE)))
        .isEqualTo(keys + 2);
    new Catalog(store, engine.allocator()).load();
    assertThat(call(() -> new Databases(transaction).size(Store.SYSTEM_DATABASE))).isEqualTo(keys);
    assertThat(StoredSpaces.count(store)).isEqualTo(1);
  }

  private List<Object> ids(IteratorType iterator, Object... key) {
    return select(512, 1, iterator, key).stream().map(row -> (Object) row.getFirst()).toList();
  }

  private byte[] randomKey() {
    var key = new byte[random.nextInt(4) == 0 ? 125 + random.nextInt(12) : random.nextInt(10)];
    for (int i = Math.max(key.length - 10, 0); i < key.length; i++) {
      key[i] = (byte) (random.nextInt(3) - 1);
    }
    return key;
  }
}
