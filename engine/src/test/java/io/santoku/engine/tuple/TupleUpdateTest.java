package io.santoku.engine.tuple;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TupleUpdateTest {
  private static final Map<String, Integer> NAMES = Map.of("id", 0, "doc", 1);

  private final Random random = new Random(1);

  /// A field of the model.
  private record Cell(long value, boolean isChanged) {}

  @Test
  void operationsOnAnArrayAgreeWithAList() {
    for (int round = 0; round < 3000; round++) {
      boolean isNested = random.nextBoolean();
      var model = new ArrayList<Cell>();
      random.longs(random.nextInt(20), 0, 1000).forEach(n -> model.add(new Cell(n, false)));
      List<?> tuple = tupleOf(model, isNested);
      var operations = new ArrayList<List<?>>();
      boolean allFit = true;
      for (int left = random.nextInt(10); left > 0; left--) {
        char operator = "+-&|^!#=".charAt(random.nextInt(8));
        int index = random.nextInt(isNested ? 0 : -model.size() - 2, model.size() + 2);
        int argument = random.nextInt(1, 5);
        Object field = isNested ? "doc[" + (index + 1) + "]" : index < 0 ? index : index + 1;
        operations.add(List.of(String.valueOf(operator), field, argument));
        allFit &= apply(model, operator, index, argument, isNested);
      }
      TupleUpdate update = TupleUpdate.parse(Messages.encode(operations), 1, NAMES);
      byte[] expected = Messages.encode(tupleOf(model, isNested));
      assertThat(update.upsert(Messages.encode(tuple))).as("%s", operations).isEqualTo(expected);
      if (allFit) {
        assertThat(update.update(Messages.encode(tuple))).isEqualTo(expected);
      } else {
        assertThatThrownBy(() -> update.update(Messages.encode(tuple)))
            .isInstanceOf(BoxException.class);
      }
    }
  }

  @Test
  void integersAreExactOrOverflow() {
    BigInteger lowest = BigInteger.valueOf(Long.MIN_VALUE);
    BigInteger highest = Messages.unsigned(-1);
    for (int round = 0; round < 5000; round++) {
      BigInteger left = nearAnEdge().max(lowest).min(highest);
      BigInteger right = nearAnEdge().max(lowest).min(highest);
      String operator = random.nextBoolean() ? "+" : "-";
      BigInteger exact = operator.equals("+") ? left.add(right) : left.subtract(right);
      assertThat(outcome(plain(left), List.of(operator, 2, plain(right))))
          .isEqualTo(
              exact.equals(exact.max(lowest).min(highest))
                  ? plain(exact)
                  : "Integer overflow when performing '" + operator + "' operation on field 2");
    }
  }

  @Test
  void aSumHasTheWiderType() {
    assertThat(outcome(1, List.of("-", 2, 0.5))).isEqualTo(0.5);
    assertThat(outcome(new BigDecimal("1.10"), List.of("+", 2, 1.0 / 3)))
        .isEqualTo(new BigDecimal("1.433333333333333"));
    assertThat(outcome(new BigDecimal("9e37"), List.of("+", 2, new BigDecimal("1e37"))))
        .isEqualTo("Decimal overflow when performing operation '+' on field 2");
    assertThat(outcome(Double.NaN, List.of("+", 2, BigDecimal.ONE)).toString())
        .endsWith("expected a number convertible to decimal");

    var tuple = new MessageWriter();
    tuple.arrayHeader(1);
    tuple.floating(1f);
    assertThat(new MessageReader(parse(List.of("+", 1, 1)).update(tuple.toByteArray()), 1).type())
        .isEqualTo(MessageType.FLOAT);
    assertThat(parse(List.of("+", 1, 1 << 24)).update(tuple.toByteArray()))
        .isEqualTo(Messages.tuple(16_777_217.0));
  }

  @Test
  void aSpliceCountsFromEitherEnd() {
    assertThat(outcome("abc", List.of(":", 2, 2, 1, "xy"))).isEqualTo("axyc");
    assertThat(outcome("abc", List.of(":", 2, -1, 0, "x"))).isEqualTo("abcx");
    assertThat(outcome("abc", List.of(":", 2, 1, -1, "x"))).isEqualTo("xc");
    assertThat(outcome("abc", List.of(":", 2, 9, Integer.MAX_VALUE, "x"))).isEqualTo("abcx");
    assertThat(outcome("abc", List.of(":", -1, -5, 0, "x")))
        .isEqualTo("SPLICE error on field 2: offset is out of bound");
  }

  @Test
  void pathsLeadIntoMaps() {
    Map<?, ?> document = Map.of("a", Map.of("n", 1), "b", 2, 7, 3);
    assertThat(
            outcome(
                document,
                List.of("+", "doc.a.n", 1),
                List.of("=", "[2].a['x y']", true),
                List.of("#", "doc.b", 1),
                List.of("-", "doc[7]", 1)))
        .isEqualTo(Map.of("a", Map.of("n", 2L, "x y", true), 7L, 2L));
    assertThat(outcome(document, List.of("!", "doc.b", 1)))
        .isEqualTo("Field 'doc.b' UPDATE error: the key exists already");
    assertThat(outcome(document, List.of("=", "doc.c.d", 1)))
        .isEqualTo("Field ''doc.c.d'' was not found in the tuple");
    assertThat(outcome(document, List.of("=", "doc[*]", 1)))
        .isEqualTo("Field 'doc[*]' UPDATE error: invalid JSON in position 5");
    assertThat(outcome(document, List.of("=", "doc" + ".a".repeat(100_000), 1)).toString())
        .contains("invalid JSON");
  }

  @Test
  void whatIsWrongForEveryTupleIsRefusedAtOnce() {
    assertThatThrownBy(() -> parse(List.of("+", 0, 1)))
        .hasMessage("Field 0 was not found in the tuple");
    assertThatThrownBy(() -> parse(List.of("=", "other.a", 1)))
        .hasMessage("Field 'other.a' was not found in the tuple");
    assertThatThrownBy(() -> parse(List.of("&", 2, -1))).hasMessageEndingWith("positive integer");
    assertThatThrownBy(() -> parse(List.of("#", 2, 0))).hasMessageEndingWith("delete 0 fields");
    assertThatThrownBy(() -> parse(List.of(":", 2, 1))).hasMessageEndingWith("expected 5, got 3");
    assertThatThrownBy(() -> parse(Collections.nCopies(4001, List.of("=", 1, 1)).toArray()))
        .hasMessageEndingWith("too many operations for update");
  }

  /// Returns whether the operation fits.
  private static boolean apply(
      List<Cell> model, char operator, int given, int argument, boolean isNested) {
    int index = given >= 0 ? given : model.size() + given + (operator == '!' ? 1 : 0);
    if (index < 0 || index > model.size()) {
      return false;
    } else if (operator == '!' || (operator == '=' && index == model.size())) {
      model.add(index, new Cell(argument, false));
      return true;
    } else if (index == model.size()) {
      return false;
    } else if (operator == '#') {
      model.subList(index, Math.min(index + argument, model.size())).clear();
      return true;
    } else if (model.get(index).isChanged && (operator != '=' || isNested)) {
      return false;
    }
    long old = model.get(index).value;
    long value =
        switch (operator) {
          case '+' -> old + argument;
          case '-' -> old - argument;
          case '&' -> old & argument;
          case '|' -> old | argument;
          case '^' -> old ^ argument;
          default -> argument;
        };
    model.set(index, new Cell(value, true));
    return true;
  }

  private static List<?> tupleOf(List<Cell> model, boolean isNested) {
    List<Long> values = model.stream().map(Cell::value).toList();
    return isNested ? List.of(0, values) : values;
  }

  private BigInteger nearAnEdge() {
    return BigInteger.valueOf(random.nextInt(-2, 5))
        .shiftLeft(62)
        .add(BigInteger.valueOf(random.nextInt(-2, 3)));
  }

  private static Object plain(BigInteger number) {
    return number.bitLength() < Long.SIZE ? Long.valueOf(number.longValue()) : number;
  }

  private static TupleUpdate parse(Object... operations) {
    return TupleUpdate.parse(Messages.tuple(operations), 1, NAMES);
  }

  /// What becomes of a tuple's second field, or else the error.
  private static Object outcome(Object field, Object... operations) {
    try {
      var updated = new MessageReader(parse(operations).update(Messages.tuple(0, field)), 2);
      return Objects.requireNonNull(Messages.read(updated));
    } catch (BoxException refusal) {
      return refusal.text();
    }
  }
}
