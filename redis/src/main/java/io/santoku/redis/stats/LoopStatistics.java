package io.santoku.redis.stats;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One event loop's share of the [Statistics], by command id. Only a reader ever contends for its
/// lock.
public final class LoopStatistics {
  /// Scripts can make up codes. Any beyond these count only in the total of errors.
  private static final int MAX_ERROR_CODES = 128;

  private final @Nullable CommandTally[] tallies;
  private final Map<String, Long> errorsByCode = new HashMap<>();

  LoopStatistics(int commandCount) {
    this.tallies = new CommandTally[commandCount];
  }

  public synchronized void ran(int id, int calls, long nanosEach, boolean keepsHistogram) {
    CommandTally tally = tally(id);
    tally.calls += calls;
    tally.nanos += calls * nanosEach;
    if (keepsHistogram) {
      tally.record(nanosEach, calls);
    }
  }

  public synchronized void rejected(int id) {
    tally(id).rejected++;
  }

  public synchronized void failed(int id) {
    tally(id).failed++;
  }

  public synchronized void answeredWithError(String text) {
    int space = text.indexOf(' ');
    String code = space < 0 ? "ERR" : text.substring(0, space);
    if (errorsByCode.size() < MAX_ERROR_CODES || errorsByCode.containsKey(code)) {
      errorsByCode.merge(code, 1L, Long::sum);
    }
  }

  synchronized void addTo(CommandTally total, int id, boolean withHistogram) {
    CommandTally tally = tallies[id];
    if (tally != null) {
      total.add(tally, withHistogram);
    }
  }

  synchronized void addErrorsTo(Map<String, Long> totals) {
    errorsByCode.forEach((code, count) -> totals.merge(code, count, Long::sum));
  }

  synchronized void reset() {
    Arrays.fill(tallies, null);
    errorsByCode.clear();
  }

  private CommandTally tally(int id) {
    CommandTally tally = tallies[id];
    if (tally == null) {
      tally = new CommandTally();
      tallies[id] = tally;
    }
    return tally;
  }
}
