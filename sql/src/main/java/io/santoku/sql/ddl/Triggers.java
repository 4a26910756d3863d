package io.santoku.sql.ddl;

import io.santoku.engine.space.Space;
import io.santoku.engine.space.SqlTrigger;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.ast.Definition.CreateTrigger;
import io.santoku.sql.parser.Parser;
import java.util.List;
import java.util.Map;

/// Creates and drops triggers, and keeps their text true.
final class Triggers {
  private Triggers() {}

  static boolean create(SystemRows rows, CreateTrigger trigger) {
    Space table = rows.table(trigger.table());
    if (rows.spaces().row(SystemSpaces.TRIGGER, 0, trigger.name()) != null) {
      if (trigger.ifNotExists()) {
        return false;
      }
      throw ErrorCode.TRIGGER_EXISTS.with(trigger.name());
    }
    Map<String, String> options = options(trigger, trigger.wording().table());
    rows.insert(SystemSpaces.TRIGGER, trigger.name(), table.id(), options);
    return true;
  }

  static boolean drop(SystemRows rows, Definition.DropTrigger drop) {
    boolean existed = rows.delete(SystemSpaces.TRIGGER, 0, drop.name());
    if (!existed && !drop.ifExists()) {
      throw ErrorCode.NO_SUCH_TRIGGER.with(drop.name());
    }
    return existed;
  }

  static void followRename(SystemRows rows, Space table, Parser parser) {
    String quoted = '"' + table.name().replace("\"", "\"\"") + '"';
    for (SqlTrigger stored : table.triggers()) {
      var trigger = (CreateTrigger) parser.parse(stored.sql()).statement();
      rows.replace(
          SystemSpaces.TRIGGER, List.of(stored.name(), table.id(), options(trigger, quoted)));
    }
  }

  /// For a row of `_trigger`, whoever has written it.
  static void check(SqlTrigger stored, Space table, Parser parser) {
    if (!(parser.parse(stored.sql()).statement() instanceof CreateTrigger trigger)
        || !trigger.table().equals(table.name())) {
      throw ErrorCode.SQL_EXECUTE.with(
          "trigger space_id does not match the value resolved on AST building from SQL");
    } else if (!trigger.name().equals(stored.name())) {
      throw ErrorCode.SQL_EXECUTE.with("trigger name does not match extracted from SQL");
    }
    boolean isView = table.viewSql() != null;
    if (isView != (trigger.timing() == CreateTrigger.Timing.INSTEAD_OF)) {
      throw ErrorCode.SQL_EXECUTE.with(
          "cannot create %s trigger on %s: %s"
              .formatted(
                  trigger.timing().name().replace('_', ' '),
                  isView ? "view" : "space",
                  table.name()));
    }
  }

  private static Map<String, String> options(CreateTrigger trigger, String table) {
    return Map.of("sql", trigger.wording().head() + table + trigger.wording().tail());
  }
}
