package io.santoku.sql.parser;

import io.santoku.engine.space.ForeignKey;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Constraint;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.ast.Definition.CreateTable;
import io.santoku.sql.ast.Term;
import io.santoku.sql.grammar.SqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/// Makes one table's columns and constraints out of a parse tree.
final class TableBuilder {
  private final Tokens tokens;
  private final TermBuilder terms;
  private final List<Constraint> constraints = new ArrayList<>();
  private @Nullable Term autoIncrement;

  TableBuilder(Tokens tokens, TermBuilder terms) {
    this.tokens = tokens;
    this.terms = terms;
  }

  CreateTable table(String name, SqlParser.CreateTableContext table) {
    var columns = new ArrayList<CreateTable.Column>();
    for (SqlParser.TableElementContext element : table.tableElement()) {
      if (element.columnDefinition() == null) {
        constraints.add(
            constraint(tokens.optionalName(element.name()), element.tableConstraint(), true));
      } else if (columns.size() < Definition.MAX_COLUMNS) {
        columns.add(column(element.columnDefinition()));
      } else {
        throw ErrorCode.SQL_COLUMN_COUNT_MAX.with(name, columns.size() + 1, columns.size());
      }
    }
    SyntaxErrors.checkCount(
        "The number of constraints", constraints.size(), Definition.MAX_COLUMNS);
    return new CreateTable(
        name,
        table.ifNotExists() != null,
        List.copyOf(columns),
        List.copyOf(constraints),
        autoIncrement,
        table.engine == null ? null : tokens.spelling(table.engine),
        shardKey(table),
        table.overKeys() == null ? null : overKeys(table.overKeys()));
  }

  Definition.AddColumn addedColumn(String table, SqlParser.ColumnDefinitionContext given) {
    CreateTable.Column column = column(given);
    if (!constraints.isEmpty() || autoIncrement != null) {
      throw tokens
          .position(given.getStart())
          .refuse(
              "a column is added without AUTOINCREMENT, keys or checks; use ADD CONSTRAINT afterwards");
    }
    return new Definition.AddColumn(table, column);
  }

  Constraint constraint(
      @Nullable String name, SqlParser.TableConstraintContext constraint, boolean isTableNew) {
    if (constraint.check() != null) {
      return check(name, constraint.check());
    } else if (constraint.reference() != null) {
      return reference(
          name, tokens.names(constraint.names()), constraint.reference(), constraint.deferral());
    }
    boolean isPrimary = constraint.PRIMARY() != null;
    return new Constraint.Key(
        name, isPrimary, keyParts(constraint.keyParts(), isPrimary && isTableNew));
  }

  /// As in Tarantool, `DESC` has no effect: an index is read in either direction.
  List<Term> keyParts(SqlParser.KeyPartsContext given, boolean allowsAutoIncrement) {
    var parts = new ArrayList<Term>();
    for (SqlParser.KeyPartContext part : given.keyPart()) {
      parts.add(terms.term(part.expression()));
      if (part.AUTOINCREMENT() != null) {
        if (!allowsAutoIncrement) {
          throw SyntaxErrors.unexpected(tokens, part.getStop());
        }
        setAutoIncrement(parts.getLast(), part);
      }
    }
    SyntaxErrors.checkCount("The number of columns in index", parts.size(), Definition.MAX_COLUMNS);
    return List.copyOf(parts);
  }

  private CreateTable.Column column(SqlParser.ColumnDefinitionContext column) {
    String name = tokens.name(column.name());
    String collation = null;
    CreateTable.Default defaultValue = null;
    var nullRules = new ArrayList<CreateTable.NullRule>();
    List<SqlParser.ColumnOptionContext> options = column.columnOption();
    for (int i = 0; i < options.size(); i++) {
      SqlParser.ColumnOptionContext option = options.get(i);
      if (option.DEFAULT() != null) {
        defaultValue = defaultOf(option);
      } else if (option.NULL() != null) {
        nullRules.add(
            new CreateTable.NullRule(
                option.NOT() == null, TermBuilder.resolution(option.resolution())));
      } else if (option.COLLATE() != null) {
        collation = tokens.name(option.name());
      } else if (option.AUTOINCREMENT() != null) {
        setAutoIncrement(new Term.Column(null, name), option);
      } else if (option.deferral() == null) {
        var deferral = i + 1 < options.size() ? options.get(i + 1).deferral() : null;
        constraints.add(columnConstraint(name, option, deferral));
      }
    }
    return new CreateTable.Column(
        name,
        tokens.spelling(column.getStart()),
        TermBuilder.typeOf(column.type()),
        collation,
        List.copyOf(nullRules),
        defaultValue);
  }

