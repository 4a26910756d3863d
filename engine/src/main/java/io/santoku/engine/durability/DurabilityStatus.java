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
    long logBytes) {}
