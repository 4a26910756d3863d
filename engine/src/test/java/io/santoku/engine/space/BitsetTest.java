package io.santoku.engine.space;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BitsetTest extends SpaceFixture {
  private static final int ID = 512;

  private final Random random = new Random(1);
  private final TreeMap<Long, BigInteger> model = new TreeMap<>();

  @ParameterizedTest
  @ValueSource(strings = {"unsigned", "string"})
  void everyIteratorAgreesWithAScan(String type) {
    createSpace(ID, "unsigned");
    createIndex(ID, 1, "bitset", Map.of("unique", false), List.of(1, type));
    for (int step = 0; step < 1500; step++) {
      long id = random.nextInt(100);
      BigInteger bits = randomBits(type);
      if (random.nextInt(4) == 0) {
        delete(ID, id);
        model.remove(id);
      } else {
        replace(ID, id, valueOf(bits, type));
        model.put(id, bits);
      }
      BigInteger key = randomBits(type);
      Object given = valueOf(key, type);
      check(IteratorType.ALL, given, _ -> true);
      check(IteratorType.EQ, given, key::equals);
      check(IteratorType.BITS_ALL_SET, given, has -> key.signum() > 0 && has.and(key).equals(key));
      check(IteratorType.BITS_ANY_SET, given, has -> has.and(key).signum() > 0);
      check(IteratorType.BITS_ALL_NOT_SET, given, has -> has.and(key).signum() == 0);
    }
    Space space = catalog.schema().space(ID);
    assertThat(call(() -> spaces.size(space, space.index(1)))).isEqualTo(model.size());
  }

  @Test
  void aSearchGoesOnAfterChanges() {
    createSpace(ID, "unsigned");
    createIndex(ID, 1, "bitset", Map.of("unique", false), List.of(1, "unsigned"));
    List.of(1, 2, 3).forEach(id -> insert(ID, id, 3));
    Cursor cursor = search(ID, 1, IteratorType.BITS_ALL_SET, 3);
    assertThat(nextId(cursor)).isEqualTo(1);
    delete(ID, 1);
    replace(ID, 2, 1);
    insert(ID, 4, 7);
    assertThat(Arrays.asList(nextId(cursor), nextId(cursor), nextId(cursor)))
        .containsExactly(3L, 4L, null);
  }

  private void check(IteratorType iterator, Object key, Predicate<BigInteger> matches) {
    assertThat(ids(ID, 1, iterator, key))
        .as("%s %s", iterator, key)
        .isEqualTo(model.keySet().stream().filter(id -> matches.test(model.get(id))).toList());
  }

  /// A string also has bits that are too far in to have lists.
  private BigInteger randomBits(String type) {
    BigInteger bits = BigInteger.ZERO;
    for (int bit :
        type.equals("string") ? List.of(0, 9, 254, 256, 300) : List.of(0, 1, 9, 40, 63)) {
      bits = random.nextInt(3) == 0 ? bits.setBit(bit) : bits;
    }
    return bits;
  }

  private static Object valueOf(BigInteger bits, String type) {
    var text = new StringBuilder();
    for (int i = 0; i < 40; i++) {
      text.append((char) (bits.shiftRight(8 * i).intValue() & 0xFF));
    }
    return type.equals("string") ? text.toString() : bits;
  }
}
