package io.santoku.redis.list;

import io.santoku.engine.ListValue;
import io.santoku.engine.memory.Slice;

/// A walk from one end of a list, which stops at each occurrence of an element.
final class Matches {
  private final ListValue list;
  private final End end;
  private final Slice element;
  private final long maxCompared;
  private long compared;

  Matches(ListValue list, End end, Slice element, long maxCompared) {
    this.list = list;
    this.end = end;
    this.element = element;
    this.maxCompared = Math.min(maxCompared, list.size());
    end.seek(list, 0);
  }

  /// Returns whether there is another match.
  boolean next() {
    boolean found = false;
    for (; !found && compared < maxCompared; compared++) {
      found = list.name().contentEquals(element);
      end.step(list);
    }
    return found;
  }

  /// Where the last match is.
  long rank() {
    return end.rankOf(list, compared - 1);
  }
}
