package io.santoku.redis.stats;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;

/// What a server remembers of the commands that have run. Each event loop counts by itself, and the
/// counts are summed for whoever asks. Thread-safe.
public final class Statistics {
  private final int commandCount;
  private final List<LoopStatistics> loops = new CopyOnWriteArrayList<>();
  private final SlowLog slowLog = new SlowLog();
  private final LatencyEvents latencyEvents = new LatencyEvents();
  private volatile StatisticsPolicy policy = StatisticsPolicy.OFF;

  public Statistics(int commandCount) {
    this.commandCount = commandCount;
  }

  public StatisticsPolicy policy() {
    return policy;
  }

  public void setPolicy(StatisticsPolicy policy) {
    this.policy = policy;
    slowLog.trim(policy.slowLogLength());
  }

  public SlowLog slowLog() {
    return slowLog;
  }

  public LatencyEvents latencyEvents() {
    return latencyEvents;
  }

  public LoopStatistics newLoop() {
    var loop = new LoopStatistics(commandCount);
    loops.add(loop);
    return loop;
  }

  public CommandTally total(int id, boolean withHistogram) {
    var total = new CommandTally();
    loops.forEach(loop -> loop.addTo(total, id, withHistogram));
    return total;
  }

  /// Of all commands together. A loop's lock is held for one command at a time.
  public CommandTally grandTotal(boolean withHistogram) {
    var total = new CommandTally();
    for (LoopStatistics loop : loops) {
      for (int id = 0; id < commandCount; id++) {
        loop.addTo(total, id, withHistogram);
      }
    }
    return total;
  }

  public Map<String, Long> errorsByCode() {
    var totals = new TreeMap<String, Long>();
    loops.forEach(loop -> loop.addErrorsTo(totals));
    return totals;
  }

  /// The slow log and the latency events stay: each has a command of its own to reset it.
  public void reset() {
    loops.forEach(LoopStatistics::reset);
  }
}
