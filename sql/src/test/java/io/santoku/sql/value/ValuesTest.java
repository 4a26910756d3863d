package io.santoku.sql.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.space.Collation;
import io.santoku.engine.tuple.MessageReader;
import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class ValuesTest {
  private static final UUID SOME_UUID = new UUID(1, 2);

  /// In order, with equal values together.
  private static final List<List<Object>> ASCENDING =
      List.of(
          Collections.singletonList(null),
          List.of(false),
          List.of(true),
          List.of(Double.NaN),
          List.of(Double.NEGATIVE_INFINITY),
          List.of(Long.MIN_VALUE, -0x1p63),
          List.of(Long.MIN_VALUE + 1),
          List.of(0L, 0.0, -0.0, new BigDecimal("0.00")),
          List.of(0.1, new BigDecimal("0.10")),
          List.of(
              new BigDecimal("0.10000000000000000001"), new BigDecimal("0.100000000000000000010")),
          List.of(1L << 53, 0x1p53),
          List.of((1L << 53) + 1, BigDecimal.valueOf((1L << 53) + 1)),
          List.of(Long.MAX_VALUE),
          List.of(BigInteger.TWO.pow(63), 0x1p63),
          List.of(Messages.unsigned(-1)),
          List.of(0x1p64, new BigDecimal(BigInteger.TWO.pow(64))),
          List.of(Double.POSITIVE_INFINITY),
          List.of(Text.of("")),
          List.of(Text.of("a"), Text.of("a")),
          List.of(Text.of("я")),
          List.of(new byte[] {'a'}, new byte[] {'a'}),
          List.of(new byte[] {-1}),
          List.of(read(List.of(1L))),
          List.of(read(SOME_UUID), read(SOME_UUID)));

  @Test
  void orderAndGroupingKeysAgreeOnEveryPair() {
    for (int i = 0; i < ASCENDING.size(); i++) {
      for (int j = 0; j < ASCENDING.size(); j++) {
        for (Object left : ASCENDING.get(i)) {
          for (Object right : ASCENDING.get(j)) {
            assertOrder(left, right, Integer.compare(i, j));
          }
        }
      }
    }
  }

  @Test
  void fieldsOfAnyTypeAreWrittenAsTheyWereRead() {
    for (Object field :
        List.of(
            new BigDecimal("1.50"),
            SOME_UUID,
            List.of(1L, List.of("a")),
            Map.of("k", 1.5),
            Double.NaN)) {
      var written = new MessageWriter();
      Values.write(written, Casts.assign(read(field), Values.typeOf(read(field))));
      assertThat(written.toByteArray()).isEqualTo(Messages.encode(field));
    }
  }

  @Test
  void decimalsComputeExactlyWithinWhatATupleHolds() {
    var tenth = new BigDecimal("0.1");
    assertThat(Arithmetic.add(tenth, 0.2)).isEqualTo(new BigDecimal("0.3"));
    assertThat(read(Arithmetic.divide(tenth, 3L))).hasToString("0.0" + "3".repeat(37));
    assertThatThrownBy(() -> Arithmetic.multiply(new BigDecimal("9".repeat(38)), 10L))
        .hasMessageContaining("decimal is overflowed");
  }

  @Test
  void aConcatenationCannotGrowWithoutEnd() {
    var half = new Text(new byte[Strings.MAX_BYTES / 2 + 1]);
    assertThatThrownBy(() -> Arithmetic.concat(half, half)).hasMessageContaining("too big");
  }

  private static void assertOrder(Object left, Object right, int expected) {
    String pair = left + " and " + right;
    assertThat(Integer.signum(Values.order(left, right, Collation.NONE)))
        .as(pair)
        .isEqualTo(expected);
    var keys = new HashSet<>(Set.of(Values.groupingKey(left, Collation.NONE)));
    assertThat(keys.contains(Values.groupingKey(right, Collation.NONE)))
        .as(pair)
        .isEqualTo(expected == 0);
  }

  private static Object read(Object field) {
    return Values.read(new MessageReader(Messages.encode(field)));
  }
}
