package io.santoku.sql.ddl;

import io.santoku.engine.space.CheckConstraint;
import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SqlDialect;
import io.santoku.engine.space.SqlTrigger;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.parser.Parser;
import io.santoku.sql.query.Queries;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Lets the engine use the SQL that the system spaces hold. Until it meets some, it loads nothing.
public final class Dialect implements SqlDialect {
  private @Nullable Parser parser;

  @Override
  public Predicate<byte[]> conditionOf(CheckConstraint check, Space space, Schema schema) {
    return Queries.check(
        parser().parseCondition(check.code()), space.name(), space.fields(), schema);
  }

  @Override
  public Set<String> tablesOf(String viewSql) {
    if (parser().parse(viewSql).statement() instanceof Definition.CreateView view) {
      return view.tables();
    }
    throw ErrorCode.SQL_EXECUTE.with("the SQL of a view must be a CREATE VIEW statement");
  }

  @Override
  public void checkTrigger(SqlTrigger trigger, Space space) {
    Triggers.check(trigger, space, parser());
  }

  private synchronized Parser parser() {
    if (parser == null) {
      parser = new Parser();
    }
    return parser;
  }
}
