package io.santoku.sql.ddl;

import io.santoku.engine.space.IndexBuild;
import io.santoku.engine.space.Row;
import io.santoku.engine.space.Space;
import io.santoku.engine.space.SystemSpaces;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.Messages;
import io.santoku.sql.ast.Definition;
import io.santoku.sql.parser.Parser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// `ALTER TABLE ADD COLUMN`. No row is rewritten: one that lacks the field has NULL there.
final class ColumnAddition {
  private static final int FIELD_COUNT = 4;
  private static final int FORMAT = 6;

  private final SystemRows rows;
  private final Definition.AddColumn addition;
  private final Parser parser;

  ColumnAddition(SystemRows rows, Definition.AddColumn addition, Parser parser) {
    this.rows = rows;
    this.addition = addition;
    this.parser = parser;
  }

  /// Returns that it counts as a changed row.
  boolean run() {
    Steps steps = rows.steps();
    Space found = rows.table(addition.table());
    boolean takesSteps = !found.isOverKeys() && rows.isLarge(found) && steps.tryStart();
    IndexBuild build =
        takesSteps
            ? IndexBuild.begin(rows.spaces(), SystemSpaces.SPACE, Messages.encode(definition()))
            : null;
    if (build == null) {
      write();
    } else {
      steps.complete(build, this::write);
    }
    return true;
  }

  private void write() {
    try {
      rows.replace(SystemSpaces.SPACE, definition());
    } catch (BoxException refusal) {
      throw refusal.code() == ErrorCode.MULTISTATEMENT_TRANSACTION.number()
              && rows.table(addition.table()).isOverKeys()
          ? refuse(
              "it has too many keys to be altered; drop it, which leaves them, and create it again")
          : refusal;
    }
    Views.checkReadersOf(addition.table(), rows.schema(), parser);
  }

  /// The table's row of `_space`, with the column.
  private List<@Nullable Object> definition() {
    Space table = rows.table(addition.table());
    checkAlterable(table);
    Map<String, Object> entry = TableFormat.entryOf(addition.column(), table, rows.schema());
    if (entry.containsKey("default") && rows.areElsewhere()) {
      throw refuse("in a cluster, a column cannot be added with DEFAULT");
    }
    if ((entry.containsKey("default") || Boolean.FALSE.equals(entry.get("is_nullable")))
        && !table.isOverKeys()
        && rows.countIn(table) > 0) {
      throw refuse("only an empty table can be given a column with DEFAULT or NOT NULL");
    }
    Row row = Objects.requireNonNull(rows.spaces().row(SystemSpaces.SPACE, 0, table.id()));
    var fields = new ArrayList<@Nullable Object>(row.fields());
    var format =
        new ArrayList<@Nullable Object>((List<?>) Objects.requireNonNull(fields.get(FORMAT)));
    format.add(entry);
    fields.set(FORMAT, format);
    fields.set(FIELD_COUNT, 0);
    return fields;
  }

  private void checkAlterable(Space table) {
    rows.spaces().access().checkWrite(rows.schema().space(SystemSpaces.SPACE));
    int count = table.fields().size();
    if (table.viewSql() != null) {
      throw refuse("view may not be altered");
    } else if (count == 0) {
      throw ErrorCode.UNSUPPORTED.with("SQL", "space without format");
    } else if (count >= Definition.MAX_COLUMNS) {
      throw ErrorCode.SQL_COLUMN_COUNT_MAX.with(table.name(), count + 1, Definition.MAX_COLUMNS);
    }
  }

  private BoxException refuse(String reason) {
    return ErrorCode.ALTER_SPACE.with(addition.table(), reason);
  }
}
