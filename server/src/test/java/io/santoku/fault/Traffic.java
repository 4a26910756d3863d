package io.santoku.fault;

import io.santoku.fault.history.Operation;
import io.santoku.fault.history.Operation.Outcome;
import io.santoku.fault.history.Request;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;

/// Clients that read and write at random until this is closed. Each keeps to one node, whatever its
/// role, so that followers and deposed leaders are always being asked.
final class Traffic implements AutoCloseable {
  private static final int CLIENTS_PER_NODE = 4;
  private static final long MAX_THINKING_NANOS = 10_000_000;
  private static final long BACK_OFF_NANOS = 30_000_000;
  private static final Executor NEW_THREAD = Thread::startVirtualThread;

  private final List<Subject> subjects;
  private final History history;
  private final Lock activity;
  private final SplittableRandom seeds;
  private final List<CompletableFuture<Void>> clients = new ArrayList<>();
  private volatile boolean isOver;

  /// The lock is a shared one, which a client holds during each operation.
  Traffic(List<Subject> subjects, History history, Lock activity, SplittableRandom seeds) {
    this.subjects = subjects;
    this.history = history;
    this.activity = activity;
    this.seeds = seeds;
  }

  /// In a cluster, half of the clients use its router port.
  void aimAt(Node node) {
    for (int i = 0; i < CLIENTS_PER_NODE; i++) {
      SplittableRandom random = seeds.split();
      int port = i % 2 == 0 || node.routerPort == 0 ? node.port : node.routerPort;
      clients.add(CompletableFuture.runAsync(() -> keepConnecting(node, port, random), NEW_THREAD));
    }
  }

  @Override
  public void close() {
    isOver = true;
    clients.forEach(CompletableFuture::join);
  }

  private void keepConnecting(Node node, int port, SplittableRandom random) {
    while (!isOver) {
      try (var client = new Client(node, port, history, random)) {
        work(client, random);
      } catch (UncheckedIOException down) {
        LockSupport.parkNanos(BACK_OFF_NANOS);
      }
    }
  }

  private void work(Client client, SplittableRandom random) {
    var lastKnown = new HashMap<Subject, String>();
    while (!isOver) {
      Subject subject = subjects.get(random.nextInt(subjects.size()));
      String expected = lastKnown.getOrDefault(subject, Request.NOTHING);
      Request request = random.nextBoolean() ? Request.READ : newWrite(subject, expected, random);
      Operation operation;
      activity.lock();
      try {
        operation = client.run(subject, request);
      } finally {
        activity.unlock();
      }
      if (operation.outcome() == Outcome.UNKNOWN) {
        return;
      } else if (operation.isAcknowledged()) {
        lastKnown.put(
            subject, operation.hasWritten() ? operation.request().value() : operation.result());
      }
      LockSupport.parkNanos(
          operation.isAcknowledged() ? random.nextLong(MAX_THINKING_NANOS) : BACK_OFF_NANOS);
    }
  }

  private Request newWrite(Subject subject, String expected, SplittableRandom random) {
    return subject instanceof Subject.Register && random.nextInt(3) > 0
        ? Request.compareAndSet(expected, history.newValue())
        : Request.write(history.newValue());
  }
}
