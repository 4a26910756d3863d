package io.santoku.redis.stats;

import io.santoku.engine.memory.Slice;
import io.santoku.redis.protocol.Request;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/// The latest commands that took too long. Thread-safe.
public final class SlowLog {
  /// Who ran a command.
  public record Caller(String address, String name) {}

  public record Entry(
      long id, long timeSeconds, long micros, List<String> arguments, Caller caller) {}

  /// Newest first.
  private final Deque<Entry> entries = new ArrayDeque<>();

  private long nextId;

  public void add(
      String command,
      Request request,
      Caller caller,
      long timeSeconds,
      long micros,
      StatisticsPolicy policy) {
    List<String> arguments = abridge(command, request, policy);
    synchronized (this) {
      entries.addFirst(new Entry(nextId++, timeSeconds, micros, arguments, caller));
      trim(policy.slowLogLength());
    }
  }

  public synchronized List<Entry> newest(long count) {
    return entries.stream().limit(count).toList();
  }

  public synchronized int size() {
    return entries.size();
  }

  public synchronized void clear() {
    entries.clear();
  }

  synchronized void trim(long length) {
    while (entries.size() > length) {
      entries.removeLast();
    }
  }

  private static List<String> abridge(String command, Request request, StatisticsPolicy policy) {
    BitSet secrets = Secrets.in(command, request);
    int count = request.count();
    int shown = count > policy.slowLogArguments() ? policy.slowLogArguments() - 1 : count;
    var arguments = new ArrayList<String>(shown + 1);
    for (int i = 0; i < shown; i++) {
      arguments.add(
          secrets.get(i)
              ? Secrets.REDACTED
              : abridge(request.slice(i), policy.slowLogArgumentBytes()));
    }
    if (shown < count) {
      arguments.add("... (" + (count - shown) + " more arguments)");
    }
    return arguments;
  }

  private static String abridge(Slice argument, long maxBytes) {
    long excess = argument.length() - maxBytes;
    return excess <= 0
        ? argument.toString()
        : new Slice().wrap(argument.address(), (int) maxBytes) + "... (" + excess + " more bytes)";
  }
}
