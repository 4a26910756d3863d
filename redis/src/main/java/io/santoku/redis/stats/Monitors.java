package io.santoku.redis.stats;

import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.network.Connection;
import io.santoku.network.Parcel;
import io.santoku.redis.protocol.Request;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Those who have asked to see every command: clients, and a count of [KeyHeat]. While there are
/// none, a command pays for one look at [#any]. Thread-safe.
public final class Monitors {
  private static final class Monitor implements Parcel.Recipient {
    private final Connection connection;
    private boolean ended;

    Monitor(Connection connection) {
      this.connection = connection;
    }

    @Override
    public Connection connection() {
      return connection;
    }

    @Override
    public void receive(long address, int length) {
      if (!ended) {
        connection.outbox().write(address, length);
      }
    }
  }

  private final Map<Connection, Monitor> monitors = new LinkedHashMap<>();
  private volatile boolean any;
  private volatile boolean anyClient;
  private volatile @Nullable KeyHeat runningHeat;
  private volatile @Nullable KeyHeat latestHeat;

  public boolean any() {
    return any;
  }

  public boolean anyClient() {
    return anyClient;
  }

  /// The count that is under way, if any. One whose time is up ends here.
  public @Nullable KeyHeat runningHeat(long nowMillis) {
    KeyHeat heat = runningHeat;
    if (heat == null || nowMillis < heat.endMillis()) {
      return heat;
    }
    stopCounting(heat, nowMillis);
    return null;
  }

  /// Whether it is under way or has ended.
  public @Nullable KeyHeat latestHeat() {
    return latestHeat;
  }

  /// False if another count is under way.
  public synchronized boolean startCounting(KeyHeat heat) {
    if (runningHeat(heat.startMillis()) != null) {
      return false;
    }
    latestHeat = heat;
    runningHeat = heat;
    noteChange();
    return true;
  }

  public synchronized void stopCounting(KeyHeat heat, long nowMillis) {
    if (heat.equals(runningHeat)) {
      heat.endBy(nowMillis);
      runningHeat = null;
      noteChange();
    }
  }

  public synchronized void add(Connection connection) {
    monitors.put(connection, new Monitor(connection));
    noteChange();
  }

  /// On the connection's event loop. Lines that are still on their way are dropped.
  public synchronized void remove(Connection connection) {
    Monitor monitor = monitors.remove(connection);
    if (monitor != null) {
      monitor.ended = true;
    }
    noteChange();
  }

  /// Shows a command that a client has just run. Monitors that cannot be told are disconnected,
  /// rather than left with a gap that they know nothing of.
  public void show(
      String command,
      Request request,
      Connection client,
      boolean byScript,
      int database,
      Instant time) {
    try (Parcel line = MonitorLine.of(command, request, client, byScript, database, time)) {
      synchronized (this) {
        monitors.values().forEach(line::sendTo);
      }
    } catch (MemoryExhaustedException full) {
      synchronized (this) {
        monitors.keySet().forEach(Connection::kill);
      }
    }
  }

  private void noteChange() {
    anyClient = !monitors.isEmpty();
    any = anyClient || runningHeat != null;
  }
}
