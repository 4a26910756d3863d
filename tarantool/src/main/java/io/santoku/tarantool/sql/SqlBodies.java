package io.santoku.tarantool.sql;

import io.santoku.engine.tuple.MessageWriter;
import io.santoku.engine.tuple.Messages;
import io.santoku.sql.Prepared;
import io.santoku.sql.runtime.Execution;
import io.santoku.sql.runtime.ResultColumn;
import io.santoku.sql.runtime.SessionSetting;
import io.santoku.sql.runtime.SqlSession;
import io.santoku.sql.value.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Writes the parts of the replies to EXECUTE and PREPARE. `sql_results.lua` reads them.
public final class SqlBodies {
  private static final int METADATA = 0x32;
  private static final int BIND_METADATA = 0x33;
  private static final int BIND_COUNT = 0x34;
  private static final int INFO = 0x42;
  private static final int STATEMENT_ID = 0x43;

  // In the info.
  private static final int ROW_COUNT = 0;
  private static final int GENERATED_IDS = 1;

  // In a column's metadata.
  private static final int NAME = 0;
  private static final int TYPE = 1;
  private static final int COLLATION = 2;
  private static final int IS_NULLABLE = 3;
  private static final int IS_AUTO_INCREMENT = 4;
  private static final int SPAN = 5;

  private SqlBodies() {}

  /// One pair of a body's map.
  public static void writeMetadata(Prepared statement, SqlSession session, MessageWriter out) {
    boolean hasFullNames = session.isOn(SessionSetting.SQL_FULL_COLUMN_NAMES);
    boolean isFull = session.isOn(SessionSetting.SQL_FULL_METADATA);
    out.unsigned(METADATA);
    out.arrayHeader(statement.program().columns().size());
    for (ResultColumn column : statement.program().columns()) {
      Map<Integer, Object> facts =
          describe(hasFullNames ? column.fullName() : column.name(), column.type().label());
      if (isFull) {
        addDetails(column, facts);
      }
      Messages.write(out, facts);
    }
  }

  /// The whole body, for a statement that gives no rows.
  public static void writeInfo(Execution execution, MessageWriter out) {
    List<Long> ids = execution.generatedIds();
    out.mapHeader(1);
    out.unsigned(INFO);
    out.mapHeader(ids.isEmpty() ? 1 : 2);
    out.unsigned(ROW_COUNT);
    out.unsigned(execution.changedRows());
    if (!ids.isEmpty()) {
      out.unsigned(GENERATED_IDS);
      Messages.write(out, ids);
    }
  }

  /// Prepares a statement for a client, and writes the whole body that says so.
  public static void writePrepared(Prepared statement, SqlClient client, MessageWriter out) {
    long id = client.prepare(statement);
    out.mapHeader(givesRows(statement) ? 4 : 3);
    out.unsigned(STATEMENT_ID);
    out.unsigned(id);
    out.unsigned(BIND_COUNT);
    out.unsigned(statement.parameters().size());
    out.unsigned(BIND_METADATA);
    Messages.write(
        out, statement.parameters().stream().map(name -> describe(name, "ANY")).toList());
    if (givesRows(statement)) {
      writeMetadata(statement, client.session(), out);
    }
  }

  public static void writeRow(@Nullable Object[] row, MessageWriter out) {
    out.arrayHeader(row.length);
    for (Object value : row) {
      Values.write(out, value);
    }
  }

  public static boolean givesRows(Prepared statement) {
    return !statement.program().columns().isEmpty();
  }

  private static Map<Integer, Object> describe(String name, String type) {
    var facts = new LinkedHashMap<Integer, Object>();
    facts.put(NAME, name);
    facts.put(TYPE, type);
    return facts;
  }

  private static void addDetails(ResultColumn column, Map<Integer, Object> facts) {
    if (column.collation() != null) {
      facts.put(COLLATION, column.collation());
    }
    if (column.isNullable() != null) {
      facts.put(IS_NULLABLE, column.isNullable());
    }
    if (column.isAutoIncrement()) {
      facts.put(IS_AUTO_INCREMENT, true);
    }
    facts.put(SPAN, column.text());
  }
}
