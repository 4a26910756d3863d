package io.santoku.sql.parser;

import io.santoku.sql.grammar.SqlParser;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;

/// The generated parser, made to stop at the first error, and before its recursion gets deep.
final class Recognizer extends SqlParser {
  /// A pair of parentheses takes three rules, and a subquery about six.
  private static final int MAX_RULE_DEPTH = 300;

  private final Tokens tokens;
  private int depth;

  Recognizer(Tokens tokens) {
    super(new CommonTokenStream(new ListTokenSource(tokens.all())));
    this.tokens = tokens;
    setErrorHandler(
        new BailErrorStrategy() {
          @Override
          public void reportError(org.antlr.v4.runtime.Parser parser, RecognitionException error) {
            throw SyntaxErrors.unexpected(tokens, error.getOffendingToken());
          }

          @Override
          public Token recoverInline(org.antlr.v4.runtime.Parser parser) {
            throw SyntaxErrors.unexpected(tokens, parser.getCurrentToken());
          }
        });
  }

  @Override
  public void enterRule(ParserRuleContext context, int state, int rule) {
    if (++depth > MAX_RULE_DEPTH) {
      throw tokens.position(getCurrentToken()).refuse("the statement is nested too deeply");
    }
    super.enterRule(context, state, rule);
  }

  @Override
  public void exitRule() {
    depth--;
    super.exitRule();
  }
}
