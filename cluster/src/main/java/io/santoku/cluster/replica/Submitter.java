package io.santoku.cluster.replica;

import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.Status;
import com.alipay.sofa.jraft.closure.ReadIndexClosure;
import com.alipay.sofa.jraft.entity.Task;
import io.santoku.engine.Threads;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// The thread that gives a leader's [Rounds] to Raft, in order.
final class Submitter implements AutoCloseable {
  /// How long writes that nobody waits for, such as expiry's, may stay unsent.
  private static final long IDLE_NANOS = 10_000_000;

  private static final byte[] NO_CONTEXT = {};

  private final Rounds rounds;
  private final Machine machine;
  private final Node node;
  private final Thread thread = new Thread(this::run, "santoku-raft-submitter");
  private volatile boolean isClosing;

  /// The last for which it has submitted a marker.
  private Machine.@Nullable Tenure marked;

  Submitter(Rounds rounds, Machine machine, Node node) {
    this.rounds = rounds;
    this.machine = machine;
    this.node = node;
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
        machine.recover();
        // Raft may be refusing entries because it is about to say that this node no longer leads.
        LockSupport.parkNanos(IDLE_NANOS);
      } else if (tenure != null && tenure != marked) {
        marked = tenure;
        submit(tenure, Batch.marker());
      } else if (submitNext(System.nanoTime() - busyNanos >= IDLE_NANOS)) {
        busyNanos = System.nanoTime();
      } else {
        LockSupport.parkNanos(this, IDLE_NANOS);
      }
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
    node.apply(new Task(batch, new Machine.Submission(tenure, this::wake), tenure.term));
  }
}
