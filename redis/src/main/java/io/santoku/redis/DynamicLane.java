package io.santoku.redis;

import io.santoku.engine.Threads;
import io.santoku.network.Loan;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandQueue;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.ServerState;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/// The thread that runs [dynamic][Locking#DYNAMIC] commands, for one client after another. It
/// starts with the first of them. A client is in line at most once, which bounds the line.
/// Thread-safe.
final class DynamicLane implements AutoCloseable {
  private record Visit(Client client, Loan loan) {}

  private final ServerState server;

  // Under the lock.
  private final Deque<Visit> line = new ArrayDeque<>();
  private @Nullable Thread thread;
  private boolean closed;

  DynamicLane(ServerState server) {
    this.server = server;
  }

  static boolean isFor(Client client, Command command) {
    if (command.locking() != Locking.QUEUED) {
      return command.locking() == Locking.DYNAMIC;
    }
    CommandQueue queue = client.queue();
    return queue != null && queue.isDynamic();
  }

  synchronized void add(Client client, Loan loan) {
    if (closed) {
      turnAway(new Visit(client, loan));
      return;
    }
    line.add(new Visit(client, loan));
    if (thread == null) {
      thread = new Thread(this::run, "santoku-dynamic");
      thread.start();
    }
    notifyAll();
  }

  /// Interrupts the running command, and drops the clients that are in line.
  @Override
  public void close() {
    Thread running;
    synchronized (this) {
      closed = true;
      line.forEach(DynamicLane::turnAway);
      line.clear();
      running = thread;
    }
    if (running != null) {
      running.interrupt();
      Threads.joinUninterruptibly(running);
    }
  }

  private void run() {
    try (var dispatcher = new DynamicDispatcher(server)) {
      for (Visit visit = next(); visit != null; visit = next()) {
        dispatcher.serve(visit.client, visit.loan);
      }
    }
  }

  /// Null once it has been closed.
  private synchronized @Nullable Visit next() {
    try {
      while (line.isEmpty() && !closed) {
        wait();
      }
      return line.poll();
    } catch (InterruptedException closing) {
      return null;
    }
  }

  private static void turnAway(Visit visit) {
    visit.client.connection.kill();
    visit.loan.end(0);
  }
}
