package io.santoku.cluster.threads;

import com.alipay.sofa.jraft.Closure;
import com.alipay.sofa.jraft.FSMCaller;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.core.ReadOnlyServiceImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.dsl.Disruptor;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// JRaft's node, which [may][GroupOptions#shareThreads] do without threads of its own.
///
/// Whatever its options, JRaft starts five for a node: one for each of four disruptors, and one
/// that looks for overlooked reads. Once the node has started, a [RingConsumer] relieves each of
/// the four, and the shared scheduler the fifth.
public final class GroupNode extends NodeImpl {
  private static final long READ_SCAN_MILLIS = 1000;

  private volatile @Nullable Relief relief;
  private volatile boolean isShuttingDown;

  /// @param fillingRings those of the log and the state machine, whose handlers may be slow
  private record Relief(
      List<RingConsumer> consumers, List<RingBuffer<?>> fillingRings, Future<?> readScans) {}

  public GroupNode(String group, PeerId self) {
    super(group, self);
  }

  @Override
  public boolean init(NodeOptions options) {
    boolean isStarted = super.init(options);
    LentThreads lent = options instanceof GroupOptions group ? group.lentThreads() : null;
    if (isStarted && lent != null) {
      relief = relieveThreads(lent);
    }
    return isStarted;
  }

  /// Whether it should be given no more entries for now. A ring that filled up would block threads
  /// that all groups need.
  public boolean isBacklogged() {
    Relief current = relief;
    if (current != null) {
      for (RingBuffer<?> ring : current.fillingRings) {
        if (!ring.hasAvailableCapacity(GroupOptions.SHARING_RING_EVENTS / 2)) {
          return true;
        }
      }
    }
    return false;
  }

  @Override
  public void shutdown(@Nullable Closure done) {
    isShuttingDown = true;
    super.shutdown(done);
  }

  @Override
  public synchronized void join() throws InterruptedException {
    super.join();
    Relief current = relief;
    if (isShuttingDown && current != null) {
      current.readScans.cancel(false);
      for (RingConsumer consumer : current.consumers) {
        consumer.stop();
      }
    }
  }

  private Relief relieveThreads(LentThreads lent) {
    var reads = (ReadOnlyServiceImpl) part("readOnlyService");
    var machine = (FSMCaller) part("fsmCaller");
    Disruptor<?> forTasks = (Disruptor<?>) part("applyDisruptor");
    Disruptor<?> forReads = Internals.read(Disruptor.class, reads, "readIndexDisruptor");
    Disruptor<?> forLog = Internals.read(Disruptor.class, part("logManager"), "disruptor");
    Disruptor<?> forMachine = Internals.read(Disruptor.class, machine, "disruptor");
    List<RingConsumer> consumers =
        List.of(
            new RingConsumer("santoku-raft-tasks", forTasks, Runnable::run),
            new RingConsumer("santoku-raft-reads", forReads, Runnable::run),
            new RingConsumer("santoku-raft-log", forLog, Runnable::run),
            new RingConsumer("santoku-raft-commits", forMachine, lent::run));
    consumers.forEach(RingConsumer::start);

    Internals.read(ExecutorService.class, reads, "scheduledExecutorService").shutdown();
    Future<?> readScans =
        getTimerManager()
            .scheduleAtFixedRate(
                () -> reads.onApplied(machine.getLastAppliedIndex()),
                READ_SCAN_MILLIS,
                READ_SCAN_MILLIS,
                TimeUnit.MILLISECONDS);
    return new Relief(
        consumers, List.of(forLog.getRingBuffer(), forMachine.getRingBuffer()), readScans);
  }

  private Object part(String name) {
    return Internals.readDeclared(NodeImpl.class, this, name);
  }
}
