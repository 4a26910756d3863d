package io.santoku.cluster;

import static java.lang.System.Logger.Level.WARNING;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.Status;
import io.santoku.cluster.replica.Replica;
import io.santoku.engine.StoreCounter;
import io.santoku.engine.durability.DurabilityPolicy;
import io.santoku.engine.durability.DurabilityStatus;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Has Raft take a snapshot when one is asked for, or when its log has grown enough. Thread-safe.
public final class SnapshotSchedule implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(SnapshotSchedule.class.getName());
  private static final long RETRY_MILLIS = 2000;

  private final Replica replica;

  // Guarded by this.
  private @Nullable CompletableFuture<Void> requested;
  private @Nullable Attempt running;
  private @Nullable String failure;
  private boolean isClosed;
  private long bytesAtLast;
  private long changesAtLast;
  private long lastFinishedMillis;
  private long lastAttemptMillis;
  private long lastDurationMillis = -1;
  private long taken;

  private record Attempt(
      @Nullable CompletableFuture<Void> request, long startMillis, long bytes, long changes) {}

  SnapshotSchedule(Replica replica) {
    this.replica = replica;
    this.lastFinishedMillis = nowMillis();
  }

  /// It begins at the next [#check].
  synchronized CompletableFuture<Void> request() {
    if (!replica.isStarted() || isClosed) {
      return CompletableFuture.failedFuture(new IOException("this node is in no replica set"));
    } else if (requested == null) {
      requested = new CompletableFuture<>();
    }
    return requested.copy();
  }

  /// Begins one if it is due, and does not wait for it.
  public void check(DurabilityPolicy policy) {
    Node raft = replica.isStarted() ? replica.node() : null;
    Attempt attempt = raft == null ? null : begin(policy);
    if (raft != null && attempt != null) {
      raft.snapshot(status -> finish(attempt, status));
    }
  }

  synchronized DurabilityStatus status() {
    return new DurabilityStatus(
        true,
        replica.failure(),
        failure,
        changes() - changesAtLast,
        lastFinishedMillis,
        lastDurationMillis,
        running == null ? -1 : Math.max(nowMillis() - running.startMillis, 0),
        requested != null,
        taken,
        replica.snapshotBytes(),
        replica.appliedBytes() - bytesAtLast);
  }

  public synchronized boolean isRunning() {
    return running != null;
  }

  /// Once the replica has been discarded, and so has nothing left to save.
  public synchronized void reset() {
    Stream.of(requested, running == null ? null : running.request)
        .filter(Objects::nonNull)
        .forEach(request -> request.complete(null));
    requested = null;
    running = null;
    failure = null;
    bytesAtLast = 0;
    changesAtLast = changes();
  }

  @Override
  public synchronized void close() {
    isClosed = true;
  }

  private synchronized @Nullable Attempt begin(DurabilityPolicy policy) {
    long logBytes = replica.appliedBytes() - bytesAtLast;
    boolean isResting = failure != null && Math.abs(nowMillis() - lastAttemptMillis) < RETRY_MILLIS;
    boolean hasGrown = policy.wantsSnapshot(0, logBytes, logBytes, replica.snapshotBytes());
    if (running != null || isClosed || (requested == null && (isResting || !hasGrown))) {
      return null;
    }
    running = new Attempt(requested, nowMillis(), replica.appliedBytes(), changes());
    requested = null;
    return running;
  }

  private void finish(Attempt attempt, Status status) {
    synchronized (this) {
      if (!attempt.equals(running)) {
        return; // It was of a replica that has been discarded.
      }
      running = null;
      lastAttemptMillis = nowMillis();
      lastDurationMillis = lastAttemptMillis - attempt.startMillis;
      if (status.isOk()) {
        bytesAtLast = attempt.bytes;
        changesAtLast = attempt.changes;
        lastFinishedMillis = lastAttemptMillis;
        taken++;
      } else if (failure == null && !isClosed) {
        LOG.log(WARNING, "Cannot take a snapshot now: " + status.getErrorMsg());
      }
      failure = status.isOk() ? null : status.getErrorMsg();
    }
    if (attempt.request != null && status.isOk()) {
      attempt.request.complete(null);
    } else if (attempt.request != null) {
      attempt.request.completeExceptionally(new IOException(status.getErrorMsg()));
    }
  }

  private long changes() {
    return replica.store().counters().lifetimeTotal(StoreCounter.CHANGES);
  }

  private long nowMillis() {
    return replica.store().clock().millis();
  }
}
