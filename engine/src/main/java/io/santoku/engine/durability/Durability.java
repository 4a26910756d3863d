package io.santoku.engine.durability;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import io.santoku.engine.Engine;
import io.santoku.engine.Store;
import io.santoku.engine.StoreCounter;
import io.santoku.engine.Threads;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.Listing;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Keeps one store on disk: recovers it, logs its changes, and takes snapshots when asked or due.
///
/// Snapshots, and changes of policy that need the disk, are done one at a time by a thread of its
/// own.
public final class Durability implements Persistence {
  private static final System.Logger LOG = System.getLogger(Durability.class.getName());

  private static final long POLL_NANOS = 100_000_000;
  private static final long RETRY_NANOS = 5_000_000_000L;
  private static final long URGENT_RETRY_NANOS = 500_000_000;
  private static final long NOT_RUNNING = Long.MIN_VALUE;

  private final Engine engine;
  private final Log log;
  private final Store store;
  private final DataDirectory directory;
  private final Checkpoints checkpoints;
  private final CacheFile cacheFile;
  private final LoadProgress progress = new LoadProgress();
  private final Thread thread = new Thread(this::work, "santoku-snapshots");

  /// Held for each round of the thread's work, and to change `isReplacing`.
  private final Object round = new Object();

  private boolean isReplacing;

  private volatile DurabilityPolicy policy;
  private volatile boolean closing;

  // Guarded by this.
  private @Nullable CompletableFuture<Void> requested;
  private CompletableFuture<Void> settled = CompletableFuture.completedFuture(null);
  private boolean settlingReported;
  private Checkpoints.Snapshot last;
  private long lastFinishedMillis;
  private @Nullable String snapshotFailure;
  private long runningSinceNanos = NOT_RUNNING;
  private long lastAttemptNanos;
  private long lastDurationMillis = -1;
  private long snapshotsTaken;

  /// Opens a store that refuses all use until it has been [recovered][#recover].
  public Durability(
      Engine engine,
      int databaseCount,
      Set<Integer> nonDurable,
      Disk disk,
      DurabilityPolicy policy) {
    this.engine = engine;
    this.policy = policy;
    this.log = new Log(engine, () -> this.policy);
    this.store = engine.openStore(databaseCount, nonDurable, log);
    this.directory = new DataDirectory(disk);
    this.checkpoints = new Checkpoints(engine, store, log, directory);
    this.cacheFile = new CacheFile(engine, store, directory);
    this.lastFinishedMillis = engine.clock().millis();
    this.last = new Checkpoints.Snapshot(lastFinishedMillis, 0, 0, 0);
    store.setLoading(true);
  }

  @Override
  public Store store() {
    return store;
  }

  @Override
  public LoadProgress progress() {
    return progress;
  }

  @Override
  public DurabilityPolicy policy() {
    return policy;
  }

  /// It does so even if the policy is to write nothing.
  @Override
  public void recover(boolean force) throws IOException {
    Listing listing = Listing.of(directory.disk());
    if (policy.usesDisk() || cacheFile.isWanted() || !listing.readable().isEmpty()) {
      listing = directory.claim();
      load(listing, force);
    }
    if (policy.logged() && !log.isRecording()) {
      try {
        checkpoints.resumeLog();
      } catch (IOException e) {
        throw new IOException("Cannot start the log: " + Failures.describe(e), e);
      }
    }
    cacheFile.remove(listing);
    store.finishRecovery();
    thread.start();
  }

  /// How much there is to recover, at most.
  public static long storedBytes(Disk disk) throws IOException {
    return disk.sizeOf(Listing.of(disk).readable());
  }

  @Override
  public synchronized void setPolicy(DurabilityPolicy changed) {
    if (changed.logged() != policy.logged() && settled.isDone()) {
      settled = new CompletableFuture<>();
      settlingReported = false;
    }
    policy = changed;
    LockSupport.unpark(thread);
  }

  @Override
  public synchronized CompletableFuture<Void> settled() {
    // The try may be over before its author asks. Whoever asks after that is not concerned.
    boolean isOldNews = settled.isDone() && settlingReported;
    settlingReported = true;
    return isOldNews ? CompletableFuture.completedFuture(null) : settled.copy();
  }

