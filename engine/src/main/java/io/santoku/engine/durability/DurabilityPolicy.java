package io.santoku.engine.durability;

import java.util.List;

/// What a store keeps on disk. It may be replaced at any time.
///
/// @param logGrowthPercent a snapshot is taken when the log since the last one is this share of its
///   size, and at least `minLogBytes`; zero for never
/// @param stopsOnSnapshotError whether a store that relies on snapshots alone refuses writes while
///   they fail
public record DurabilityPolicy(
    boolean logged,
    SyncMode syncMode,
    List<SaveRule> saveRules,
    int logGrowthPercent,
    long minLogBytes,
    int snapshotsKept,
    boolean stopsOnSnapshotError) {

  /// Take a snapshot once this much time has passed and this many keys have changed since the last.
  public record SaveRule(long seconds, long changes) {}

  /// Whether it writes files without being asked to.
  boolean usesDisk() {
    return logged || !saveRules.isEmpty();
  }

  public boolean wantsSnapshot(long secondsSince, long changes, long logBytes, long snapshotBytes) {
    boolean logHasGrown =
        logGrowthPercent > 0
            && logBytes > minLogBytes
            && logBytes * 100.0 > (double) snapshotBytes * logGrowthPercent;
    return changes > 0
        && (logHasGrown
            || saveRules.stream()
                .anyMatch(rule -> secondsSince >= rule.seconds() && changes >= rule.changes()));
  }
}
