package io.santoku.network;

import io.santoku.engine.effect.Journal;
import java.util.Arrays;
import java.util.function.LongPredicate;

/// The journal positions that a client's next replies must wait for. Outside a cluster there is one
/// journal, and so one position.
final class Dependencies {
  static final long[] NONE = {};

  private long latest;

  /// At most one for each journal that the client has used since they were last taken.
  private long[] earlier = NONE;

  /// The highest in the journal that was used last.
  long latest() {
    return latest;
  }

  void add(long position) {
    if (Journal.numberOf(position ^ latest) == 0) {
      latest = Math.max(latest, position);
    } else if (position != 0) {
      switchTo(position);
    }
  }

  /// Later replies queue behind the one that these are given to, and need not have them too.
  long[] takeEarlier() {
    long[] taken = earlier;
    earlier = NONE;
    return taken;
  }

  boolean anyMatch(LongPredicate test) {
    return test.test(latest) || Arrays.stream(earlier).anyMatch(test);
  }

  private void switchTo(long position) {
    long left = latest;
    latest = position;
    for (int i = 0; i < earlier.length; i++) {
      if (Journal.numberOf(earlier[i] ^ position) == 0) {
        latest = Math.max(earlier[i], position);
        earlier[i] = left;
        return;
      }
    }
    earlier = Arrays.copyOf(earlier, earlier.length + 1);
    earlier[earlier.length - 1] = left;
  }
}
