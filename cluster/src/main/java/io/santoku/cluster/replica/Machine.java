package io.santoku.cluster.replica;

import static java.lang.System.Logger.Level.ERROR;
import static java.lang.System.Logger.Level.INFO;
import static java.lang.System.Logger.Level.WARNING;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Iterator;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.core.StateMachineAdapter;
import com.alipay.sofa.jraft.entity.LeaderChangeContext;
import com.alipay.sofa.jraft.entity.UserLog;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.error.RaftException;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotReader;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import io.santoku.engine.Role;
import io.santoku.engine.Store;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.durability.SnapshotFiles;
import io.santoku.engine.shard.Shard;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// The state machine: it keeps the store equal to the committed log, plus this node's own writes
/// while it leads. A leader runs a write first, so its own batches need only be acknowledged.
///
/// Raft calls it on one thread, and the [Submitter] on another. Its monitor guards the store's
/// role.
final class Machine extends StateMachineAdapter implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Machine.class.getName());

  private final Store store;
  private final Rounds rounds;
  private final BatchReader reader;
  private final BaseSnapshot base;
  private final Replica replica;

  /// Null unless Raft has made this node its leader.
  private volatile @Nullable Tenure tenure;

  private volatile Leadership leadership = Leadership.UNKNOWN;
  private volatile long appliedIndex;
  private volatile long appliedBytes;
  private volatile @Nullable String failure;

  /// One spell of leading. It ends if Raft says so, or if one of its entries fails.
  static final class Tenure {
    final long term;
    volatile long epoch;
    volatile boolean hasFailed;

    Tenure(long term) {
      this.term = term;
    }
  }

  /// Hears how an entry of a tenure has fared.
  record Submission(Tenure tenure, Runnable onFailure) implements Closure {
    @Override
    public void run(Status status) {
      if (!status.isOk()) {
        tenure.hasFailed = true;
        onFailure.run();
      }
    }
  }

  Machine(Store store, Rounds rounds, BaseSnapshot base, Replica replica) {
    this.store = store;
    this.rounds = rounds;
    this.reader = new BatchReader(store);
    this.base = base;
    this.replica = replica;
  }

  @Override
  public synchronized void onApply(Iterator entries) {
    // A rebuild reads back only what Raft counts as applied, and keeps Raft waiting meanwhile.
    entries.setAutoCommitPerLog(true);
    try {
      for (; entries.hasNext() && failure == null; entries.next()) {
        appliedBytes += entries.getData().remaining();
        apply(Batch.read(entries.getData()), entries.getIndex(), entries.done());
      }
    } catch (RuntimeException | Error e) {
      fail("it cannot apply the log", e);
    }
    if (failure != null) {
      entries.setErrorAndRollback(1, new Status(RaftError.ESTATEMACHINE, "%s", failure));
    }
  }

  @Override
  public synchronized void onLeaderStart(long term) {
    tenure = new Tenure(term);
    replica.wakeSubmitter();
    announce(new Leadership(term, replica.self()));
  }

  @Override
  public synchronized void onLeaderStop(Status status) {
    log(INFO, "No longer the leader: " + status.getErrorMsg());
    tenure = null;
    announce(leadership.ended());
    standDown();
  }

  @Override
  public void onSnapshotSave(SnapshotWriter writer, Closure done) {
    replica.snapshots().save(writer, done);
  }

  @Override
  public synchronized boolean onSnapshotLoad(SnapshotReader snapshot) {
    try {
      long index = snapshot.load().getLastIncludedIndex();
      base.adopt(Path.of(snapshot.getPath()), index);
      appliedIndex = index;
      rebuild();
      return true;
    } catch (IOException | RuntimeException e) {
      fail("it cannot load a snapshot", e);
      return false;
    }
  }

  @Override
  public void onConfigurationCommitted(Configuration members) {
    replica.announceChange();
  }

  @Override
  public void onStartFollowing(LeaderChangeContext context) {
    log(INFO, "Following " + context.getLeaderId() + " in term " + context.getTerm());
    announce(new Leadership(context.getTerm(), context.getLeaderId()));
  }

  @Override
  public void onStopFollowing(LeaderChangeContext context) {
    announce(leadership.ended());
  }

  @Override
  public synchronized void onError(RaftException error) {
    fail("Raft has failed", error);
  }

  @Override
  public void onShutdown() {}

  @Override
  public synchronized void close() {
    reader.close();
  }

  /// From here on it neither leads nor rebuilds.
  synchronized void stop() {
    failure = failure == null ? "it is shutting down" : failure;
    tenure = null;
    store.setRole(Role.REBUILDING);
    rounds.stopLeading();
  }

  /// After it has [stopped][#stop], and Raft too: leaves the store an empty replica.
  synchronized void discard() throws IOException {
    do {
      replica.clients().disconnect();
      base.unload(store, rounds::forgetStrayWrites);
    } while (!rounds.giveUpDoubts());
    store.setRole(Role.REPLICA);
  }

  Leadership leadership() {
    return leadership;
  }

  @Nullable Tenure tenure() {
    return tenure;
  }

  long appliedIndex() {
    return appliedIndex;
  }

  long appliedBytes() {
    return appliedBytes;
  }

  @Nullable String failure() {
    return failure;
  }

  /// Where the data stands, unless it leads. The caller holds the monitor.
  SnapshotFiles.@Nullable Stamp followerStamp() {
    return store.role() == Role.REPLICA && !rounds.hasStrayWrites() ? reader.stamp() : null;
  }

  /// Deals with a failed entry or a stray write. If Raft still has this node lead, it starts
  /// afresh.
  synchronized void recover() {
    Tenure current = tenure;
    if (failure == null && (rounds.hasStrayWrites() || (current != null && current.hasFailed))) {
      tenure = current == null ? null : new Tenure(current.term);
      standDown();
    }
  }

  @SuppressWarnings("ReferenceEquality") // A tenure is known by its identity.
  private void apply(Batch batch, long index, @Nullable Closure done) {
    if (!batch.isMarker() && batch.epoch() == rounds.epoch()) {
      appliedIndex = index;
      if (reader.pass(batch)) {
        rounds.committed(batch.sequence() + 1);
      }
      return;
    }
    if (batch.isMarker() && rounds.epoch() != 0) {
      standDown();
    }
    reader.apply(batch, index);
    appliedIndex = index;
    if (batch.isMarker() && done instanceof Submission own && own.tenure == tenure) {
      lead(own.tenure, index);
    }
  }

  /// Every earlier entry has been applied.
  private void lead(Tenure own, long epoch) {
    if (rounds.hasStrayWrites() || store.role() != Role.REPLICA) {
      own.hasFailed = true;
      replica.wakeSubmitter();
      return;
    }
    own.epoch = epoch;
    rounds.lead(epoch);
    store.setRole(Role.PRIMARY);
    log(INFO, "Leading in term " + own.term);
    replica.announceChange();
  }

  private void standDown() {
    if (failure != null || (rounds.epoch() == 0 && !rounds.hasStrayWrites())) {
      return;
    }
    store.setRole(Role.REPLICA);
    replica.stoodDown();
    if (!rounds.stopLeading()) {
      replica.clients().disconnect();
    }
    try {
      if (!rounds.giveUpDoubts()) {
        log(WARNING, "Rebuilding the data, since it holds writes that may never commit");
        rebuild();
      }
    } catch (IOException | RuntimeException e) {
      fail("it cannot rebuild its data", e);
    }
    replica.announceChange();
  }

  /// Makes the data that of the base snapshot and the applied entries after it.
  private void rebuild() throws IOException {
    store.setRole(Role.REBUILDING);
    boolean hadDoubts = rounds.epoch() != 0 || rounds.hasStrayWrites();
    rounds.stopLeading();
    do {
      if (hadDoubts) {
        replica.clients().disconnect();
      } else {
        replica.clients().catchUp(); // Reads that were admitted just before.
      }
      reader.startFrom(base.load(store, rounds::forgetStrayWrites));
      for (long index = base.index(); index < appliedIndex; ) {
        UserLog entry = replica.committedEntryFrom(index + 1);
        index = entry.getIndex();
        reader.apply(Batch.read(entry.getData()), index);
      }
      hadDoubts = true;
    } while (!rounds.giveUpDoubts());
    store.setRole(Role.REPLICA);
  }

  private void announce(Leadership changed) {
    leadership = changed;
    replica.announceChange();
  }

  private void log(System.Logger.Level level, String event) {
    LOG.log(level, isOfShard() ? "Shard " + shardNumber() + ": " + event : event);
  }

  private boolean isOfShard() {
    return shardNumber() != Shard.HOME;
  }

  private int shardNumber() {
    Shard shard = store.shard();
    return shard == null ? Shard.HOME : shard.number();
  }

  /// The node then serves nothing until it is started again.
  private void fail(String what, Throwable cause) {
    if (failure == null) {
      failure = what + ": " + Failures.describe(cause);
      LOG.log(
          ERROR,
          (isOfShard()
                  ? "This node's copy of shard " + shardNumber() + " has stopped, because "
                  : "This node has left its replica set until it is restarted, because ")
              + failure,
          cause);
      tenure = null;
      store.setRole(Role.REBUILDING);
      rounds.stopLeading();
      replica.clients().disconnect();
      replica.announceChange();
    }
  }
}
