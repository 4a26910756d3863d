package io.santoku.cluster;

import io.santoku.cluster.replica.Replica;
import io.santoku.engine.Store;
import io.santoku.engine.durability.DurabilityPolicy;
import io.santoku.engine.durability.DurabilityStatus;
import io.santoku.engine.durability.LoadProgress;
import io.santoku.engine.durability.Persistence;
import io.santoku.engine.durability.ShutdownMode;
import java.util.concurrent.CompletableFuture;

/// This node's copy of one shard.
final class ShardReplica implements Persistence {
  final Replica replica;
  private final SnapshotSchedule snapshots;
  private final Persistence home;

  ShardReplica(Replica replica, Persistence home) {
    this.replica = replica;
    this.home = home;
    this.snapshots = new SnapshotSchedule(replica, replica::node, home::policy);
  }

  @Override
  public Store store() {
    return replica.store();
  }

  @Override
  public LoadProgress progress() {
    return replica.progress();
  }

  @Override
  public void recover(boolean force) {}

  @Override
  public DurabilityPolicy policy() {
    return home.policy();
  }

  @Override
  public void setPolicy(DurabilityPolicy changed) {}

  @Override
  public CompletableFuture<Void> settled() {
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public CompletableFuture<Void> snapshot() {
    return snapshots.request();
  }

  @Override
  public boolean isSynced(long position) {
    return replica.whenCommitted(position).getNow(false);
  }

  @Override
  public CompletableFuture<Void> sync(long position) {
    return replica.whenCommitted(position).thenAccept(_ -> {});
  }

  @Override
  public DurabilityStatus status() {
    return snapshots.status();
  }

  @Override
  public void close(ShutdownMode mode) {
    snapshots.close();
    replica.close();
  }
}
