package io.santoku.sql.ddl;

import io.santoku.engine.space.Schema;
import io.santoku.engine.space.Space;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.parser.Parser;
import io.santoku.sql.query.Queries;
import io.santoku.sql.runtime.ResultColumn;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/// `CREATE VIEW`.
final class Views {
  private Views() {}

  static boolean create(SystemRows rows, Definition.CreateView view, Parser parser) {
    if (!rows.isNew(view.name(), view.ifNotExists())) {
      return false;
    }
    List<ResultColumn> columns = Queries.describe(view.query(), rows.schema(), parser);
    if (!view.columns().isEmpty() && view.columns().size() != columns.size()) {
      throw ErrorCode.CREATE_SPACE.with(
          view.name(), "number of aliases doesn't match provided columns");
    }
    var format = new ArrayList<Map<String, Object>>();
    var names = new HashSet<String>();
    for (ResultColumn column : columns) {
      String wanted = view.columns().isEmpty() ? column.name() : view.columns().get(format.size());
      String name = wanted;
      for (int number = 1; !names.add(name); number++) {
        name = wanted + "_" + number;
      }
      format.add(
          Columns.entry(name, column.type(), Columns.NULLABLE, column.collation(), rows.schema()));
    }
    rows.createSpace(view.name(), "memtx", Map.of("sql", view.text(), "view", true), format);
    return true;
  }

  /// Throws if a change of a table's columns has broken a view that names the table.
  static void checkReadersOf(String table, Schema schema, Parser parser) {
    for (Space space : schema.spaces()) {
      String text = space.viewSql();
      if (text != null
          && parser.parse(text).statement() instanceof Definition.CreateView view
          && view.tables().contains(table)) {
        String fault;
        try {
          boolean fits =
              Queries.describe(view.query(), schema, parser).size() == space.fields().size();
          fault = fits ? null : "it would have more columns";
        } catch (BoxException wrong) {
          fault = wrong.text();
        }
        if (fault != null) {
          throw ErrorCode.ALTER_SPACE.with(
              table, "it would break view '" + space.name() + "': " + fault);
        }
      }
    }
  }
}
