package io.santoku.cluster;

import io.santoku.cluster.replica.Replica;
import io.santoku.engine.Store;
import io.santoku.engine.durability.DurabilityStatus;
import io.santoku.engine.durability.LoadProgress;
import io.santoku.engine.durability.Persistence;
import java.util.concurrent.CompletableFuture;

/// A store that its [Replica]'s log keeps.
public abstract class RaftPersistence implements Persistence {
  private final Replica replica;
  private final SnapshotSchedule snapshots;

  protected RaftPersistence(Replica replica) {
    this.replica = replica;
    this.snapshots = new SnapshotSchedule(replica);
  }

  public final Replica replica() {
    return replica;
  }

  /// Nothing is taken unless its owner keeps checking it.
  public final SnapshotSchedule snapshots() {
    return snapshots;
  }

  @Override
  public final Store store() {
    return replica.store();
  }

  @Override
  public final LoadProgress progress() {
    return replica.progress();
  }

  @Override
  public final CompletableFuture<Void> settled() {
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public CompletableFuture<Void> snapshot() {
    return snapshots.request();
  }

  @Override
  public final boolean isSynced(long position) {
    return replica.whenCommitted(position).getNow(false);
  }

  @Override
  public final CompletableFuture<Void> sync(long position) {
    return replica.whenCommitted(position).thenAccept(_ -> {});
  }

  @Override
  public DurabilityStatus status() {
    return snapshots.status();
  }
}
