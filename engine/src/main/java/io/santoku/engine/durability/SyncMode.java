package io.santoku.engine.durability;

import java.util.Locale;

/// When the log is forced to the disk. In every mode, a write is handed to the kernel before it is
/// acknowledged, and so survives the death of the process.
public enum SyncMode {
  /// Before every acknowledgement, so that writes survive a loss of power too.
  ALWAYS,
  EVERYSEC,
  /// When the kernel sees fit.
  NO;

  public static SyncMode named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }
}
