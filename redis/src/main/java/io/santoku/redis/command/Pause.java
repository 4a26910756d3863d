package io.santoku.redis.command;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.santoku.engine.Store;
import io.santoku.network.Connection;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/// `CLIENT PAUSE`: a time in which the data stands still. Nothing expires or is evicted either.
/// Thread-safe.
public final class Pause {
  /// From the least strict to the most.
  public enum Scope {
    NOTHING,
    WRITES,
    EVERYTHING
  }

  /// Keeps differences of [System#nanoTime] from overflowing. It is over a century.
  private static final long MAX_NANOS = Long.MAX_VALUE / 2;

  private final List<Store> stores = new ArrayList<>();
  private final Set<Connection> waiting = new LinkedHashSet<>();
  private volatile Scope scope = Scope.NOTHING;
  private long endNanos;
  private @Nullable Future<?> timer;

  /// Has it hold back a store's expiry and eviction.
  public synchronized void cover(Store store) {
    stores.add(store);
    store.setHoldsDeletions(scope != Scope.NOTHING);
  }

  public Scope scope() {
    return scope;
  }

  public boolean holdsBack(boolean writes) {
    Scope current = scope;
    return current == Scope.EVERYTHING || (writes && current == Scope.WRITES);
  }

  /// A pause that is under way only ever gets longer and stricter. Call it under every lock, so
  /// that no write is half done.
  public synchronized void begin(Scope wanted, long millis, Connection caller) {
    long wantedEndNanos = System.nanoTime() + Math.min(MILLISECONDS.toNanos(millis), MAX_NANOS);
    if (scope == Scope.NOTHING || wantedEndNanos - endNanos > 0) {
      endNanos = wantedEndNanos;
      cancelTimer();
      timer = caller.schedule(() -> endIfDueAt(wantedEndNanos), millis);
    }
    if (wanted.compareTo(scope) > 0) {
      scope = wanted;
    }
    stores.forEach(store -> store.setHoldsDeletions(true));
  }

  public synchronized void end() {
    stores.forEach(store -> store.setHoldsDeletions(false));
    scope = Scope.NOTHING;
    cancelTimer();
    waiting.forEach(Connection::wake);
    waiting.clear();
  }

  /// Parks a connection until the pause ends, unless it just has.
  public synchronized boolean detain(Connection connection) {
    if (scope == Scope.NOTHING) {
      return false;
    }
    waiting.add(connection);
    connection.park(true);
    return true;
  }

  public synchronized boolean detains(Connection connection) {
    return waiting.contains(connection);
  }

  synchronized void forget(Connection connection) {
    waiting.remove(connection);
  }

  private synchronized void endIfDueAt(long dueNanos) {
    if (dueNanos == endNanos) {
      end();
    }
  }

  private void cancelTimer() {
    if (timer != null) {
      timer.cancel(false);
      timer = null;
    }
  }
}
