package io.santoku.cluster.replica;

import static java.lang.System.Logger.Level.INFO;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.storage.snapshot.SnapshotWriter;
import io.santoku.engine.Store;
import io.santoku.engine.Threads;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import io.santoku.engine.durability.Failures;
import io.santoku.engine.durability.SnapshotFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// Writes the snapshots that Raft asks for, while the log goes on being applied.
///
/// So a snapshot stands later than the entry that Raft takes it for, and on a leader it even holds
/// writes that have yet to commit. Its stamp tells a [BatchReader] which batches to pass over, and
/// it is given to Raft only when all of those have committed.
final class Snapshots implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Snapshots.class.getName());

  private final Store store;
  private final Rounds rounds;
  private final Machine machine;
  private final BaseSnapshot base;
  private final CompletableFuture<Void> closed = new CompletableFuture<>();
  private volatile @Nullable Thread thread;

  Snapshots(Store store, Rounds rounds, Machine machine, BaseSnapshot base) {
    this.store = store;
    this.rounds = rounds;
    this.machine = machine;
    this.base = base;
  }

  /// Raft asks for one at a time.
  void save(SnapshotWriter writer, Closure done) {
    thread = Thread.ofPlatform().name("santoku-snapshots").start(() -> done.run(trySave(writer)));
  }

  @Override
  public void close() {
    closed.complete(null);
    Thread last = thread;
    if (last != null) {
      Threads.joinUninterruptibly(last);
    }
  }

  private Status trySave(SnapshotWriter writer) {
    try {
      Path directory = Path.of(writer.getPath());
      var disk = new LocalDisk(directory);
      writer.addFile(
          (rounds.epoch() == 0 ? writeAsFollower(disk) : writeAsLeader(disk)).fileName());
      synchronized (machine) {
        // Raft's index counts its own entries too, and it may drop the log up to there.
        base.adopt(directory, writer.getCurrentMeta().getLastIncludedIndex());
      }
      LOG.log(INFO, "Wrote a snapshot of " + base.bytes() + " bytes");
      return Status.OK();
    } catch (IOException | RuntimeException e) {
      // Any other code would stop the node.
      return new Status(RaftError.EBUSY, "%s", Failures.describe(e));
    }
  }

  /// The machine is kept between two entries until the capture has begun.
  private SnapshotFiles.Stamp writeAsFollower(Disk disk) throws IOException {
    SnapshotFiles.Writing writing;
    synchronized (machine) {
      writing = SnapshotFiles.begin(store, disk, () -> require(machine.followerStamp()));
    }
    return writing.finish();
  }

  private SnapshotFiles.Stamp writeAsLeader(Disk disk) throws IOException {
    var committed = new CompletableFuture<Boolean>();
    SnapshotFiles.Stamp stamp =
        SnapshotFiles.begin(
                store,
                disk,
                () -> {
                  Rounds.Round last = require(rounds.cut());
                  rounds.whenCommitted(
                      last.number(), () -> committed.complete(!rounds.isInDoubt(last.number())));
                  return new SnapshotFiles.Stamp(last.epoch(), last.endSequence());
                })
            .finish();
    if (!Boolean.TRUE.equals(CompletableFuture.anyOf(committed, closed).join())) {
      throw new IOException("the node stopped leading before the snapshot's writes had committed");
    }
    return stamp;
  }

  private static <T> T require(@Nullable T standing) throws IOException {
    if (standing == null) {
      throw new IOException("the node is changing its role, or receiving a large transaction");
    }
    return standing;
  }
}
