package io.santoku.sql.parser;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Term;
import io.santoku.sql.grammar.SqlParser;
import io.santoku.sql.value.Text;
import java.math.BigInteger;
import java.util.HexFormat;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/// The values that single tokens stand for.
final class Literals {
  private static final int MAX_HEX_DIGITS = 16;

  private Literals() {}

  static boolean isLiteral(int type) {
    return switch (type) {
      case SqlParser.NULL, SqlParser.UNKNOWN, SqlParser.TRUE, SqlParser.FALSE -> true;
      case SqlParser.QUOTED_STRING, SqlParser.BLOB -> true;
      default -> isNumber(type);
    };
  }

  static boolean isNumber(int type) {
    return type == SqlParser.DIGITS || type == SqlParser.HEX || type == SqlParser.REAL;
  }

  /// Only a number can be negated.
  static Term.Literal of(Tokens tokens, Token token, boolean isNegated) {
    return new Term.Literal(
        switch (token.getType()) {
          case SqlParser.TRUE -> true;
          case SqlParser.FALSE -> false;
          case SqlParser.QUOTED_STRING -> new Text(tokens.unquoted(token));
          case SqlParser.BLOB -> blob(tokens.text(token));
          case SqlParser.REAL -> (isNegated ? -1 : 1) * Double.parseDouble(tokens.text(token));
          case SqlParser.DIGITS -> decimal(tokens.text(token), isNegated);
          case SqlParser.HEX -> hexadecimal(tokens.text(token), isNegated);
          default -> null;
        });
  }

  private static byte[] blob(String text) {
    return HexFormat.of().parseHex(text, "x'".length(), text.length() - 1);
  }

  private static Number decimal(String text, boolean isNegated) {
    Number value = integer(text, 10, isNegated);
    if (value == null) {
      throw ErrorCode.INT_LITERAL_MAX.with(isNegated ? "-" : "", SyntaxErrors.shortened(text));
    }
    return value;
  }

  private static Number hexadecimal(String text, boolean isNegated) {
    String digits = text.substring("0x".length());
    Number value = integer(digits, 16, isNegated);
    if (value == null) {
      throw ErrorCode.HEX_LITERAL_MAX.with(
          isNegated ? "-" : "", SyntaxErrors.shortened(text), digits.length(), MAX_HEX_DIGITS);
    }
    return value;
  }

  /// Null if it is out of range.
  private static @Nullable Number integer(String digits, int radix, boolean isNegated) {
    long unsigned;
    try {
      unsigned = Long.parseUnsignedLong(digits, radix);
    } catch (NumberFormatException tooLarge) {
      return null;
    }
    if (unsigned >= 0 || (isNegated && unsigned == Long.MIN_VALUE)) {
      return isNegated ? -unsigned : unsigned;
    }
    return isNegated ? null : new BigInteger(Long.toUnsignedString(unsigned));
  }
}
