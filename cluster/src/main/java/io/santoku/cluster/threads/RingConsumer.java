package io.santoku.cluster.threads;

import com.lmax.disruptor.AlertException;
import com.lmax.disruptor.BatchEventProcessor;
import com.lmax.disruptor.EventHandler;
import com.lmax.disruptor.ExceptionHandler;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.Sequence;
import com.lmax.disruptor.SequenceBarrier;
import com.lmax.disruptor.TimeoutException;
import com.lmax.disruptor.dsl.Disruptor;
import java.util.Collection;
import java.util.concurrent.Executor;

/// A virtual thread that takes the place of a disruptor's platform thread. It gives the same events
/// to the same handler, from where that one stopped.
final class RingConsumer {
  private static final long HALT_AGAIN_MILLIS = 5;

  private final Disruptor<?> disruptor;
  private final Thread former;
  private final RingBuffer<?> ring;
  private final SequenceBarrier barrier;
  private final Sequence handled;
  private final EventHandler<Object> handler;
  private final ExceptionHandler<Object> failures;
  private final Executor batches;
  private final Thread thread;

  /// @param disruptor started, with one handler
  /// @param batches runs each batch of events, and returns when that is done
  @SuppressWarnings("unchecked") // The handlers take the ring's events.
  RingConsumer(String name, Disruptor<?> disruptor, Executor batches) {
    this.disruptor = disruptor;
    this.batches = batches;
    former = (Thread) onlyOf(disruptor, "executor", "threads");
    ring = disruptor.getRingBuffer();
    barrier = ring.newBarrier();
    Object consumer = onlyOf(disruptor, "consumerRepository", "consumerInfos");
    BatchEventProcessor<?> processor =
        Internals.read(BatchEventProcessor.class, consumer, "eventprocessor");
    handled = processor.getSequence();
    handler = Internals.read(EventHandler.class, processor, "eventHandler");
    failures = Internals.read(ExceptionHandler.class, processor, "exceptionHandler");
    thread = Thread.ofVirtual().name(name).unstarted(this::run);
  }

  void start() {
    thread.start();
  }

  /// Returns once the events published so far have been handled.
  void stop() throws InterruptedException {
    barrier.alert();
    thread.join();
  }

  private void run() {
    try {
      // A processor forgets a halt that comes before it runs.
      while (former.isAlive()) {
        disruptor.halt();
        former.join(HALT_AGAIN_MILLIS);
      }
      while (awaitEvent()) {
        batches.execute(this::handlePublished);
        if (hasEvent()) {
          letOthersRun();
        }
      }
      if (hasEvent()) {
        batches.execute(this::handlePublished);
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException("nothing may interrupt " + thread.getName(), e);
    }
  }

  /// Returns false once it is stopped.
  private boolean awaitEvent() throws InterruptedException {
    long next = handled.get() + 1;
    while (true) {
      try {
        if (barrier.waitFor(next) >= next) {
          return true;
        }
        letOthersRun(); // Its place is claimed, but not yet filled.
      } catch (TimeoutException _) {
        // The log's ring wakes its consumer now and then, for nothing.
      } catch (AlertException _) {
        return false;
      }
    }
  }

  @SuppressWarnings("ThreadPriorityCheck") // Virtual threads are never preempted.
  private static void letOthersRun() {
    Thread.yield();
  }

  private boolean hasEvent() {
    return ring.getCursor() > handled.get();
  }

  @SuppressWarnings("deprecation") // Unlike the barrier, it works after a stop too.
  private void handlePublished() {
    long last = handled.get();
    while (last < ring.getCursor() && ring.isPublished(last + 1)) {
      last++;
    }
    for (long sequence = handled.get() + 1; sequence <= last; sequence++) {
      Object event = ring.get(sequence);
      try {
        handler.onEvent(event, sequence, sequence == last);
      } catch (Exception | Error e) {
        failures.handleEventException(e, sequence, event);
      }
    }
    handled.set(last);
  }

  private static Object onlyOf(Object owner, String... path) {
    Collection<?> found = Internals.read(Collection.class, owner, path);
    return found.iterator().next();
  }
}
