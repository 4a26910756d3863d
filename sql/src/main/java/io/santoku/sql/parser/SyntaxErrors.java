package io.santoku.sql.parser;

import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Position;
import io.santoku.sql.grammar.SqlParser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/// Tarantool's wording of what is wrong with a statement's text.
final class SyntaxErrors {
  private static final int MAX_SHOWN_LENGTH = 400;

  private SyntaxErrors() {}

  static BoxException unexpected(Tokens tokens, Token token) {
    Position at = tokens.position(token);
    Token shown = token.getType() == Token.EOF ? tokens.before(token) : token;
    String text = shortened(tokens.text(shown));
    if (shown.getType() == SqlParser.UNRECOGNIZED) {
      return ErrorCode.SQL_UNKNOWN_TOKEN.with(at.line(), at.column(), text);
    } else if (Keywords.isReportedAsReserved(
        shown, tokens.all().subList(0, token.getTokenIndex()))) {
      return ErrorCode.SQL_KEYWORD_IS_RESERVED.with(at.line(), at.column(), text, text);
    }
    return ErrorCode.SQL_SYNTAX_NEAR_TOKEN.with(at.line(), text);
  }

  /// For a clause that is well formed but out of place. The position is that of what follows it.
  static BoxException misplaced(Tokens tokens, ParserRuleContext clause, String reason) {
    Position at = tokens.positionAfter(clause.getStop());
    return ErrorCode.SQL_SYNTAX_WITH_POS.with(at.line(), at.column(), reason);
  }

  static void checkCount(String what, int count, int limit) {
    if (count > limit) {
      throw ErrorCode.SQL_PARSER_LIMIT.with(what, count, limit);
    }
  }

  static String shortened(String text) {
    return text.substring(0, Math.min(text.length(), MAX_SHOWN_LENGTH));
  }
}
