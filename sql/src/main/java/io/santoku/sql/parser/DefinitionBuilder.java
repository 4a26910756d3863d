package io.santoku.sql.parser;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.ast.Definition.CreateTrigger;
import io.santoku.sql.ast.Query;
import io.santoku.sql.grammar.SqlParser;
import org.antlr.v4.runtime.Token;

/// Makes a [Definition] out of a parse tree.
final class DefinitionBuilder {
  private final Tokens tokens;
  private final QueryBuilder queries;
  private final TableBuilder tables;

  DefinitionBuilder(Tokens tokens, QueryBuilder queries) {
    this.tokens = tokens;
    this.queries = queries;
    this.tables = new TableBuilder(tokens, queries.terms());
  }

  Definition definition(SqlParser.DefinitionContext definition) {
    String name = tokens.name(definition.getRuleContext(SqlParser.NameContext.class, 0));
    return switch (definition) {
      case SqlParser.CreateTableContext table -> tables.table(name, table);
      case SqlParser.CreateIndexContext index ->
          new Definition.CreateIndex(
              name,
              index.ifNotExists() != null,
              index.UNIQUE() != null,
              tokens.name(index.name(1)),
              tables.keyParts(index.keyParts(), false));
      case SqlParser.CreateViewContext view -> view(name, view);
      case SqlParser.CreateTriggerContext trigger -> trigger(name, trigger);
      case SqlParser.DropContext drop ->
          drop.TRIGGER() == null
              ? new Definition.DropTable(name, drop.ifExists() != null, drop.VIEW() != null)
              : new Definition.DropTrigger(name, drop.ifExists() != null);
      case SqlParser.DropIndexContext drop ->
          new Definition.DropIndex(name, drop.ifExists() != null, tokens.name(drop.name(1)));
      case SqlParser.AlterTableContext alter -> alteration(name, alter.alteration());
      case SqlParser.PragmaContext pragma ->
          new Definition.Pragma(name, pragma.name().stream().skip(1).map(tokens::name).toList());
      default -> new Definition.Truncate(name);
    };
  }

  private Definition alteration(String table, SqlParser.AlterationContext alteration) {
    if (alteration.columnDefinition() != null) {
      return tables.addedColumn(table, alteration.columnDefinition());
    }
    String name = tokens.name(alteration.name());
    return switch (alteration.getStart().getType()) {
      case SqlParser.RENAME -> new Definition.Rename(table, name);
      case SqlParser.ADD ->
          new Definition.AddConstraint(
              table, tables.constraint(name, alteration.tableConstraint(), false));
      case SqlParser.DROP -> new Definition.DropConstraint(table, name);
      default -> new Definition.SwitchCheck(table, name, alteration.ENABLE() != null);
    };
  }

  private Definition view(String name, SqlParser.CreateViewContext view) {
    if (!tokens.parameterNames().isEmpty()) {
      throw ErrorCode.CREATE_SPACE.with(name, "parameters are not allowed in views");
    }
    Query query = queries.query(view.query());
    return new Definition.CreateView(
        name,
        view.ifNotExists() != null,
        tokens.names(view.names()),
        query,
        queries.sources().tableNames(),
        tokens.text(view));
  }

  private Definition trigger(String name, SqlParser.CreateTriggerContext trigger) {
    Token table = trigger.table.getStart();
    if (trigger.FOR() == null) {
      throw tokens
          .positionAfter(table)
          .refuse(
              "FOR EACH STATEMENT triggers are not implemented, please supply FOR EACH ROW clause");
    }
    tokens.refuseParameters();
    var timing = trigger.AFTER() == null ? CreateTrigger.Timing.BEFORE : CreateTrigger.Timing.AFTER;
    var event = trigger.INSERT() == null ? CreateTrigger.Event.DELETE : CreateTrigger.Event.INSERT;
    Token start = trigger.name(0).getStart();
    return new CreateTrigger(
        name,
        trigger.ifNotExists() != null,
        trigger.INSTEAD() == null ? timing : CreateTrigger.Timing.INSTEAD_OF,
        trigger.UPDATE() == null ? event : CreateTrigger.Event.UPDATE,
        trigger.columns.stream().map(tokens::name).toList(),
        tokens.name(trigger.table),
        queries.terms().optionalTerm(trigger.expression()),
        trigger.dataStatement().stream()
            .map(new ChangeBuilder(tokens, queries, true)::statement)
            .toList(),
        new CreateTrigger.Wording(
            "CREATE TRIGGER " + tokens.text(start) + tokens.textBetween(start, table),
            tokens.text(table),
            tokens.textBetween(table, tokens.all().getLast()).stripTrailing()));
  }
}
