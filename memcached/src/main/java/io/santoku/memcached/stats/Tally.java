package io.santoku.memcached.stats;

import io.santoku.engine.stats.Counters;
import io.santoku.memcached.request.Failure;
import io.santoku.memcached.request.Option;
import io.santoku.memcached.request.Request;
import io.santoku.memcached.request.Status;

/// One event loop's share of the [Statistics].
public final class Tally implements AutoCloseable {
  private final Counters<Counter>.Local counters;
  private final PrefixCounts prefixes;

  Tally(Counters<Counter>.Local counters, PrefixCounts prefixes) {
    this.counters = counters;
    this.prefixes = prefixes;
  }

  public void count(Counter counter) {
    counters.increment(counter);
  }

  public void read(Request request, boolean isHit) {
    if (request.has(Option.TOUCHES)) {
      count(isHit ? Counter.TOUCH_HITS : Counter.TOUCH_MISSES);
    } else {
      count(isHit ? Counter.GET_HITS : Counter.GET_MISSES);
    }
    prefixes.count(request.key, isHit ? PrefixCounts.Event.HIT : PrefixCounts.Event.MISS);
  }

  public void stored(Request request, boolean isStored) {
    count(Counter.CMD_SET);
    counters.add(Counter.TOTAL_ITEMS, isStored ? 1 : 0);
    prefixes.count(request.key, PrefixCounts.Event.SET);
  }

  public void deleted(Request request, boolean isDeleted) {
    count(isDeleted ? Counter.DELETE_HITS : Counter.DELETE_MISSES);
    prefixes.count(request.key, PrefixCounts.Event.DELETE);
  }

  public void failed(Failure failure) {
    if (failure.status() == Status.TOO_LARGE) {
      count(Counter.STORE_TOO_LARGE);
    } else if (failure.status() == Status.NO_MEMORY) {
      count(Counter.STORE_NO_MEMORY);
    }
  }

  @Override
  public void close() {
    counters.close();
  }
}
