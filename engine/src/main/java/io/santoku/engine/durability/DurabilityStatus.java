package io.santoku.engine.durability;

import org.jspecify.annotations.Nullable;

/// Recent figures about a store's log and snapshots.
///
/// @param lastSnapshotMillis when the last snapshot was finished, or else the server started
/// @param lastDurationMillis how long the last attempt took, or -1
/// @param runningMillis how long the current snapshot has taken, or -1 if there is none
/// @param logBytes since the last snapshot
public record DurabilityStatus(
    boolean logged,
    @Nullable String writeFailure,
    @Nullable String snapshotFailure,
    long changesSinceSnapshot,
    long lastSnapshotMillis,
    long lastDurationMillis,
    long runningMillis,
    boolean snapshotScheduled,
    long snapshotsTaken,
    long snapshotBytes,
    long logBytes) {
  /// Whether one is under way, or has been asked for.
  public boolean isSnapshotPending() {
    return runningMillis >= 0 || snapshotScheduled;
  }

  /// Of two stores together, which have been saved only as lately as the earlier one.
  public DurabilityStatus plus(DurabilityStatus other) {
    return new DurabilityStatus(
        logged && other.logged,
        writeFailure == null ? other.writeFailure : writeFailure,
        snapshotFailure == null ? other.snapshotFailure : snapshotFailure,
        changesSinceSnapshot + other.changesSinceSnapshot,
        Math.min(lastSnapshotMillis, other.lastSnapshotMillis),
        Math.max(lastDurationMillis, other.lastDurationMillis),
        Math.max(runningMillis, other.runningMillis),
        snapshotScheduled || other.snapshotScheduled,
        snapshotsTaken + other.snapshotsTaken,
        snapshotBytes + other.snapshotBytes,
        logBytes + other.logBytes);
  }
}
