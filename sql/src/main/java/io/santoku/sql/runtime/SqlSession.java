package io.santoku.sql.runtime;

import org.jspecify.annotations.Nullable;

/// What one client's statements have in common. They run one at a time, but not on one thread.
public final class SqlSession {
  /// A bit for each setting that does not have its first value. All that can change are booleans.
  private volatile int changedSettings;

  private long rowCount;

  /// How many rows its latest statement changed.
  public long rowCount() {
    return rowCount;
  }

  public void setRowCount(long rowCount) {
    this.rowCount = rowCount;
  }

  public Object get(SessionSetting setting) {
    return (changedSettings & bitOf(setting)) == 0
        ? setting.initial
        : Boolean.valueOf(setting.initial.equals(false));
  }

  public synchronized void set(SessionSetting setting, @Nullable Object value) {
    setting.check(value);
    int others = changedSettings & ~bitOf(setting);
    changedSettings = setting.initial.equals(value) ? others : others | bitOf(setting);
  }

  /// Two sessions have the same settings just when these are equal.
  public int changedSettings() {
    return changedSettings;
  }

  /// Makes its settings those of a session on another node.
  public synchronized void setChangedSettings(int changedSettings) {
    this.changedSettings = changedSettings;
  }

  public boolean isOn(SessionSetting setting) {
    return get(setting).equals(true);
  }

  public boolean hasRecursiveTriggers() {
    return isOn(SessionSetting.SQL_RECURSIVE_TRIGGERS);
  }

  public boolean defersForeignKeys() {
    return isOn(SessionSetting.SQL_DEFER_FOREIGN_KEYS);
  }

  private static int bitOf(SessionSetting setting) {
    return 1 << setting.ordinal();
  }
}
