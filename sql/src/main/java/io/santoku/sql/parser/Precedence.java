package io.santoku.sql.parser;

import io.santoku.sql.grammar.SqlParser;

/// How tightly operators bind, from the loosest.
enum Precedence {
  OR,
  AND,
  NOT,
  EQUALITY,
  ORDER,
  BITS,
  SUM,
  PRODUCT,
  CONCAT,
  COLLATE,
  SIGN;

  /// Of an operator that follows an operand, by the type of its first token.
  static Precedence of(int type) {
    return switch (type) {
      case SqlParser.OR -> OR;
      case SqlParser.AND -> AND;
      case SqlParser.LESS, SqlParser.LESS_OR_EQUAL, SqlParser.GREATER, SqlParser.GREATER_OR_EQUAL ->
          ORDER;
      case SqlParser.AMPERSAND, SqlParser.BAR, SqlParser.SHIFT_LEFT, SqlParser.SHIFT_RIGHT -> BITS;
      case SqlParser.PLUS, SqlParser.MINUS -> SUM;
      case SqlParser.STAR, SqlParser.SLASH, SqlParser.PERCENT -> PRODUCT;
      case SqlParser.CONCAT -> CONCAT;
      case SqlParser.COLLATE -> COLLATE;
      default -> EQUALITY;
    };
  }

  Precedence tighter() {
    return values()[ordinal() + 1];
  }
}