  @Override
  public synchronized CompletableFuture<Void> snapshot() {
    if (requested == null) {
      requested = new CompletableFuture<>();
    }
    LockSupport.unpark(thread);
    return requested.copy();
  }

  /// Takes the store out of service for its data to be replaced, by changes that are not logged.
  /// Until that is [finished][#finishReplacing] the files stay as they are, even if it is closed.
  public void beginReplacing() {
    synchronized (round) {
      isReplacing = true;
      store.setLoading(true);
      checkpoints.stopLog();
    }
  }

  /// Returns once a snapshot has the new data, or has failed and is left to be tried again.
  public void finishReplacing() {
    synchronized (round) {
      isReplacing = false;
      if (policy.usesDisk()) {
        trySnapshot(policy.logged());
      }
      store.setLoading(false);
    }
  }

  @Override
  public boolean isSynced(long position) {
    return log.isRecording() && log.isSynced(position);
  }

  @Override
  public CompletableFuture<Void> sync(long position) {
    return log.whenSynced(position);
  }

  @Override
  public synchronized DurabilityStatus status() {
    return new DurabilityStatus(
        policy.logged(),
        log.failure(),
        snapshotFailure,
        changesSinceSnapshot(),
        lastFinishedMillis,
        lastDurationMillis,
        runningSinceNanos == NOT_RUNNING ? -1 : (System.nanoTime() - runningSinceNanos) / 1_000_000,
        requested != null,
        snapshotsTaken,
        last.bytes(),
        logBytes());
  }

  @Override
  public void close(ShutdownMode mode) throws IOException {
    closing = true;
    LockSupport.unpark(thread);
    Threads.joinUninterruptibly(thread);
    try (directory;
        checkpoints) {
      finish(mode == ShutdownMode.SAVE_ALL);
      if (mode != ShutdownMode.SAVE_NOTHING && !store.isLoading()) {
        cacheFile.write(log.endPosition());
      }
    }
  }

  private void finish(boolean snapshot) throws IOException {
    boolean wasLogged = log.isRecording();
    boolean logIsWhole = checkpoints.finishLog();
    if (store.isLoading() || (logIsWhole && !(snapshot && status().changesSinceSnapshot() > 0))) {
      return;
    }
    try {
      if (store.spoiledBy() != null) {
        throw new IOException(store.spoiledBy());
      }
      takeSnapshot(false);
    } catch (IOException failure) {
      if (!wasLogged || !logIsWhole) {
        throw failure;
      }
    }
  }

  private void load(Listing listing, boolean force) throws IOException {
    boolean hasFiles = !listing.readable().isEmpty();
    if (hasFiles) {
      LOG.log(INFO, "Loading the data in " + directory.disk().describe(""));
    }
    Recovery.Outcome outcome =
        listing.isEmpty()
            ? new Recovery.Outcome()
            : new Recovery(
                    directory.disk(), store, engine.allocator(), progress, force, Long.MAX_VALUE)
                .run(listing);
    boolean filesHoldNonDurableKeys = cacheFile.hasKeysToSave();
    if (outcome.missesSnapshot) {
      // That may have been the snapshot that first left them out.
      cacheFile.empty(store.nonDurableDatabases());
    }
    long newlyDurableKeys = cacheFile.load(listing, outcome, progress);
    if (hasFiles) {
      LOG.log(INFO, "Loaded " + store.keyCount() + " keys in " + progress.elapsedMillis() + " ms");
    }
    directory.tidy(listing, outcome);
    checkpoints.startFrom(outcome.position);
    try (var counters = store.counters().newLocal()) {
      counters.add(StoreCounter.CHANGES, newlyDurableKeys);
    }
    synchronized (this) {
      last =
          new Checkpoints.Snapshot(
              lastFinishedMillis,
              outcome.snapshotPosition(),
              outcome.changesAtSnapshot,
              outcome.snapshotBytes);
    }
    if (outcome.forced || filesHoldNonDurableKeys || (newlyDurableKeys > 0 && policy.usesDisk())) {
      bringFilesUpToDate();
    }
    if (outcome.forced) {
      // The damaged files stay in place until a snapshot has made them needless.
      directory.setAside(outcome.setAside);
    }
  }

  private void bringFilesUpToDate() throws IOException {
    LOG.log(
        INFO, "Taking a snapshot, as damage was skipped or a database's durability has changed");
    try {
      finished(checkpoints.takeUnlogged(policy.logged()));
    } catch (IOException e) {
      throw new IOException(
          "Cannot write the snapshot that this start needs: " + Failures.describe(e), e);
    }
  }

