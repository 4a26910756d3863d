package io.santoku.sql.parser;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Change;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.ast.OnConflict;
import io.santoku.sql.ast.Position;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Source;
import io.santoku.sql.ast.Statement;
import io.santoku.sql.ast.Term;
import io.santoku.sql.grammar.SqlParser;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes the statements that read or change rows out of a parse tree.
final class ChangeBuilder {
  private final Tokens tokens;
  private final QueryBuilder queries;
  private final TermBuilder terms;
  private final boolean isInTrigger;

  ChangeBuilder(Tokens tokens, QueryBuilder queries, boolean isInTrigger) {
    this.tokens = tokens;
    this.queries = queries;
    this.terms = queries.terms();
    this.isInTrigger = isInTrigger;
  }

  Statement statement(SqlParser.DataStatementContext statement) {
    List<Query.Common> with = queries.commonTables(statement.commonTables());
    Position position = tokens.position(statement.getStart());
    return switch (statement.children.getLast()) {
      case SqlParser.InsertContext insert ->
          new Change.Insert(
              with,
              insert.INSERT() == null
                  ? OnConflict.REPLACE
                  : TermBuilder.resolution(insert.resolution()),
              target(insert.target(), null).name(),
              tokens.names(insert.names()),
              insert.query() == null ? null : queries.query(insert.query()),
              position);
      case SqlParser.UpdateContext update ->
          new Change.Update(
              with,
              TermBuilder.resolution(update.resolution()),
              target(update.target(), update.indexing()),
              assignments(update.assignment()),
              terms.where(update.where()),
              position);
      case SqlParser.DeleteContext delete ->
          new Change.Delete(
              with,
              target(delete.target(), delete.indexing()),
              terms.where(delete.where()),
              position);
      default -> queries.compound(with, statement.compound(), statement.getStart());
    };
  }

  private Source.Named target(
      SqlParser.TargetContext target, SqlParser.@Nullable IndexingContext indexing) {
    if (target.DOT() != null) {
      throw isInTrigger
          ? tokens
              .positionAfter(target.getStop())
              .refuse(
                  "qualified table names are not allowed on INSERT, UPDATE, and DELETE statements within triggers")
          : SyntaxErrors.unexpected(tokens, target.DOT().getSymbol());
    } else if (isInTrigger && indexing != null) {
      throw SyntaxErrors.misplaced(
          tokens,
          indexing,
          "the %sINDEXED BY clause is not allowed on UPDATE or DELETE statements within triggers"
              .formatted(indexing.NOT() == null ? "" : "NOT "));
    }
    return queries.sources().named(target.name(0), null, indexing);
  }

  private List<Change.Assignment> assignments(List<SqlParser.AssignmentContext> given) {
    List<Change.Assignment> assignments = given.stream().map(this::assignment).toList();
    SyntaxErrors.checkCount(
        "The number of columns in set list",
        assignments.stream().mapToInt(assignment -> assignment.columns().size()).sum(),
        Definition.MAX_COLUMNS);
    return assignments;
  }

  private Change.Assignment assignment(SqlParser.AssignmentContext assignment) {
    Term value = terms.term(assignment.expression());
    if (assignment.names() == null) {
      return new Change.Assignment(List.of(tokens.name(assignment.name())), value);
    }
    List<String> columns = tokens.names(assignment.names());
    int width = value instanceof Term.Row row ? row.terms().size() : 1;
    if (!(value instanceof Term.Subquery) && width != columns.size()) {
      throw ErrorCode.SQL_PARSER_GENERIC.with(
          columns.size() + " columns assigned " + width + " values");
    }
    return new Change.Assignment(columns, value);
  }
}
