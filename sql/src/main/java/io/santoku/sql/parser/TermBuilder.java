package io.santoku.sql.parser;

import io.santoku.engine.tuple.FieldType;
import io.santoku.sql.ast.OnConflict;
import io.santoku.sql.ast.Term;
import io.santoku.sql.grammar.SqlParser;
import io.santoku.sql.value.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/// Makes [Term]s out of a parse tree.
final class TermBuilder {
  private static final int MAX_ARGUMENTS = 127;

  private final Tokens tokens;
  private final QueryBuilder queries;
  private final Heights heights;

  /// How many columns, parameters and subqueries it has met.
  private int variables;

  private boolean hasMetSubquery;

  TermBuilder(Tokens tokens, QueryBuilder queries) {
    this.tokens = tokens;
    this.queries = queries;
    this.heights = new Heights(tokens);
  }

  Term term(SqlParser.ExpressionContext expression) {
    return new OperatorChain(tokens, this, heights, expression).build();
  }

  @Nullable Term optionalTerm(SqlParser.@Nullable ExpressionContext expression) {
    return expression == null ? null : term(expression);
  }

  @Nullable Term where(SqlParser.@Nullable WhereContext clause) {
    return clause == null ? null : term(clause.expression());
  }

  List<Term> terms(SqlParser.@Nullable ExpressionsContext list) {
    if (list == null) {
      return List.of();
    }
    // No stream, which would take a dozen frames of the stack at each level of nesting.
    var terms = new ArrayList<Term>();
    for (SqlParser.ExpressionContext expression : list.expression()) {
      terms.add(term(expression));
    }
    return List.copyOf(terms);
  }

  boolean isConstant(SqlParser.ExpressionContext expression) {
    int before = variables;
    term(expression);
    return variables == before;
  }

  boolean hasMetSubquery() {
    return hasMetSubquery;
  }

  Term primary(SqlParser.PrimaryContext primary) {
    Term term;
    if (primary instanceof SqlParser.ParenthesesContext parentheses) {
      List<Term> terms = terms(parentheses.expressions());
      if (terms.size() == 1) {
        return terms.getFirst();
      }
      term = new Term.Row(terms);
    } else {
      term = node(primary);
    }
    heights.grow(primary.getStart());
    return term;
  }

  /// Without its `NOT`.
  Term suffixed(Term operand, SqlParser.SuffixContext suffix) {
    if (suffix.IS() != null) {
      return new Term.IsNull(operand);
    } else if (suffix.COLLATE() != null) {
      return new Term.Collate(operand, tokens.name(suffix));
    } else if (suffix.LITERAL_LIST() != null) {
      return new Term.InList(operand, tokens.rowsOf(suffix.getStop()).getFirst());
    } else if (suffix.query() == null && suffix.name() == null) {
      return new Term.InList(operand, terms(suffix.expressions()));
    }
    variables++;
    hasMetSubquery = true;
    return new Term.InQuery(
        operand,
        suffix.query() == null
            ? queries.wholeTable(suffix.name(), suffix.callArguments())
            : queries.query(suffix.query()));
  }

  static FieldType typeOf(SqlParser.TypeContext type) {
    return switch (type.getStart().getType()) {
      case SqlParser.BOOL -> FieldType.BOOLEAN;
      case SqlParser.INT -> FieldType.INTEGER;
      case SqlParser.TEXT, SqlParser.VARCHAR -> FieldType.STRING;
      default -> FieldType.valueOf(keywordOf(type.getStart()));
    };
  }

  static OnConflict resolution(SqlParser.@Nullable ResolutionContext resolution) {
    return resolution == null
        ? OnConflict.UNSPECIFIED
        : OnConflict.valueOf(keywordOf(resolution.getStart()));
  }

  /// In upper case.
  static String keywordOf(Token token) {
    return SqlParser.VOCABULARY.getSymbolicName(token.getType());
  }

  private Term node(SqlParser.PrimaryContext primary) {
    return switch (primary) {
      case SqlParser.ConstantContext constant -> Literals.of(tokens, constant.getStart(), false);
      case SqlParser.CallContext call -> call(call);
      case SqlParser.ChoiceContext choice -> choice(choice);
      case SqlParser.CastContext cast ->
          new Term.Cast(term(cast.expression()), typeOf(cast.type()));
      case SqlParser.TrimContext trim -> trim(trim);
      case SqlParser.RaiseContext raise ->
          new Term.Raise(
              OnConflict.valueOf(keywordOf(tokens.after(raise.OPEN().getSymbol()))),
              raise.IGNORE() == null ? tokens.spelling(raise.QUOTED_STRING().getSymbol()) : "");
      default -> variable(primary);
    };
  }

  private Term variable(SqlParser.PrimaryContext primary) {
    variables++;
    hasMetSubquery |= primary instanceof SqlParser.SubqueryContext;
    return switch (primary) {
      case SqlParser.ColumnContext column ->
          new Term.Column(
              column.DOT() == null ? null : tokens.name(column.name(0)), tokens.name(column));
      case SqlParser.SubqueryContext subquery ->
          subquery.EXISTS() == null
              ? new Term.Subquery(queries.query(subquery.query()))
              : new Term.Exists(queries.query(subquery.query()));
      default -> new Term.Parameter(tokens.numberOf(primary.getStart()));
    };
  }

  private Term call(SqlParser.CallContext call) {
    String name = tokens.name(call.functionName());
    List<Term> arguments = terms(call.expressions());
    SyntaxErrors.checkCount(
        "Number of arguments to function " + name, arguments.size(), MAX_ARGUMENTS);
    return new Term.Call(name, arguments, call.DISTINCT() != null);
  }

  private Term choice(SqlParser.ChoiceContext choice) {
    Term operand = optionalTerm(choice.operand);
    var branches = new ArrayList<Term.When>();
    for (SqlParser.BranchContext branch : choice.branch()) {
      branches.add(new Term.When(term(branch.expression(0)), term(branch.expression(1))));
    }
    return new Term.Case(operand, List.copyOf(branches), optionalTerm(choice.otherwise));
  }

  private Term trim(SqlParser.TrimContext trim) {
    boolean isAlone = trim.string == null;
    Term characters = optionalTerm(trim.side == null && !isAlone ? trim.first : trim.characters);
    return new Term.Call(
        "TRIM",
        List.of(
            new Term.Literal(Text.of(trim.side == null ? "BOTH" : keywordOf(trim.side))),
            Objects.requireNonNullElse(characters, new Term.Literal(Text.of(" "))),
            term(isAlone ? trim.first : trim.string)),
        false);
  }
}
