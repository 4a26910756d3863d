package io.santoku.redis.command;

import io.santoku.network.LoopLoad;
import io.santoku.network.NetworkCounter;
import io.santoku.network.Workspace;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Request;
import io.santoku.redis.stats.LatencyEvents;
import io.santoku.redis.stats.LoopStatistics;
import io.santoku.redis.stats.SlowLog;
import io.santoku.redis.stats.Statistics;
import io.santoku.redis.stats.StatisticsPolicy;
import org.jspecify.annotations.Nullable;

/// Counts and times one event loop's commands.
///
/// **What a time covers:** admission, locking, running and committing. Not parsing, the prefetch
/// that a batch shares, or any time for which the client is parked.
///
/// **Runs.** Reading the clock costs a twentieth of a pipelined `GET`. So one reading ends a
/// command and starts the next, and consecutive [brief][KnownCommand#isBrief] commands of one batch
/// are timed together, each being given the mean. Any other command, or one with long arguments, is
/// timed alone, and a long reply ends a run. If a run takes longer than brief commands can, its
/// last is given the excess: either it had the long reply, or the whole thread was held up.
///
/// With `slowlog-log-slower-than` under a millisecond, every command is timed alone.
public final class CommandMeter {
  private static final int MAX_BRIEF_REQUEST_BYTES = 4096;
  private static final long MAX_BRIEF_NANOS = 10_000;
  private static final long MIN_SLOW_MICROS_FOR_RUNS = 1000;

  private final ServerState server;
  private final Statistics statistics;
  private final LoopStatistics counts;
  private final Workspace workspace;
  private final LoopLoad load;

  /// Of the commands in the run: how often each occurs, by id, and which do.
  private final int[] callsById;

  private final int[] ids;
  private int idCount;
  private int runLength;
  private @Nullable KnownCommand last;
  private @Nullable Request lastRequest;
  private @Nullable Client client;
  private boolean timesAlone;
  private boolean clockIsRunning;
  private long startNanos;
  private long nestedStartNanos;

  CommandMeter(ServerState server, Workspace workspace) {
    this.server = server;
    this.statistics = server.statistics();
    this.counts = statistics.newLoop();
    this.workspace = workspace;
    this.load = workspace.load();
    this.callsById = new int[server.commands().byId().size()];
    this.ids = new int[callsById.length];
  }

  /// Follow it with [#end], [#suspend] or [#stop].
  public void begin(KnownCommand command, int requestBytes) {
    long slowMicros = statistics.policy().slowMicros();
    timesAlone =
        !command.isBrief()
            || requestBytes > MAX_BRIEF_REQUEST_BYTES
            || (slowMicros >= 0 && slowMicros < MIN_SLOW_MICROS_FOR_RUNS);
    if (!clockIsRunning) {
      clockIsRunning = true;
      startNanos = System.nanoTime();
    } else if (timesAlone) {
      endRun();
    }
    nestedStartNanos = startNanos;
  }

  /// The request must stay as it is until the next [#stop].
  public void end(KnownCommand command, Request request, boolean hadLongReply) {
    if (callsById[command.id()]++ == 0) {
      ids[idCount++] = command.id();
    }
    runLength++;
    last = command;
    lastRequest = request;
    if (timesAlone || hadLongReply) {
      endRun();
    }
  }

  /// For a command that will go on later. It is counted when it ends.
  public void suspend() {
    endRun();
    if (client != null) {
      client.spentNanos += System.nanoTime() - startNanos;
    }
    clockIsRunning = false;
  }

  /// Records all that has ended. Call it before time is spent on anything but a command.
  public void stop() {
    endRun();
    clockIsRunning = false;
  }

  public void rejected(KnownCommand command) {
    counts.rejected(command.id());
  }

  public void failed(KnownCommand command) {
    counts.failed(command.id());
  }

  void answeredWith(ErrorReply error) {
    workspace.counters().increment(NetworkCounter.ERROR_REPLIES);
    counts.answeredWithError(error.text());
  }

  void serve(Client next) {
    client = next;
  }

  /// Ends a command that ran inside another, whose own time includes it.
  void endNested(KnownCommand command, Request request) {
    long nowNanos = System.nanoTime();
    long nanos = nowNanos - nestedStartNanos;
    nestedStartNanos = nowNanos;
    StatisticsPolicy policy = statistics.policy();
    counts.ran(command.id(), 1, nanos, policy.keepsHistograms());
    load.ran(1, 0);
    if (client != null) {
      client.commandCount++;
      noteIfSlow(client, command.command(), request, nanos, policy);
    }
  }

  private void endRun() {
    if (runLength == 0 || client == null || last == null || lastRequest == null) {
      return;
    }
    long nowNanos = System.nanoTime();
    long nanos = nowNanos - startNanos + client.spentNanos;
    startNanos = nowNanos;
    client.spentNanos = 0;
    client.commandCount += runLength;
    load.ran(runLength, nanos);

    StatisticsPolicy policy = statistics.policy();
    long nanosEach = nanos / runLength;
    long nanosOfLast = nanosEach;
    if (nanosEach > MAX_BRIEF_NANOS) {
      nanosEach = MAX_BRIEF_NANOS;
      nanosOfLast = nanos - nanosEach * (runLength - 1);
      callsById[last.id()]--;
      counts.ran(last.id(), 1, nanosOfLast, policy.keepsHistograms());
    }
    while (idCount > 0) {
      int id = ids[--idCount];
      if (callsById[id] > 0) {
        counts.ran(id, callsById[id], nanosEach, policy.keepsHistograms());
        callsById[id] = 0;
      }
    }
    runLength = 0;
    noteIfSlow(client, last.command(), lastRequest, nanosOfLast, policy);
  }

  private void noteIfSlow(
      Client caller, Command command, Request request, long nanos, StatisticsPolicy policy) {
    if (policy.isSlow(nanos) && !command.has(Flag.SKIP_SLOWLOG)) {
      var who = new SlowLog.Caller(caller.connection.endpoints().remote(), caller.name);
      statistics.slowLog().add(command.name(), request, who, nowSeconds(), nanos / 1000, policy);
    }
    if (policy.isSpike(nanos)) {
      String event = command.has(Flag.FAST) ? LatencyEvents.FAST_COMMAND : LatencyEvents.COMMAND;
      statistics.latencyEvents().add(event, nowSeconds(), nanos / 1_000_000);
    }
  }

  private long nowSeconds() {
    return server.store().clock().millis() / 1000;
  }
}
