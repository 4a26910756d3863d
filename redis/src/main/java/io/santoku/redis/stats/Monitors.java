package io.santoku.redis.stats;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.network.Connection;
import io.santoku.network.Endpoints;
import io.santoku.network.Parcel;
import io.santoku.redis.protocol.Request;
import java.time.Instant;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Those who have asked to see every command: clients, and a count of [KeyHeat]. While there are
/// none, a command pays for one look at [#any]. Thread-safe.
public final class Monitors {
  private static final byte[] REDACTED = (" \"" + Secrets.REDACTED + "\"").getBytes(ISO_8859_1);
  private static final String NAMED_BYTES = "\\\"\n\r\t\007\b";
  private static final String BYTE_NAMES = "\\\"nrtab";
  private static final int MAX_LINE_BYTES = 1 << 30;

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
    byte[] heading =
        heading(byScript ? "lua" : originOf(client.endpoints()), database, time)
            .getBytes(ISO_8859_1);
    BitSet secrets = Secrets.in(command, request);
    try (Parcel line = client.newParcel(lineBytes(heading, request, secrets))) {
      long at = put(line.address(), heading);
      for (int i = 0; i < request.count(); i++) {
        at = secrets.get(i) ? put(at, REDACTED) : quote(at, request.address(i), request.length(i));
      }
      put(put(at, '\r'), '\n');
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

  private static String originOf(Endpoints endpoints) {
    String remote = endpoints.remote();
    return endpoints.isUnixSocket()
        ? "unix:" + remote.substring(0, remote.lastIndexOf(':'))
        : remote;
  }

  private static String heading(String origin, int database, Instant time) {
    String micros = Integer.toString(1_000_000 + time.getNano() / 1000).substring(1);
    return "+" + time.getEpochSecond() + "." + micros + " [" + database + " " + origin + "]";
  }

  private static int lineBytes(byte[] heading, Request request, BitSet secrets) {
    long bytes = heading.length + 2L;
    for (int i = 0; i < request.count(); i++) {
      bytes +=
          secrets.get(i) ? REDACTED.length : quotedBytes(request.address(i), request.length(i));
    }
    if (bytes > MAX_LINE_BYTES) {
      throw new MemoryExhaustedException("no line can hold " + bytes + " bytes");
    }
    return (int) bytes;
  }

  private static long quotedBytes(long address, int length) {
    long bytes = 3;
    for (int i = 0; i < length; i++) {
      int value = Memory.getByte(address + i) & 0xFF;
      bytes += isPlain(value) ? 1 : NAMED_BYTES.indexOf(value) >= 0 ? 2 : 4;
    }
    return bytes;
  }

  /// Writes a space and the bytes in quotes, and returns where they end.
  private static long quote(long start, long address, int length) {
    long at = put(put(start, ' '), '"');
    for (int i = 0; i < length; i++) {
      int value = Memory.getByte(address + i) & 0xFF;
      at = isPlain(value) ? put(at, value) : escape(put(at, '\\'), value);
    }
    return put(at, '"');
  }

  private static long escape(long at, int value) {
    int named = NAMED_BYTES.indexOf(value);
    if (named >= 0) {
      return put(at, BYTE_NAMES.charAt(named));
    }
    long digits = put(at, 'x');
    return put(put(digits, Character.forDigit(value >> 4, 16)), Character.forDigit(value & 15, 16));
  }

  private static boolean isPlain(int value) {
    return value >= ' ' && value <= '~' && value != '"' && value != '\\';
  }

  private static long put(long at, int value) {
    Memory.putByte(at, value);
    return at + 1;
  }

  private static long put(long at, byte[] bytes) {
    Memory.copy(bytes, 0, at, bytes.length);
    return at + bytes.length;
  }
}
