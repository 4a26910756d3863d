package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import java.util.Objects;

/// Members with scores, in the order of the scores and then of the members' bytes.
///
/// A score is kept as a `long` that sorts as it does. It is never NaN, and -0 becomes 0.
public final class SortedSetValue extends OrderedValue {
  public SortedSetValue(Transaction transaction) {
    super(transaction, ValueType.SORTED_SET);
  }

  /// Throws [WrongTypeException] if the key holds something else.
  public SortedSetValue open(Entry entry) {
    editor.open(entry);
    return this;
  }

  public SortedSetValue draft() {
    close();
    return this;
  }

  /// Goes to a member in constant time, for its [#score] only.
  public boolean find(Slice member) {
    return findName(member);
  }

  /// Goes to a member, for its [#rank] or to walk from there.
  public boolean seek(Slice member) {
    return findName(member) && seekKey(itemNumber(), member);
  }

  public double score() {
    return scoreOf(itemNumber());
  }

  /// The score that an item's number stands for.
  public static double scoreOf(long number) {
    return Double.longBitsToDouble(flipNegative(number));
  }

  /// How many members have a lower score or, if `orEqual`, at most this one.
  public long countBelow(double score, boolean orEqual) {
    seekKey(numberOf(score) + (orEqual ? 1 : 0), nothing);
    return rank();
  }

  /// How many members sort before these bytes or, if `orEqual`, not after them. It is meaningful
  /// where the members' bytes are in order, as when all scores are equal.
  public long countBelow(Slice member, boolean orEqual) {
    if (!hasOneScore()) {
      return bisect(member, orEqual);
    }
    boolean isMember = first() && seekKey(itemNumber(), member) && name().contentEquals(member);
    return rank() + (isMember && orEqual ? 1 : 0);
  }

  /// Returns whether the member is new. Giving one the score that it has is no change.
  public boolean put(Slice member, double score, Cause cause) {
    return editor.put(numberOf(score), member, nothing, cause);
  }

  /// Returns whether it was there.
  public boolean remove(Slice member, Cause cause) {
    return editor.remove(Items.NO_NUMBER, member, cause);
  }

  public void remove(long rank, long count, Cause cause) {
    Objects.checkFromIndexSize(rank, count, size());
    if (count == size()) {
      clear(cause);
    }
    for (long left = count; left > 0 && !isEmpty(); left--) {
      seek(rank);
      remove(name(), cause);
    }
  }

  /// Goes to each of a few members in turn and runs `visitor`, which must not move or change
  /// anything. Returns the next cursor; a scan starts and ends at zero, and shows every member that
  /// is there throughout at least once.
  public long scan(long cursor, Runnable visitor) {
    return scanNames(cursor, visitor);
  }

  /// Goes to any member, each about as likely as the others.
  public boolean random() {
    return !isEmpty() && moveTo(editor.form().random());
  }

  private boolean hasOneScore() {
    if (!first()) {
      return true;
    }
    long lowest = itemNumber();
    return seek(size() - 1) && itemNumber() == lowest;
  }

  private long bisect(Slice member, boolean orEqual) {
    long low = 0;
    for (long high = size(); low < high; ) {
      long middle = (low + high) >>> 1;
      seek(middle);
      Slice name = name();
      int order = Memory.compare(name.address(), name.length(), member.address(), member.length());
      if (order < 0 || (order == 0 && orEqual)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static long numberOf(double score) {
    if (Double.isNaN(score)) {
      throw new IllegalArgumentException("a score must be a number");
    }
    return flipNegative(Double.doubleToRawLongBits(score + 0.0));
  }

  /// Its own inverse.
  private static long flipNegative(long bits) {
    return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
  }
}
