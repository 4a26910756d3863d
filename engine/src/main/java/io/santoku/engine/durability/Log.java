package io.santoku.engine.durability;

import io.santoku.engine.Engine;
import io.santoku.engine.disk.FrameWriter;
import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.effect.Journal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A store's [Journal]: the write-ahead log, which may be off, on, or being replaced.
///
/// Positions only ever rise, across restarts too. Wherever changes go unlogged, the position jumps,
/// which is how recovery knows that one file does not continue another.
///
/// Any thread may use it as a journal. The other methods are for the thread that takes snapshots.
final class Log implements Journal {
  private static final long NOT_FROZEN = -1;

  /// Below even the position of a write that was made while the log was off.
  private static final long NOTHING = -1;

  private record Request(long position, boolean needsSync, Runnable action) {}

  private final Engine engine;
  private final Supplier<DurabilityPolicy> policy;
  private final List<Request> requests = new ArrayList<>();
  private volatile @Nullable LogWriter writer;

  /// Changes only under every lock of the store.
  private volatile boolean recording;

  /// While a broken log is being replaced, nothing becomes safe.
  private volatile long frozenAt = NOT_FROZEN;

  /// A log that started afresh is of no use to recovery until its snapshot is finished.
  private volatile boolean awaitsSnapshot;

  private volatile @Nullable String refusal;
  private volatile long positionWhileOff;

  Log(Engine engine, Supplier<DurabilityPolicy> policy) {
    this.engine = engine;
    this.policy = policy;
  }

  @Override
  public boolean isRecording() {
    return recording;
  }

  @Override
  public long append(long timeMillis, EffectBuffer effects) {
    return Objects.requireNonNull(writer).append(timeMillis, effects.address(), effects.length());
  }

  @Override
  public long safePosition() {
    return reached(false);
  }

  @Override
  public void whenSafe(long position, Runnable action) {
    await(new Request(position, false, action));
  }

  @Override
  public boolean isBacklogged() {
    LogWriter current = writer;
    return current != null && current.isBacklogged();
  }

  @Override
  public @Nullable String failure() {
    LogWriter current = writer;
    String failure = current == null ? null : current.failure();
    return failure == null ? refusal : failure;
  }

  /// Any thread may ask. While the log is off, nothing is left to sync.
  boolean isSynced(long position) {
    return reached(true) >= position;
  }

  /// Any thread may ask. Completing the result early withdraws the request.
  CompletableFuture<Void> whenSynced(long position) {
    var synced = new CompletableFuture<Void>();
    var request = new Request(position, true, () -> synced.complete(null));
    var _ = synced.whenComplete((_, _) -> withdraw(request));
    await(request);
    return synced;
  }

  /// Any thread may ask.
  long endPosition() {
    LogWriter current = writer;
    return current == null ? positionWhileOff : current.endPosition();
  }

  boolean isBroken() {
    LogWriter current = writer;
    return current != null && current.isBroken();
  }

  /// Refuses writes for a reason of the caller's, or with null lets them in again.
  void refuseWrites(@Nullable String reason) {
    refusal = reason;
  }

  /// For a log that is off: makes the position that of the data, which holds unlogged changes or
  /// has just been recovered.
  void setPosition(long position) {
    positionWhileOff = position;
  }

  /// Starts writing to a new file. Under every lock, or before the store is in use.
  void start(FrameWriter file, long position) {
    var started =
        new LogWriter(file, position, engine, () -> policy.get().syncMode(), this::answerRequests);
    writer = started;
    recording = true;
    started.start();
  }

  /// As [#start], for a log that follows unlogged changes. Nothing counts as synced until [#thaw].
  void startAfresh(FrameWriter file, long position) {
    awaitsSnapshot = true;
    start(file, position);
  }

  /// Sends later records to another file, and returns its position. Under every lock.
  long continueIn(FrameWriter file) {
    return Objects.requireNonNull(writer).continueIn(file);
  }

  /// Lets go of a broken writer's files. Replies stay held, and writes refused, until [#thaw].
  void freeze(String reason) {
    LogWriter current = Objects.requireNonNull(writer);
    if (frozenAt == NOT_FROZEN) {
      frozenAt = current.safePosition();
    }
    refusal = reason;
    current.breakOff(reason);
    current.stop();
  }

  void thaw() {
    frozenAt = NOT_FROZEN;
    awaitsSnapshot = false;
    refusal = null;
    answerRequests();
  }

  /// The first step of turning the log off. Under every lock, or once the store is out of use.
  void stopRecording() {
    recording = false;
  }

  /// The second step, outside the locks. Returns whether all that was logged is on the disk. If
  /// not, replies stay held until [#thaw].
  boolean finishStopping() {
    LogWriter current = writer;
    if (current != null && !current.stop() && frozenAt == NOT_FROZEN) {
      frozenAt = current.safePosition();
    }
    positionWhileOff = endPosition();
    writer = null;
    // The writer of a repair that failed has lost nothing itself, but the one before it has.
    return frozenAt == NOT_FROZEN;
  }

  private long reached(boolean synced) {
    // In this order, since a new writer is started only while the log is frozen or off.
    LogWriter current = writer;
    long frozen = frozenAt;
    if (synced && (frozen != NOT_FROZEN || awaitsSnapshot)) {
      return NOTHING;
    }
    if (frozen != NOT_FROZEN) {
      return frozen;
    }
    if (current == null) {
      return Long.MAX_VALUE;
    }
    return synced ? current.syncedPosition() : current.safePosition();
  }

  private void await(Request request) {
    synchronized (requests) {
      requests.add(request);
    }
    answerRequests();
    LogWriter current = writer;
    if (current != null && request.needsSync()) {
      current.hurrySync();
    } else if (current != null) {
      current.wake();
    }
  }

  private void withdraw(Request request) {
    synchronized (requests) {
      requests.remove(request);
    }
  }

  private void answerRequests() {
    var answered = new ArrayList<Request>();
    synchronized (requests) {
      requests.removeIf(
          request -> reached(request.needsSync()) >= request.position() && answered.add(request));
    }
    answered.forEach(request -> request.action().run());
  }
}
