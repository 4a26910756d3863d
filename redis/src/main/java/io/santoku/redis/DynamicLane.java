package io.santoku.redis;

import io.santoku.engine.Threads;
import io.santoku.lua.Interpreter;
import io.santoku.network.Connection;
import io.santoku.network.Loan;
import io.santoku.redis.command.Client;
import io.santoku.redis.command.Command;
import io.santoku.redis.command.CommandQueue;
import io.santoku.redis.command.Flag;
import io.santoku.redis.command.Locking;
import io.santoku.redis.command.ServerState;
import io.santoku.redis.protocol.Request;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// The thread that runs [dynamic][Locking#DYNAMIC] commands, for one client after another. It
/// starts with the first of them, and a shard's ends when it has long been idle. A client is in
/// line at most once, which bounds the line. Thread-safe.
final class DynamicLane implements AutoCloseable {
  private static final int WATCH_MILLIS = 10;
  private static final int MAX_SERVED_KEPT = 24;

  private record Visit(Client client, Loan loan) {}

  private final ServerState server;

  // Under the lock.
  private final Deque<Visit> line = new ArrayDeque<>();

  /// While others are in line these wait, until the next watch at most, so that their event loops
  /// are woken once for many. Where the threads share a core, that is much of `lua-32`.
  private final List<Loan> served = new ArrayList<>();

  private @Nullable Thread thread;
  private boolean isRunning;
  private boolean isIdle;
  private boolean isWatched;
  private boolean closed;

  DynamicLane(ServerState server) {
    this.server = server;
  }

  /// What may run while the server is busy must do so on its event loop.
  boolean isFor(Client client, Command command, Request request) {
    if (command.changesSharedUsers(request, server.store())) {
      return true;
    } else if (command.locking() != Locking.QUEUED) {
      return command.locking() == Locking.DYNAMIC
          && !(command.has(Flag.ALLOW_BUSY) && server.scriptWatch().busy() != null);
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
    if (!isRunning) {
      isRunning = true;
      Thread former = thread;
      thread = new Thread(null, () -> run(former), "santoku-dynamic", Interpreter.STACK_BYTES);
      thread.start();
    }
    if (!isWatched) {
      isWatched = true;
      watchSoon(client.connection);
    }
    notifyAll();
  }

  /// Interrupts the running command, stops a script once it is overdue, and drops the clients that
  /// are in line.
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
      Threads.joinUninterruptibly(
          running, Duration.ofMillis(WATCH_MILLIS), server.scriptWatch()::checkAtShutdown);
    }
  }

  /// On the connection's event loop, even once the connection has closed.
  private void watchSoon(Connection timer) {
    var _ = timer.schedule(() -> watch(timer), WATCH_MILLIS);
  }

  /// Those who wait for a script that has made the server busy are sent back to be told so.
  private synchronized void watch(Connection timer) {
    if (server.scriptWatch().check()) {
      server.network().connections().forEach(Connection::wake);
    }
    while (server.scriptWatch().busy() != null && !line.isEmpty()) {
      served.add(line.remove().loan);
    }
    giveBackServed();
    isWatched = !closed && !(isIdle && line.isEmpty());
    if (isWatched) {
      watchSoon(timer);
    }
  }

  private void run(@Nullable Thread former) {
    if (former != null) {
      Threads.joinUninterruptibly(former);
    }
    try (var dispatcher = new DynamicDispatcher(server)) {
      for (Visit visit = next(null); visit != null; visit = next(visit)) {
        dispatcher.serve(visit.client, visit.loan);
      }
    }
  }

  /// Null once it has been closed, or idle for too long.
  private synchronized @Nullable Visit next(@Nullable Visit finished) {
    if (finished != null) {
      served.add(finished.loan);
    }
    if (line.isEmpty() || served.size() >= MAX_SERVED_KEPT) {
      giveBackServed();
    }
    try {
      isIdle = true;
      long idleSinceNanos = line.isEmpty() ? System.nanoTime() : 0;
      while (line.isEmpty() && !closed) {
        long leftNanos = server.store().idleThreadNanos() - (System.nanoTime() - idleSinceNanos);
        if (leftNanos <= 0) {
          isRunning = false;
          return null;
        }
        TimeUnit.NANOSECONDS.timedWait(this, leftNanos);
      }
      isIdle = false;
      return line.poll();
    } catch (InterruptedException closing) {
      return null;
    }
  }

  private void giveBackServed() {
    Loan.endAll(served);
    served.clear();
  }

  private static void turnAway(Visit visit) {
    visit.client.connection.kill();
    Loan.endAll(List.of(visit.loan));
  }
}
