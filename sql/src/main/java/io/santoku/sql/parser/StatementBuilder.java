package io.santoku.sql.parser;

import io.santoku.sql.ast.Control;
import io.santoku.sql.ast.Statement;
import io.santoku.sql.grammar.SqlParser;

/// Makes a [Statement] out of a parse tree.
final class StatementBuilder {
  private final Tokens tokens;
  private final QueryBuilder queries;

  StatementBuilder(Tokens tokens) {
    this.tokens = tokens;
    this.queries = new QueryBuilder(tokens);
  }

  Statement whole(SqlParser.WholeStatementContext whole) {
    Statement statement = statement(whole.statement());
    if (whole.EXPLAIN() == null) {
      return statement;
    } else if (whole.PLAN() == null) {
      throw tokens
          .position(whole.getStart())
          .refuse("there is no bytecode for EXPLAIN to list. Use EXPLAIN QUERY PLAN");
    }
    return new Statement.Explain(statement);
  }

  private Statement statement(SqlParser.StatementContext statement) {
    if (statement.dataStatement() != null) {
      return new ChangeBuilder(tokens, queries, false).statement(statement.dataStatement());
    }
    return statement.control() == null
        ? new DefinitionBuilder(tokens, queries).definition(statement.definition())
        : control(statement.control());
  }

  private Control control(SqlParser.ControlContext control) {
    SqlParser.NameContext name = control.name();
    return switch (control.getStart().getType()) {
      case SqlParser.START -> new Control.Begin();
      case SqlParser.COMMIT -> new Control.Commit();
      case SqlParser.ROLLBACK ->
          name == null ? new Control.Rollback() : new Control.RollbackTo(tokens.name(name));
      case SqlParser.SAVEPOINT -> new Control.Savepoint(tokens.name(name));
      case SqlParser.RELEASE -> new Control.Release(tokens.name(name));
      default ->
          new Control.SetSession(
              tokens.name(name), Literals.of(tokens, control.getStop(), false).value());
    };
  }
}
