package io.santoku.redis.command;

import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The script that is running, as other threads see it: whether it has made the server *busy*, and
/// how to stop it. Thread-safe.
public final class ScriptWatch {
  /// The commands that kill each differ.
  public enum Kind {
    SCRIPT,
    FUNCTION,
    /// A library that is being loaded. It is stopped after a fixed time.
    LIBRARY
  }

  /// What `FUNCTION STATS` shows.
  public record Running(String name, List<String> command, long millis) {}

  private static final long MAX_LIBRARY_MILLIS = 500;
  private static final long MAX_MILLIS_IN_THE_WAY = 5000;

  private final List<ScriptWatch> shards = new CopyOnWriteArrayList<>();
  private volatile long busyAfterMillis;
  private volatile @Nullable ErrorReply busy;

  // Under the lock. There is a request only while a script runs.
  private @Nullable Request request;
  private Kind kind = Kind.SCRIPT;
  private String name = "";
  private Runnable interrupt = () -> {};

  /// Counted from when another thread first looks, which spares a short script the clock.
  private long startedNanos;

  private boolean isTimed;
  private boolean hasWritten;
  private boolean isKilled;
  private boolean isStopping;
  private boolean isDataExpendable;

  /// Makes one for a shard, whose scripts run beside these.
  public ScriptWatch forShard() {
    var made = new ScriptWatch();
    shards.add(made);
    return made;
  }

  /// Of this and its shards', the one whose script has run for longest. Commands without keys mean
  /// that.
  public ScriptWatch longestRunning() {
    return Stream.concat(Stream.of(this), shards.stream())
        .max(Comparator.comparingLong(ScriptWatch::millisOrNone))
        .orElseThrow();
  }

  /// Zero for never.
  public void setBusyAfterMillis(long millis) {
    busyAfterMillis = millis;
  }

  /// What other clients are told, or null if they may go on.
  public @Nullable ErrorReply busy() {
    return busy;
  }

  public synchronized void begin(Kind kind, String name, Request request, Runnable interrupt) {
    this.kind = kind;
    this.name = name;
    this.request = request;
    this.interrupt = interrupt;
    isTimed = false;
    hasWritten = false;
    isKilled = false;
  }

  /// Call it before the script's first write, which may go ahead only if this returns true.
  public synchronized boolean allowWrites() {
    hasWritten = !isKilled;
    return hasWritten;
  }

  /// For a long command of the script.
  public synchronized boolean isKilled() {
    return isKilled;
  }

  /// Returns whether the script was stopped halfway through its writes.
  public synchronized boolean end() {
    request = null;
    boolean isHalfDone = isKilled && hasWritten;
    if (busy != null && !(isStopping && isKilled)) {
      busy = null;
    }
    return isHalfDone;
  }

  /// Call it every few milliseconds while scripts run. Returns whether the server has just become
  /// busy.
  public synchronized boolean check() {
    long millis = millisOrNone();
    if (kind == Kind.LIBRARY) {
      if (millis >= MAX_LIBRARY_MILLIS) {
        stop();
      }
      return false;
    }
    boolean isOverdue =
        (busyAfterMillis > 0 && millis >= busyAfterMillis)
            || ((isStopping || isDataExpendable) && millis >= MAX_MILLIS_IN_THE_WAY);
    if (isOverdue && isDataExpendable) {
      hasWritten = false; // Or the store would take no more writes.
      stop();
      return false;
    } else if (!isOverdue || busy != null) {
      return false;
    }
    busy = busyError();
    return true;
  }

  /// As [#check], while the server stops. A script that has made it busy is killed, writes or not.
  public synchronized void checkAtShutdown() {
    isStopping = true;
    if (busy != null && request != null) {
      stop();
    } else {
      check();
    }
  }

  /// While the data is about to be thrown away, an overdue script is killed, writes or not.
  public synchronized void setDataExpendable(boolean isExpendable) {
    isDataExpendable = isExpendable;
  }

  /// Throws the reason if it cannot.
  public synchronized void kill(Kind wanted) {
    if (request == null || kind == Kind.LIBRARY) {
      throw new ErrorReply("NOTBUSY No scripts in execution right now.");
    }
    if (hasWritten) {
      throw new ErrorReply(
          "UNKILLABLE Sorry the script already executed write commands against the dataset. You can either wait the script termination or kill the server in a hard way using the SHUTDOWN NOSAVE command.");
    }
    if (kind != wanted) {
      throw busyError();
    }
    stop();
  }

  /// Null unless a function runs.
  public synchronized @Nullable Running runningFunction() {
    Request running = request;
    if (running == null || kind != Kind.FUNCTION) {
      return null;
    }
    return new Running(
        name,
        IntStream.range(0, running.count()).mapToObj(running::excerpt).toList(),
        runningMillis());
  }

  /// Whether a script of `EVAL` runs.
  public synchronized boolean runsScript() {
    return request != null && kind == Kind.SCRIPT;
  }

  private void stop() {
    isKilled = true;
    interrupt.run();
  }

  private synchronized long millisOrNone() {
    return request == null ? -1 : runningMillis();
  }

  private long runningMillis() {
    if (!isTimed) {
      isTimed = true;
      startedNanos = System.nanoTime();
    }
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedNanos);
  }

  private ErrorReply busyError() {
    return new ErrorReply(
        "BUSY Redis is busy running a script. You can only call "
            + kind
            + " KILL or SHUTDOWN NOSAVE.");
  }
}
