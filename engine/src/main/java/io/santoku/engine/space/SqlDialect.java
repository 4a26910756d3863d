package io.santoku.engine.space;

import java.util.Set;
import java.util.function.Predicate;

/// Understands the SQL that rows of the system spaces hold. Thread-safe. Each method throws a
/// [BoxException] for a text that makes no sense.
public interface SqlDialect {
  /// Whether a tuple, which fits the space's format, passes. The result is thread-safe.
  Predicate<byte[]> conditionOf(CheckConstraint check, Space space, Schema schema);

  /// The names of the tables and views that a view reads directly.
  Set<String> tablesOf(String viewSql);

  void checkTrigger(SqlTrigger trigger, Space space);
}
