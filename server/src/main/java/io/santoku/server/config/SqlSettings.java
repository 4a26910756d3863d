package io.santoku.server.config;

import static io.santoku.server.config.NumberTypes.longInteger;
import static io.santoku.server.config.NumberTypes.memory;
import static io.santoku.server.config.Setting.declare;

import java.util.List;

/// The settings that limit SQL.
public final class SqlSettings {
  public static final Setting<Long> SQL_TIME_LIMIT =
      declare("sql-time-limit", longInteger(0, Long.MAX_VALUE), "60000")
          .applied("Milliseconds that a SQL statement may run before it is undone; 0 is for ever");

  public static final Setting<Long> SQL_MEMORY_LIMIT =
      declare("sql-memory-limit", memory(0), "0")
          .applied(
              "Most of the Java heap for all running SQL statements and their results. 0 is"
                  + " 512mb, or a third of the heap if that is less; more than half acts as half");

  public static final List<Setting<?>> ALL = List.of(SQL_TIME_LIMIT, SQL_MEMORY_LIMIT);

  private SqlSettings() {}
}
