package io.santoku.sql.parser;

import static io.santoku.sql.ast.Definition.MAX_COLUMNS;
import static io.santoku.sql.parser.SyntaxErrors.checkCount;

import io.santoku.engine.space.Identifiers;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Select;
import io.santoku.sql.ast.Source;
import io.santoku.sql.ast.Term;
import io.santoku.sql.grammar.SqlParser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/// Makes [Query]s out of a parse tree.
final class QueryBuilder {
  private static final int MAX_SELECTS = 30;
  private static final int MAX_COMMON_TABLES = 500;

  private final Tokens tokens;
  private final TermBuilder terms;
  private final SourceBuilder sources;

  QueryBuilder(Tokens tokens) {
    this.tokens = tokens;
    this.terms = new TermBuilder(tokens, this);
    this.sources = new SourceBuilder(tokens, this, terms);
  }

  TermBuilder terms() {
    return terms;
  }

  SourceBuilder sources() {
    return sources;
  }

  Query query(SqlParser.QueryContext query) {
    Set<String> outer = sources.startScope();
    List<Query.Common> with = commonTables(query.commonTables());
    Query built = compound(with, query.compound(), query.getStart());
    sources.endScope(outer, with);
    return built;
  }

  /// `SELECT * FROM table`.
  Query wholeTable(SqlParser.NameContext table, SqlParser.@Nullable CallArgumentsContext call) {
    return Query.everythingOf(
        List.of(Source.of(sources.named(table, call, null))), tokens.position(table.start));
  }

  List<Query.Common> commonTables(SqlParser.@Nullable CommonTablesContext clause) {
    if (clause == null) {
      return List.of();
    }
    List<SqlParser.CommonTableContext> given = clause.commonTable();
    checkCount("The number of tables in WITH clause", given.size(), MAX_COMMON_TABLES);
    var tables = new ArrayList<Query.Common>();
    var names = new HashSet<String>();
    for (SqlParser.CommonTableContext table : given) {
      String name = tokens.name(table.name());
      if (!names.add(name)) {
        throw ErrorCode.SQL_PARSER_GENERIC.with("Ambiguous table name in WITH query: " + name);
      }
      tables.add(new Query.Common(name, tokens.names(table.names()), query(table.query())));
    }
    return List.copyOf(tables);
  }

  Query compound(List<Query.Common> with, SqlParser.CompoundContext compound, Token start) {
    List<SqlParser.SelectContext> given = compound.select();
    checkCount("The number of UNION or EXCEPT or INTERSECT operations", given.size(), MAX_SELECTS);
    List<Query.SetOperator> operators =
        compound.setOperator().stream().map(QueryBuilder::setOperator).toList();
    var selects = new ArrayList<Select>();
    for (SqlParser.SelectContext select : given) {
      if (selects.size() < operators.size()) {
        refuseEarlyClauses(select, operators.get(selects.size()));
      }
      selects.add(select.VALUES() == null ? block(select) : values(select));
    }
    SqlParser.LimitContext limit = given.getLast().limit();
    boolean isOffsetFirst = limit != null && limit.COMMA() != null;
    return new Query(
        with,
        List.copyOf(selects),
        operators,
        orderings(given.getLast().orderBy()),
        limit == null ? null : terms.term(limit.expression(isOffsetFirst ? 1 : 0)),
        limit == null ? null : terms.optionalTerm(limit.expression(isOffsetFirst ? 0 : 1)),
        tokens.position(start));
  }

  private static Query.SetOperator setOperator(SqlParser.SetOperatorContext operator) {
    return operator.ALL() == null
        ? Query.SetOperator.valueOf(TermBuilder.keywordOf(operator.getStart()))
        : Query.SetOperator.UNION_ALL;
  }

  private static void refuseEarlyClauses(SqlParser.SelectContext select, Query.SetOperator next) {
    if (select.orderBy() != null || select.limit() != null) {
      throw ErrorCode.SQL_PARSER_GENERIC.with(
          "%s clause should come after %s not before"
              .formatted(select.orderBy() == null ? "LIMIT" : "ORDER BY", next.label()));
    }
  }

  private Select block(SqlParser.SelectContext select) {
    var outputs = new ArrayList<Select.Output>();
    for (SqlParser.OutputContext output : select.output()) {
      outputs.add(output(output));
    }
    checkCount("The number of columns in result set", outputs.size(), MAX_COLUMNS);
    List<Source> from = select.sources() == null ? List.of() : sources.sources(select.sources());
    List<Term> groupBy = terms.terms(select.expressions());
    checkCount("The number of terms in GROUP BY clause", groupBy.size(), MAX_COLUMNS);
    return new Select.Block(
        select.DISTINCT() != null,
        List.copyOf(outputs),
        from,
        terms.where(select.where()),
        groupBy,
        terms.optionalTerm(select.expression()));
  }

  private Select.Output output(SqlParser.OutputContext output) {
    SqlParser.ExpressionContext expression = output.expression();
    if (expression == null) {
      return new Select.Wildcard(tokens.optionalName(output.name()));
    }
    String alias = output.alias() == null ? null : Identifiers.checked(tokens.name(output.alias()));
    return new Select.Single(terms.term(expression), alias, tokens.text(expression));
  }

  private Select values(SqlParser.SelectContext select) {
    var rows = new ArrayList<List<Term>>();
    for (SqlParser.RowContext row : select.row()) {
      if (row.LITERAL_ROWS() == null) {
        rows.add(terms.terms(row.expressions()));
      } else {
        rows.addAll(tokens.rowsOf(row.getStart()));
      }
    }
    int width = rows.getFirst().size();
    checkCount("The number of columns in result set", width, MAX_COLUMNS);
    if (rows.stream().anyMatch(row -> row.size() != width)) {
      throw ErrorCode.SQL_PARSER_GENERIC.with("all VALUES must have the same number of terms");
    }
    return new Select.Values(List.copyOf(rows));
  }

  private List<Query.Ordering> orderings(SqlParser.@Nullable OrderByContext clause) {
    if (clause == null) {
      return List.of();
    }
    var orderings = new ArrayList<Query.Ordering>();
    for (SqlParser.OrderingContext ordering : clause.ordering()) {
      orderings.add(new Query.Ordering(terms.term(ordering.expression()), ordering.DESC() != null));
    }
    checkCount("The number of terms in ORDER BY clause", orderings.size(), MAX_COLUMNS);
    return List.copyOf(orderings);
  }
}
