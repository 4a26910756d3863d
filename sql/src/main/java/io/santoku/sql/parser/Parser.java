package io.santoku.sql.parser;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Parsed;
import io.santoku.sql.ast.Term;
import io.santoku.sql.grammar.SqlLexer;
import io.santoku.sql.grammar.SqlParser;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.ATN;
import org.antlr.v4.runtime.atn.LexerATNSimulator;
import org.antlr.v4.runtime.atn.ParserATNSimulator;
import org.antlr.v4.runtime.atn.PredictionContextCache;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.dfa.DFA;

/// Makes syntax trees, or throws a [BoxException] that says why not. Thread-safe.
///
/// It gets quicker with use: it has its own copy of what ANTLR learns, and leaves the static one
/// empty.
public final class Parser {
  private final DFA[] lexerDecisions = decisionsOf(SqlLexer._ATN);
  private final DFA[] parserDecisions = decisionsOf(SqlParser._ATN);
  private final PredictionContextCache contexts = new PredictionContextCache();

  /// One statement, with or without a semicolon.
  public Parsed parse(String sql) {
    Tokens tokens = tokenize(sql);
    int first = tokens.all().getFirst().getType();
    if (first == Token.EOF || first == SqlParser.SEMICOLON) {
      throw ErrorCode.SQL_STATEMENT_EMPTY.with();
    }
    return new Parsed(
        new StatementBuilder(tokens).whole(recognizer(tokens).wholeStatement()),
        tokens.parameterNames());
  }

  /// An expression that the schema keeps, which can have no parameters.
  public Term parseTerm(String text) {
    Tokens tokens = tokenize(text);
    return term(tokens, new QueryBuilder(tokens));
  }

  /// That of a `CHECK` constraint, which can have no subqueries either.
  public Term parseCondition(String text) {
    Tokens tokens = tokenize(text);
    var queries = new QueryBuilder(tokens);
    Term condition = term(tokens, queries);
    if (queries.terms().hasMetSubquery()) {
      throw ErrorCode.CK_DEF_UNSUPPORTED.with("Subqueries");
    }
    return condition;
  }

  /// How much it has learnt.
  int cachedStates() {
    return Arrays.stream(parserDecisions).mapToInt(decision -> decision.states.size()).sum();
  }

  private Term term(Tokens tokens, QueryBuilder queries) {
    SqlParser.ExpressionContext expression = recognizer(tokens).wholeExpression().expression();
    tokens.refuseParameters();
    return queries.terms().term(expression);
  }

  private Tokens tokenize(String sql) {
    var text = new StatementText(sql);
    var lexer = new SqlLexer(text.masked());
    lexer.setInterpreter(new LexerATNSimulator(lexer, SqlLexer._ATN, lexerDecisions, contexts));
    return new Tokens(text, lexer);
  }

  private SqlParser recognizer(Tokens tokens) {
    var recognizer = new Recognizer(tokens);
    var predictor = new ParserATNSimulator(recognizer, SqlParser._ATN, parserDecisions, contexts);
    predictor.setPredictionMode(PredictionMode.SLL);
    recognizer.setInterpreter(predictor);
    return recognizer;
  }

  private static DFA[] decisionsOf(ATN network) {
    return IntStream.range(0, network.getNumberOfDecisions())
        .mapToObj(number -> new DFA(network.getDecisionState(number), number))
        .toArray(DFA[]::new);
  }
}
