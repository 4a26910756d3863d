package io.santoku.cluster.replica;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.UserLog;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.option.ApplyTaskMode;
import com.alipay.sofa.jraft.option.NodeOptions;
import io.santoku.cluster.threads.GroupNode;
import io.santoku.cluster.threads.GroupOptions;
import io.santoku.engine.Engine;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.durability.LoadProgress;
import io.santoku.engine.effect.Journal;
import io.santoku.engine.shard.Shard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// One store as a member of one Raft group, whose log is then its only log. Thread-safe.
///
/// The leader runs a write first, and holds the reply until a majority has its effects. Start at
/// [Rounds] for that, and at [Machine] for what becomes of a leader that is deposed.
public final class Replica implements AutoCloseable {
  private static final long QUIET_PATIENCE_NANOS = 300_000_000;
  private static final long QUIET_POLL_NANOS = 1_000_000;

  private final LoadProgress progress = new LoadProgress();
  private final Rounds rounds;
  private final Store store;
  private final BaseSnapshot base;
  private final List<Runnable> observers = new CopyOnWriteArrayList<>();

  private volatile Path directory;
  private volatile Machine machine;
  private volatile Snapshots snapshots;
  private volatile Clients clients = Clients.NONE;
  private volatile boolean isHandingOver;
  private volatile @Nullable Node node;
  private volatile @Nullable Submitter submitter;

  /// Its store is a replica with no data until it is [started][#start].
  public Replica(Engine engine, int databaseCount, Set<Integer> nonDurable, Path directory) {
    this(0, journal -> engine.openStore(databaseCount, nonDurable, journal), directory);
  }

  /// Likewise, for one of a cluster's groups.
  public Replica(Engine engine, Shard shard, Path directory) {
    this(shard.index(), journal -> engine.openStore(shard, journal), directory);
  }

  private Replica(int journalNumber, Function<Journal, Store> opener, Path directory) {
    this.directory = directory;
    this.rounds = new Rounds(journalNumber, this::wakeSubmitter, this::whenCurrent);
    this.store = opener.apply(rounds);
    this.base = new BaseSnapshot(directory.resolve("base"), progress);
    this.machine = new Machine(store, rounds, base, this);
    this.snapshots = new Snapshots(store, rounds, machine, base);
    store.setRole(Role.REPLICA);
  }

  /// Returns once it has loaded its latest snapshot. The log after that is applied when a leader
  /// says how much of it is committed. The options bring the members, transport, storage and
  /// timing.
  public void start(String group, PeerId self, NodeOptions options) throws IOException {
    base.startIn(directory.resolve("base"));
    options.setFsm(machine);
    options.setLogUri(directory.resolve("log").toString());
    options.setRaftMetaUri(directory.resolve("meta").toString());
    options.setSnapshotUri(directory.resolve("snapshot").toString());
    options.setSnapshotIntervalSecs(0);
    options.setApplyTaskMode(ApplyTaskMode.Blocking);
    options.getRaftOptions().setSyncMeta(true);
    var started = new GroupNode(group, self);
    node = started;
    boolean isStarted;
    try {
      isStarted = started.init(options);
    } catch (UncheckedIOException unreadableLog) {
      throw unreadableLog.getCause();
    }
    if (!isStarted) {
      throw new IOException(
          "Cannot start Raft in "
              + directory
              + (machine.failure() == null ? "" : ", as " + machine.failure()));
    }
    var made =
        new Submitter(
            rounds,
            machine,
            started,
            options instanceof GroupOptions shared ? shared.lentThreads() : null);
    submitter = made;
    made.start();
  }

  public Store store() {
    return store;
  }

  public LoadProgress progress() {
    return progress;
  }

  /// Null until it is started. Use it to ask, and to change the members, but not to transfer
  /// leadership.
  public @Nullable Node node() {
    return node;
  }

  /// Whether it has [started][#start], and has not been discarded since.
  public boolean isStarted() {
    return submitter != null;
  }

  public void setClients(Clients clients) {
    this.clients = clients;
  }

  /// Where its next [start][#start] keeps the files.
  public void setDirectory(Path directory) {
    this.directory = directory;
  }

  /// Whether a write is acknowledged before any other node has it.
  public void setAsynchronous(boolean isAsynchronous) {
    rounds.setAsynchronous(isAsynchronous);
  }

