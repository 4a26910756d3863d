package io.santoku.engine.durability;

import java.util.List;

/// Policies under which no snapshot is taken unless a test asks for it.
final class Policies {
  static final DurabilityPolicy ALWAYS = logged(SyncMode.ALWAYS);
  static final DurabilityPolicy EVERYSEC = logged(SyncMode.EVERYSEC);
  static final DurabilityPolicy UNLOGGED =
      new DurabilityPolicy(false, SyncMode.ALWAYS, List.of(), 0, 0, 2, true);

  private Policies() {}

  static DurabilityPolicy logged(SyncMode mode) {
    return new DurabilityPolicy(true, mode, List.of(), 0, 0, 2, true);
  }
}
