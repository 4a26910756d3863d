package io.santoku.wire.differential;

import io.santoku.wire.Resp;
import java.util.Set;
import java.util.stream.IntStream;

/// Compares replies about consumers and pending entries, whose times come from two clocks.
final class StreamTimes {
  private static final Set<String> FIELDS = Set.of("idle", "inactive", "seen-time", "active-time");

  private StreamTimes() {}

  static boolean areAlike(Resp expected, Resp actual) {
    if (expected.elements().isEmpty() || !expected.header().equals(actual.header())) {
      return expected.equals(actual);
    }
    return expected.type() == actual.type()
        && IntStream.range(0, expected.elements().size())
            .allMatch(i ->
                isTime(expected, i)
                    ? areClose(expected.get(i), actual.get(i))
                    : areAlike(expected.get(i), actual.get(i)));
  }

  /// It is named as one, or is the first of the two numbers that end a pending entry's row.
  private static boolean isTime(Resp row, int index) {
    boolean endsRow = index == row.elements().size() - 2 && row.get(index + 1).type() == ':';
    return index > 0
        && row.get(index).type() == ':'
        && (endsRow || FIELDS.contains(String.valueOf(row.get(index - 1).payload())));
  }

  /// A time of -1 stands for never.
  private static boolean areClose(Resp expected, Resp actual) {
    return actual.type() == ':'
        && (expected.asLong() < 0) == (actual.asLong() < 0)
        && Math.abs(expected.asLong() - actual.asLong()) <= Deadlines.SLACK_MILLIS;
  }
}
