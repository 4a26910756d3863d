package io.santoku.wire.randomsql;

import java.math.BigInteger;
import java.util.List;

/// What a column or an expression holds. There are few values of each, so that rows meet.
public enum Kind {
  INTEGER("i", "INTEGER", List.of(-7L, -2L, -1L, 0L, 0L, 1L, 1L, 2L, 2L, 3L, 4L, 5L, 9L, 300L)),
  DOUBLE("d", "DOUBLE", List.of(-2.0, -0.25, 0.0, 0.5, 1.0, 1.5, 2.0, 3.0, 4.75)),
  /// Never computed with. No double here equals an integer, so any of a group can stand for it.
  NUMBER(
      "n",
      "NUMBER",
      List.of(
          Long.MIN_VALUE,
          -1L,
          -0.25,
          0L,
          1L,
          1.5,
          2L,
          Long.MAX_VALUE,
          1e30,
          BigInteger.TWO.pow(63))),
  STRING("s", "STRING", List.of("", "a", "A", "ab", "aB", "abc", "b", "b a", "1", "я", "'", "a%")),
  /// Which of two equal strings stands for both is open, so results are compared in one case.
  CASELESS(
      "c", "STRING COLLATE \"unicode_ci\"", List.of("", "a", "A", "ab", "AB", "b", "B", "я", "Я")),
  BOOLEAN("b", "BOOLEAN", List.of(true, false)),
  BINARY(
      "v",
      "VARBINARY",
      List.of(new byte[] {0}, new byte[] {0, 1}, new byte[] {97}, new byte[] {-1})),
  /// Only sorted and grouped, since a comparison of unlike values may fail.
  SCALAR("x", "SCALAR", List.of(true, false, -1L, 1L, 1.5, "1", "a", new byte[] {97}));

  /// Starts the name of each column of this kind, so that a natural join finds its like.
  final String prefix;

  final String declaration;

  @SuppressWarnings("ImmutableEnumChecker") // Nobody changes it.
  final List<?> values;

  Kind(String prefix, String declaration, List<?> values) {
    this.prefix = prefix;
    this.declaration = declaration;
    this.values = values;
  }

  boolean isComparableTo(Kind other) {
    return switch (this) {
      case INTEGER, DOUBLE, NUMBER -> other == INTEGER || other == DOUBLE || other == NUMBER;
      case STRING, CASELESS -> other == STRING || other == CASELESS;
      case BOOLEAN, BINARY -> other == this;
      case SCALAR -> false;
    };
  }
}
