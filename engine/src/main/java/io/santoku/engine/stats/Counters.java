package io.santoku.engine.stats;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;

/// A total for each constant of an enum. Every thread counts in a [Local] of its own, so counting
/// shares no cache line and needs no atomic instruction.
public final class Counters<E extends Enum<E>> {
  private static final VarHandle CELLS = MethodHandles.arrayElementVarHandle(long[].class);
  private static final int PADDING = 8;

  private final E[] names;
  private final List<Local> locals = new ArrayList<>();

  private final long[] ofClosedLocals;
  private final long[] atLastReset;

  public Counters(Class<E> type) {
    this.names = type.getEnumConstants();
    this.ofClosedLocals = new long[names.length];
    this.atLastReset = new long[names.length];
  }

  public synchronized Local newLocal() {
    var local = new Local();
    locals.add(local);
    return local;
  }

  /// Since the last reset.
  public synchronized long total(E name) {
    return lifetimeTotal(name) - atLastReset[name.ordinal()];
  }

  public synchronized long lifetimeTotal(E name) {
    long total = ofClosedLocals[name.ordinal()];
    for (Local local : locals) {
      total += local.get(name);
    }
    return total;
  }

  public synchronized void reset() {
    for (E name : names) {
      atLastReset[name.ordinal()] = lifetimeTotal(name);
    }
  }

  private synchronized void retire(Local local) {
    if (locals.remove(local)) {
      for (E name : names) {
        ofClosedLocals[name.ordinal()] += local.get(name);
      }
    }
  }

  /// One thread's share of the totals.
  public final class Local implements AutoCloseable {
    private final long[] cells = new long[PADDING + names.length + PADDING];

    private Local() {}

    public void increment(E name) {
      add(name, 1);
    }

    public void add(E name, long amount) {
      cells[PADDING + name.ordinal()] += amount;
    }

    private long get(E name) {
      return (long) CELLS.getOpaque(cells, PADDING + name.ordinal());
    }

    @Override
    public void close() {
      retire(this);
    }
  }
}
