package io.santoku.cluster.replica;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.closure.ReadIndexClosure;
import com.alipay.sofa.jraft.entity.Task;
import io.santoku.cluster.threads.GroupNode;
import io.santoku.cluster.threads.LentThreads;
import io.santoku.engine.Threads;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The thread that gives a leader's [Rounds] to Raft, in order. A shard's is a virtual one.
///
/// While writes come it looks for them, which spares each the cost of waking it. Then it sleeps.
final class Submitter implements AutoCloseable {
  /// How long writes that nobody waits for, such as expiry's, may stay unsent.
  private static final long IDLE_NANOS = 10_000_000;

  private static final long SLEEP_AFTER_NANOS = 3 * IDLE_NANOS;
  private static final long BACKLOG_PAUSE_NANOS = 1_000_000;

  private static final byte[] NO_CONTEXT = {};

  private final Rounds rounds;
  private final Machine machine;
  private final GroupNode node;
  private final @Nullable LentThreads lent;
  private final Thread thread;
  private volatile boolean isClosing;

  /// The last for which it has submitted a marker.
  private Machine.@Nullable Tenure marked;

  Submitter(Rounds rounds, Machine machine, GroupNode node, @Nullable LentThreads lent) {
    this.rounds = rounds;
    this.machine = machine;
    this.node = node;
    this.lent = lent;
    Thread.Builder builder = lent == null ? Thread.ofPlatform() : Thread.ofVirtual();
    this.thread = builder.name("santoku-raft-submitter").unstarted(this::run);
  }

  static void readIndex(Node node, Consumer<Boolean> outcome) {
    try {
      node.readIndex(
          NO_CONTEXT,
          new ReadIndexClosure() {
            @Override
            public void run(Status status, long index, byte[] context) {
              outcome.accept(status.isOk());
            }
          });
    } catch (IllegalStateException shuttingDown) {
      outcome.accept(false);
    }
  }

  void start() {
    thread.start();
  }

  void wake() {
    LockSupport.unpark(thread);
  }

  @Override
  public void close() {
    isClosing = true;
    wake();
    Threads.joinUninterruptibly(thread);
  }

  @SuppressWarnings("ReferenceEquality") // A tenure is known by its identity.
  private void run() {
    long busyNanos = System.nanoTime();
    while (!isClosing) {
      Machine.Tenure tenure = machine.tenure();
      if (machine.failure() == null
          && (rounds.hasStrayWrites() || (tenure != null && tenure.hasFailed))) {
        recover();
        // Raft may be refusing entries because it is about to say that this node no longer leads.
        LockSupport.parkNanos(IDLE_NANOS);
      } else if (tenure != null && tenure != marked) {
        marked = tenure;
        submit(tenure, Batch.marker());
      } else if (submitNext(System.nanoTime() - busyNanos >= IDLE_NANOS)) {
        busyNanos = System.nanoTime();
      } else if (System.nanoTime() - busyNanos >= SLEEP_AFTER_NANOS && maySleep()) {
        LockSupport.park(this);
        busyNanos = System.nanoTime();
      } else {
        LockSupport.parkNanos(this, IDLE_NANOS);
      }
    }
  }

  private boolean maySleep() {
    return machine.failure() != null || rounds.letSubmitterSleep();
  }

  /// It may rebuild all the data.
  private void recover() {
    if (lent == null) {
      machine.recover();
    } else {
      lent.run(machine::recover);
    }
  }

  private boolean submitNext(boolean isIdle) {
    Rounds.Round round = rounds.next(isIdle);
    Machine.Tenure tenure = marked;
    // Only this thread submits markers, so a round is of the latest epoch that it has begun.
    if (round == null || tenure == null || tenure.epoch != round.epoch()) {
      return false;
    }
    round.batches().forEach(batch -> submit(tenure, batch));
    if (round.batches().isEmpty()) {
      readIndex(
          node,
          isOk -> {
            if (isOk) {
              rounds.confirm(round);
            } else {
              tenure.hasFailed = true;
              wake();
            }
          });
    }
    return true;
  }

  private void submit(Machine.Tenure tenure, ByteBuffer batch) {
    while (node.isBacklogged() && !isClosing) {
      LockSupport.parkNanos(this, BACKLOG_PAUSE_NANOS);
    }
    node.apply(new Task(batch, new Machine.Submission(tenure, this::wake), tenure.term));
  }
}
