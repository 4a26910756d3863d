package io.santoku.sql.parser;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Query;
import io.santoku.sql.ast.Source;
import io.santoku.sql.grammar.SqlParser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/// Makes `FROM` clauses out of a parse tree, and notes which tables they name.
final class SourceBuilder {
  private static final int MAX_TABLES = 64;

  private record Joint(Source.Join join, boolean isNatural) {}

  private static final Joint PLAIN = new Joint(Source.Join.INNER, false);

  private final Tokens tokens;
  private final QueryBuilder queries;
  private final TermBuilder terms;
  private Set<String> tableNames = new HashSet<>();

  SourceBuilder(Tokens tokens, QueryBuilder queries, TermBuilder terms) {
    this.tokens = tokens;
    this.queries = queries;
    this.terms = terms;
  }

  /// Without those that `WITH` defines.
  Set<String> tableNames() {
    return Set.copyOf(tableNames);
  }

  /// Before a query. The result is for [#endScope].
  Set<String> startScope() {
    Set<String> outer = tableNames;
    tableNames = new HashSet<>();
    return outer;
  }

  void endScope(Set<String> outer, List<Query.Common> with) {
    with.forEach(common -> tableNames.remove(common.name()));
    outer.addAll(tableNames);
    tableNames = outer;
  }

  List<Source> sources(SqlParser.SourcesContext clause) {
    List<SqlParser.SourceContext> given = clause.source();
    SyntaxErrors.checkCount("The number of tables in a join", given.size(), MAX_TABLES);
    SqlParser.SourceContext first = given.getFirst();
    if (first.ON() != null || first.USING() != null) {
      throw SyntaxErrors.misplaced(tokens, first, "a JOIN clause is required before ON and USING");
    }
    // Joins go from left to right, so leading parentheses change nothing.
    var sources =
        new ArrayList<>(
            first.sources() != null && first.alias() == null
                ? sources(first.sources())
                : List.of(source(first, PLAIN)));
    for (int i = 1; i < given.size(); i++) {
      sources.add(source(given.get(i), joint(clause.joiner(i - 1))));
    }
    return List.copyOf(sources);
  }

  Source.Named named(
      SqlParser.NameContext table,
      SqlParser.@Nullable CallArgumentsContext call,
      SqlParser.@Nullable IndexingContext indexing) {
    String name = tokens.name(table);
    if (call != null) {
      throw ErrorCode.SQL_PARSER_GENERIC.with("'" + name + "' is not a function");
    }
    tableNames.add(name);
    return new Source.Named(
        name,
        indexing == null ? null : tokens.optionalName(indexing.name()),
        indexing != null && indexing.NOT() != null);
  }

  private Source source(SqlParser.SourceContext source, Joint joint) {
    if (joint.isNatural && (source.ON() != null || source.USING() != null)) {
      throw ErrorCode.SQL_PARSER_GENERIC.with("a NATURAL join may not have an ON or USING clause");
    } else if (source.ON() != null && source.USING() != null) {
      throw ErrorCode.SQL_PARSER_GENERIC.with(
          "cannot have both ON and USING clauses in the same join");
    }
    String alias = tokens.optionalName(source.alias());
    Source.Table table;
    if (source.name() != null) {
      table = named(source.name(), source.callArguments(), source.indexing());
    } else if (source.query() != null) {
      table = new Source.Derived(queries.query(source.query()));
    } else {
      List<Source> inner = sources(source.sources());
      table = inner.size() == 1 ? inner.getFirst().table() : new Source.Nested(inner);
      alias = inner.size() == 1 && alias == null ? inner.getFirst().alias() : alias;
    }
    return new Source(
        table,
        alias,
        joint.join,
        joint.isNatural,
        terms.optionalTerm(source.expression()),
        tokens.names(source.names()));
  }

  private Joint joint(SqlParser.JoinerContext joiner) {
    List<Token> words =
        tokens.all().subList(joiner.getStart().getTokenIndex(), joiner.getStop().getTokenIndex());
    Set<Integer> types = words.stream().map(Token::getType).collect(Collectors.toSet());
    boolean isLeft = types.contains(SqlParser.LEFT);
    boolean isCross = types.contains(SqlParser.CROSS);
    boolean isOuter = isLeft || types.contains(SqlParser.OUTER) || types.contains(SqlParser.RIGHT);
    if ((isOuter && (isCross || types.contains(SqlParser.INNER)))
        || joiner.joinWord().stream().anyMatch(word -> word.name() != null)) {
      throw ErrorCode.SQL_PARSER_GENERIC.with(
          "unknown or unsupported join type: "
              + words.stream().map(tokens::text).collect(Collectors.joining(" ")));
    } else if (isOuter && (!isLeft || types.contains(SqlParser.RIGHT))) {
      throw ErrorCode.UNSUPPORTED.with("Tarantool", "RIGHT and FULL OUTER JOINs");
    }
    Source.Join inner = isCross ? Source.Join.CROSS : Source.Join.INNER;
    return new Joint(isLeft ? Source.Join.LEFT : inner, types.contains(SqlParser.NATURAL));
  }
}
