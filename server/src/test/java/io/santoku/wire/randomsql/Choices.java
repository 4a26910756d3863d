package io.santoku.wire.randomsql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The random choices of one script, and the values that they give to parameters.
final class Choices {
  private static final Pattern PARAMETER = Pattern.compile("\\{(\\d+)}");

  private final Shapes shapes;
  private final Random random;
  private final List<Object> parameters = new ArrayList<>();
  private boolean allowsParameters;
  private int names;

  Choices(long seed, Shapes shapes) {
    this.shapes = shapes;
    // Mixed, since `Random` starts alike for seeds that are close.
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  static String list(Collection<?> items) {
    return items.stream().map(Object::toString).collect(joining(", "));
  }

  boolean sparesTarantool() {
    return shapes == Shapes.RIGHT_IN_TARANTOOL;
  }

  /// Tarantool makes -32 of a negative number's remainder of zero.
  String remainder(String dividend, int divisor) {
    return (sparesTarantool() ? "ABS(" + dividend + ")" : dividend) + " % " + divisor;
  }

  boolean oneIn(int odds) {
    return random.nextInt(odds) == 0;
  }

  /// Both bounds are inclusive.
  int between(int min, int max) {
    return random.nextInt(min, max + 1);
  }

  <T> T from(List<? extends T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  String oneOf(String... choices) {
    return from(List.of(choices));
  }

  /// The text once in so many times, and else nothing.
  String sometimes(int odds, String text) {
    return oneIn(odds) ? text : "";
  }

  <T> List<T> several(int min, int max, Supplier<T> supplier) {
    return Stream.generate(supplier).limit(between(min, max)).toList();
  }

  /// At least one and at most so many, in any order.
  <T> List<T> some(List<T> choices, int max) {
    var shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, random);
    return shuffled.subList(0, between(1, Math.min(max, choices.size())));
  }

  Kind kind() {
    return oneIn(2) ? from(List.of(Kind.values())) : oneIn(3) ? Kind.STRING : Kind.INTEGER;
  }

  String newName(String prefix) {
    return prefix + ++names;
  }

  void allowParameters() {
    allowsParameters = true;
  }

  /// A literal or a parameter.
  String constant(Object value) {
    // Tarantool drops the fraction of a parameter that bounds a range of an integer index.
    boolean isSpared = sparesTarantool() && value instanceof Double number && number % 1 != 0;
    if (allowsParameters && oneIn(4) && !isSpared) {
      parameters.add(value);
      return "{" + (parameters.size() - 1) + "}";
    }
    return literal(value);
  }

  static String literal(Object value) {
    return switch (value) {
      case null -> "NULL";
      case String text -> "'" + text.replace("'", "''") + "'";
      case byte[] bytes -> "X'" + HexFormat.of().formatHex(bytes) + "'";
      default -> value.toString();
    };
  }

  String constantOf(Kind kind) {
    return constant(valueOf(kind));
  }

  Object valueOf(Kind kind) {
    return oneIn(12) ? null : from(kind.values);
  }

  /// Numbers the parameters, now that their order in the text is known.
  SqlStatement finish(String text, List<Kind> columns, int orderedColumns) {
    var values = new ArrayList<>();
    Matcher marks = PARAMETER.matcher(text);
    while (marks.find()) {
      values.add(parameters.get(Integer.parseInt(marks.group(1))));
    }
    return new SqlStatement(marks.replaceAll("?"), values, columns, orderedColumns);
  }

  SqlStatement finish(String text) {
    return finish(text, List.of(), 0);
  }
}
