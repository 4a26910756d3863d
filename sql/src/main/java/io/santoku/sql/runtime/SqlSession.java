package io.santoku.sql.runtime;

/// What one client's statements have in common. They run one at a time.
public final class SqlSession {
  private long rowCount;

  /// How many rows its latest statement changed.
  public long rowCount() {
    return rowCount;
  }

  public void setRowCount(long rowCount) {
    this.rowCount = rowCount;
  }

  public boolean hasRecursiveTriggers() {
    return true;
  }

  public boolean defersForeignKeys() {
    return false;
  }
}
