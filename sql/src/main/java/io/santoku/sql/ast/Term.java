package io.santoku.sql.ast;

import io.santoku.engine.tuple.FieldType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An expression. `NOT IN`, `IS NOT NULL` and the like are a [Unary] around the plain form, and
/// `LIKE` and `TRIM` are [calls][Call].
public sealed interface Term {
  enum Prefix {
    NEGATE,
    PLUS,
    NOT,
    BIT_NOT
  }

  enum Operator {
    OR,
    AND,
    EQUAL,
    NOT_EQUAL,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    BIT_AND,
    BIT_OR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    CONCAT
  }

  /// A minus sign before a number is part of it. `UNKNOWN` is null.
  record Literal(@Nullable Object value) implements Term {}

  /// Counted from zero.
  record Parameter(int number) implements Term {}

  record Column(@Nullable String table, String name) implements Term {}

  record Unary(Prefix operator, Term operand) implements Term {}

  record Binary(Operator operator, Term left, Term right) implements Term {}

  record IsNull(Term operand) implements Term {}

  record Between(Term operand, Term low, Term high) implements Term {}

  record InList(Term operand, List<Term> candidates) implements Term {}

  /// `x IN table` is `x IN (SELECT * FROM table)`.
  record InQuery(Term operand, Query query) implements Term {}

  record Exists(Query query) implements Term {}

  record Subquery(Query query) implements Term {}

  record When(Term condition, Term result) {}

  record Case(@Nullable Term operand, List<When> branches, @Nullable Term otherwise)
      implements Term {}

  record Cast(Term operand, FieldType type) implements Term {}

  record Collate(Term operand, String collation) implements Term {}

  /// `COUNT(*)` has no arguments.
  record Call(String name, List<Term> arguments, boolean isDistinct) implements Term {}

  /// Two or more terms in parentheses.
  record Row(List<Term> terms) implements Term {}

  /// The message of `RAISE(IGNORE)` is empty.
  record Raise(OnConflict action, String message) implements Term {}
}