  private CreateTable.Default defaultOf(SqlParser.ColumnOptionContext option) {
    if (option.expression() != null) {
      return new CreateTable.Default(
          tokens.text(option.expression()), terms.isConstant(option.expression()));
    }
    Token literal = option.getStop();
    return new CreateTable.Default(
        (option.MINUS() == null ? "" : "-") + tokens.text(literal), true);
  }

  private Constraint columnConstraint(
      String column,
      SqlParser.ColumnOptionContext option,
      SqlParser.@Nullable DeferralContext deferral) {
    String name = tokens.optionalName(option.name());
    if (option.check() != null) {
      return check(name, option.check());
    }
    return option.reference() == null
        ? new Constraint.Key(name, option.PRIMARY() != null, List.of(new Term.Column(null, column)))
        : reference(name, List.of(column), option.reference(), deferral);
  }

  /// It is kept on one line, since errors quote it.
  private Constraint check(@Nullable String name, SqlParser.CheckContext check) {
    SqlParser.ExpressionContext condition = check.expression();
    var text = new StringBuilder(tokens.text(condition.getStart()));
    for (int i = condition.start.getTokenIndex(); i < condition.stop.getTokenIndex(); i++) {
      Token next = tokens.all().get(i + 1);
      text.append(tokens.textBetween(tokens.all().get(i), next).isEmpty() ? "" : " ");
      text.append(tokens.text(next));
    }
    return new Constraint.Check(name, text.toString());
  }

  private Constraint reference(
      @Nullable String name,
      List<String> columns,
      SqlParser.ReferenceContext reference,
      SqlParser.@Nullable DeferralContext deferral) {
    return new Constraint.Reference(
        name,
        columns,
        tokens.name(reference.name()),
        tokens.names(reference.names()),
        reference.matching == null
            ? "simple"
            : TermBuilder.keywordOf(reference.matching).toLowerCase(Locale.ROOT),
        actionOf(reference.onDelete),
        actionOf(reference.onUpdate),
        deferral != null && deferral.NOT() == null && deferral.DEFERRED() != null);
  }

  private static ForeignKey.Action actionOf(SqlParser.@Nullable ReferenceActionContext action) {
    return switch (action == null ? SqlParser.ACTION : action.getStop().getType()) {
      case SqlParser.NULL -> ForeignKey.Action.SET_NULL;
      case SqlParser.DEFAULT -> ForeignKey.Action.SET_DEFAULT;
      case SqlParser.CASCADE -> ForeignKey.Action.CASCADE;
      case SqlParser.RESTRICT -> ForeignKey.Action.RESTRICT;
      default -> ForeignKey.Action.NO_ACTION;
    };
  }

  private void setAutoIncrement(Term column, ParserRuleContext clause) {
    if (autoIncrement != null) {
      throw SyntaxErrors.misplaced(
          tokens, clause, "table must feature at most one AUTOINCREMENT field");
    }
    autoIncrement = column;
  }

  private List<String> shardKey(ParserRuleContext table) {
    TerminalNode word = table.getToken(SqlParser.WORD, 0);
    if (word == null) {
      return List.of();
    } else if (!tokens.text(word.getSymbol()).equalsIgnoreCase("SHARD")) {
      throw SyntaxErrors.unexpected(tokens, word.getSymbol());
    }
    return tokens.names(table.getRuleContext(SqlParser.NamesContext.class, 0));
  }

  private CreateTable.OverKeys overKeys(SqlParser.OverKeysContext clause) {
    Object database =
        clause.DIGITS() == null ? 0L : Literals.of(tokens, clause.getStop(), false).value();
    if (!(database instanceof Long number) || number > Integer.MAX_VALUE) {
      throw tokens.position(clause.getStop()).refuse("the database's number is out of range");
    }
    return new CreateTable.OverKeys(
        tokens.spelling(clause.QUOTED_STRING().getSymbol()), number.intValue());
  }
}