  private void work() {
    while (!closing) {
      synchronized (round) {
        if (!isReplacing) {
          doWhatIsDue();
        }
      }
      LockSupport.parkNanos(this, POLL_NANOS);
    }
  }

  private void doWhatIsDue() {
    CompletableFuture<Void> request;
    CompletableFuture<Void> change;
    boolean logged;
    boolean wanted;
    synchronized (this) {
      request = requested;
      requested = null;
      change = settled;
      logged = policy.logged();
      wanted = request != null || isSnapshotDue();
      runningSinceNanos = wanted ? System.nanoTime() : NOT_RUNNING;
    }
    if (!logged && log.isRecording()) {
      checkpoints.stopLog();
    }
    Exception failure = wanted ? trySnapshot(logged) : null;
    log.refuseWrites(reasonToRefuse(logged));
    conclude(request, failure);
    synchronized (this) {
      if (logged == policy.logged()) {
        conclude(change, logged && !log.isRecording() ? failure : null);
      }
    }
  }

  private boolean isSnapshotDue() {
    boolean needsFreshLog = policy.logged() && (!log.isRecording() || log.isBroken());
    long pauseNanos = log.failure() == null ? RETRY_NANOS : URGENT_RETRY_NANOS;
    if (snapshotFailure != null
        && settled.isDone()
        && System.nanoTime() - lastAttemptNanos < pauseNanos) {
      return false;
    }
    long secondsSince = (engine.clock().millis() - lastFinishedMillis) / 1000;
    return needsFreshLog
        || (snapshotFailure != null && !policy.saveRules().isEmpty())
        || policy.wantsSnapshot(secondsSince, changesSinceSnapshot(), logBytes(), last.bytes());
  }

  private synchronized @Nullable String reasonToRefuse(boolean logged) {
    if (logged) {
      return log.isRecording() && !log.isBroken() ? null : snapshotFailure;
    }
    return policy.stopsOnSnapshotError() && !policy.saveRules().isEmpty() ? snapshotFailure : null;
  }

  private @Nullable Exception trySnapshot(boolean logged) {
    try {
      takeSnapshot(logged);
      return null;
    } catch (IOException | RuntimeException failure) {
      return failure;
    }
  }

  private void takeSnapshot(boolean logged) throws IOException {
    long startNanos = System.nanoTime();
    try {
      Checkpoints.Snapshot taken = checkpoints.take(logged);
      LOG.log(
          INFO,
          "Wrote a snapshot of "
              + taken.bytes()
              + " bytes in "
              + (System.nanoTime() - startNanos) / 1_000_000
              + " ms");
      prune();
      finished(taken);
    } catch (IOException | RuntimeException failure) {
      failed(Failures.describe(failure));
      throw failure;
    } finally {
      log.refuseWrites(reasonToRefuse(logged));
      synchronized (this) {
        runningSinceNanos = NOT_RUNNING;
        lastAttemptNanos = System.nanoTime();
        lastDurationMillis = (lastAttemptNanos - startNanos) / 1_000_000;
      }
    }
  }

  private void prune() {
    try {
      directory.prune(policy.snapshotsKept());
    } catch (IOException e) {
      LOG.log(WARNING, "Cannot delete old files: " + Failures.describe(e));
    }
  }

  private synchronized void finished(Checkpoints.Snapshot taken) {
    last = taken;
    lastFinishedMillis = engine.clock().millis();
    snapshotFailure = null;
    snapshotsTaken++;
  }

  private synchronized void failed(String reason) {
    if (snapshotFailure == null) {
      LOG.log(ERROR, "Cannot write a snapshot: " + reason);
    }
    snapshotFailure = reason;
  }

  private long changesSinceSnapshot() {
    return store.counters().lifetimeTotal(StoreCounter.CHANGES) - last.changes();
  }

  private long logBytes() {
    return log.isRecording() ? log.endPosition() - last.position() : 0;
  }

  private static void conclude(
      @Nullable CompletableFuture<Void> awaited, @Nullable Exception failure) {
    if (awaited != null && failure != null) {
      awaited.completeExceptionally(failure);
    } else if (awaited != null) {
      awaited.complete(null);
    }
  }
}