  /// It is run, and must not wait, when this node's role, its leader or the members may have
  /// changed.
  public void addObserver(Runnable observer) {
    observers.add(observer);
  }

  /// It takes none of Raft's locks.
  public Leadership leadership() {
    return machine.leadership();
  }

  /// Of the last entry with data that has been applied.
  public long appliedIndex() {
    return machine.appliedIndex();
  }

  /// Of all the entries that this process has applied.
  public long appliedBytes() {
    return machine.appliedBytes();
  }

  public long snapshotBytes() {
    return base.bytes();
  }

  /// Why it has left its group, or null.
  public @Nullable String failure() {
    return machine.failure();
  }

  /// Completes with true when a journal position is on a majority's disks, or with false when it is
  /// in doubt.
  public CompletableFuture<Boolean> whenCommitted(long position) {
    var committed = new CompletableFuture<Boolean>();
    rounds.whenCommitted(position, () -> committed.complete(!rounds.isInDoubt(position)));
    return committed;
  }

  /// Makes writes wait until all so far are committed and answered, and then asks another node to
  /// lead, which so needs no rebuild here. It blocks. If the other fails to, this one leads again.
  public Status handOver(PeerId successor, Duration patience) {
    Node raft = node;
    if (raft == null || store.role() != Role.PRIMARY) {
      return new Status(RaftError.EPERM, "this node is not the leader");
    }
    PeerId self = raft.getNodeId().getPeerId();
    isHandingOver = true;
    awaitQuiet();
    rounds.holdWrites(true);
    Status status = new Status(RaftError.ETIMEDOUT, "the latest writes did not commit in time");
    try {
      if (drain(patience)) {
        status = raft.transferLeadershipTo(successor);
      }
      return status;
    } finally {
      // Otherwise they wait until it has stood down.
      if (!status.isOk() || successor.equals(self)) {
        rounds.holdWrites(false);
        isHandingOver = false;
      }
    }
  }

  /// From the start of a [handover][#handOver] until it has stood down or given up. Clients that
  /// are kept back meanwhile have nothing in doubt when it does.
  public boolean isHandingOver() {
    return isHandingOver;
  }

  /// Stops Raft and empties the store, which clients may be using meanwhile. Its files are then the
  /// caller's to delete, and it may be [started][#start] again as another member.
  public void discard() throws IOException {
    close();
    node = null;
    submitter = null;
    isHandingOver = false;
    Machine stopped = machine;
    machine = new Machine(store, rounds, base, this);
    snapshots = new Snapshots(store, rounds, machine, base);
    stopped.discard();
    announceChange();
  }

  /// Nobody may be using the store.
  @Override
  public void close() {
    Submitter running = submitter;
    if (running != null) {
      running.close();
    }
    machine.stop();
    snapshots.close();
    Node started = node;
    if (started != null) {
      started.shutdown();
      try {
        started.join();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
      }
    }
    machine.close();
  }

  PeerId self() {
    return Objects.requireNonNull(node).getNodeId().getPeerId();
  }

  Clients clients() {
    return clients;
  }

  Snapshots snapshots() {
    return snapshots;
  }

  void wakeSubmitter() {
    Submitter running = submitter;
    if (running != null) {
      running.wake();
    }
  }

  void stoodDown() {
    isHandingOver = false;
  }

  void announceChange() {
    observers.forEach(Runnable::run);
  }

  /// The first with data from an index on, of which the machine has applied at least one.
  UserLog committedEntryFrom(long index) {
    return Objects.requireNonNull(node).readCommittedUserLog(index);
  }

  private void whenCurrent(Consumer<Boolean> action) {
    Node started = node;
    if (started == null || submitter == null) {
      action.accept(false);
    } else {
      Submitter.readIndex(started, action);
    }
  }

  private void awaitQuiet() {
    long startNanos = System.nanoTime();
    while (clients.areAtWork() && System.nanoTime() - startNanos < QUIET_PATIENCE_NANOS) {
      LockSupport.parkNanos(QUIET_POLL_NANOS);
    }
  }

  private boolean drain(Duration patience) {
    clients.catchUp();
    try (Transaction transaction = store.newTransaction()) {
      transaction.beginExclusive();
      transaction.commit();
    }
    boolean isCommitted =
        whenCommitted(rounds.openRound())
            .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
            .join();
    clients.catchUp();
    return isCommitted;
  }
}
