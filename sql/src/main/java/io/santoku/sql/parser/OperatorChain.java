package io.santoku.sql.parser;

import io.santoku.sql.ast.Term;
import io.santoku.sql.ast.Term.Operator;
import io.santoku.sql.ast.Term.Prefix;
import io.santoku.sql.grammar.SqlParser;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/// Makes a tree out of one expression's run of operands and operators, by [Precedence].
final class OperatorChain {
  private final Tokens tokens;
  private final TermBuilder terms;
  private final Heights heights;
  private final SqlParser.ExpressionContext chain;
  private int next;

  OperatorChain(
      Tokens tokens, TermBuilder terms, Heights heights, SqlParser.ExpressionContext chain) {
    this.tokens = tokens;
    this.terms = terms;
    this.heights = heights;
    this.chain = chain;
  }

  Term build() {
    Term term = parse(Precedence.OR);
    if (nextType() != Token.EOF) {
      throw SyntaxErrors.unexpected(tokens, nextToken());
    }
    return term;
  }

  private Term parse(Precedence loosest) {
    int outer = heights.enter(nextToken());
    Term left = operand();
    while (nextType() != Token.EOF
        && nextType() != SqlParser.ESCAPE
        && Precedence.of(nextType()).compareTo(loosest) >= 0) {
      ParserRuleContext operator = take();
      left =
          operator instanceof SqlParser.SuffixContext suffix
              ? terms.suffixed(left, suffix)
              : infixed(left, operator.getStop().getType());
      heights.grow(operator.getStart());
      if (operator.getToken(SqlParser.NOT, 0) != null) {
        left = new Term.Unary(Prefix.NOT, left);
        heights.grow(operator.getStart());
      }
    }
    heights.leave(outer);
    return left;
  }

  private Term operand() {
    ParserRuleContext first = take();
    if (first instanceof SqlParser.PrimaryContext primary) {
      return terms.primary(primary);
    }
    int type = first.getStart().getType();
    Term term;
    if (type == SqlParser.MINUS && Literals.isNumber(nextType())) {
      term = Literals.of(tokens, take().getStart(), true);
    } else if (type == SqlParser.NOT) {
      term = new Term.Unary(Prefix.NOT, parse(Precedence.NOT));
    } else {
      Prefix sign = type == SqlParser.MINUS ? Prefix.NEGATE : Prefix.PLUS;
      term =
          new Term.Unary(type == SqlParser.TILDE ? Prefix.BIT_NOT : sign, parse(Precedence.SIGN));
    }
    heights.grow(first.getStart());
    return term;
  }

  private Term infixed(Term left, int type) {
    return switch (type) {
      case SqlParser.BETWEEN -> between(left);
      case SqlParser.LIKE, SqlParser.MATCH, SqlParser.REGEXP -> matching(left, type);
      default -> new Term.Binary(operatorOf(type), left, parse(Precedence.of(type).tighter()));
    };
  }

  private Term between(Term operand) {
    Term low = parse(Precedence.NOT);
    if (nextType() != SqlParser.AND) {
      throw SyntaxErrors.unexpected(tokens, nextToken());
    }
    take();
    return new Term.Between(operand, low, parse(Precedence.ORDER));
  }

  private Term matching(Term operand, int type) {
    var arguments = new ArrayList<>(List.of(parse(Precedence.ORDER), operand));
    if (nextType() == SqlParser.ESCAPE) {
      take();
      arguments.add(parse(Precedence.ORDER));
    }
    return new Term.Call(SqlParser.VOCABULARY.getSymbolicName(type), List.copyOf(arguments), false);
  }

  private static Operator operatorOf(int type) {
    return switch (type) {
      case SqlParser.AMPERSAND -> Operator.BIT_AND;
      case SqlParser.BAR -> Operator.BIT_OR;
      case SqlParser.PLUS -> Operator.ADD;
      case SqlParser.MINUS -> Operator.SUBTRACT;
      case SqlParser.STAR -> Operator.MULTIPLY;
      case SqlParser.SLASH -> Operator.DIVIDE;
      case SqlParser.PERCENT -> Operator.REMAINDER;
      default -> Operator.valueOf(SqlParser.VOCABULARY.getSymbolicName(type));
    };
  }

  private ParserRuleContext take() {
    return (ParserRuleContext) chain.getChild(next++);
  }

  /// The end of the text, once the chain is used up.
  private int nextType() {
    return next < chain.getChildCount() ? nextToken().getType() : Token.EOF;
  }

  private Token nextToken() {
    return next < chain.getChildCount()
        ? ((ParserRuleContext) chain.getChild(next)).getStart()
        : tokens.after(chain.getStop());
  }
}
