package io.santoku.redis.set;

import io.santoku.engine.SetValue;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Slice;
import org.jspecify.annotations.Nullable;

/// The ways to combine sets. A missing key is an empty set.
enum SetOperation {
  /// Takes time in proportion to the smallest set, times the number of sets.
  INTERSECTION(Cause.SINTERSTORE) {
    @Override
    void compute(Operands sets, SetValue result) {
      intersect(sets, Long.MAX_VALUE, result);
    }
  },

  /// Takes time in proportion to all the members.
  UNION(Cause.SUNIONSTORE) {
    @Override
    void compute(Operands sets, SetValue result) {
      for (int i = 0; i < sets.count(); i++) {
        addAll(sets.get(i), result);
      }
    }
  },

  /// The first set without the others. Takes time in proportion to all the members at worst, and
  /// less where the first set is small.
  DIFFERENCE(Cause.SDIFFSTORE) {
    @Override
    void compute(Operands sets, SetValue result) {
      long members = 0;
      for (int i = 0; i < sets.count(); i++) {
        members += sets.get(i).size();
      }
      long lookups = sets.get(0).size() * (sets.count() - 1);
      if (lookups <= LOOKUPS_PER_CHANGE * members) {
        filterFirst(sets, result);
      } else {
        copyFirstAndRemoveOthers(sets, result);
      }
    }
  };

  /// About how many lookups in a set cost as much as one change.
  private static final int LOOKUPS_PER_CHANGE = 2;

  /// What storing the result is reported as.
  final Cause cause;

  SetOperation(Cause cause) {
    this.cause = cause;
  }

  /// Fills an empty draft.
  abstract void compute(Operands sets, SetValue result);

  /// The size of the intersection, or `limit` as soon as it is known to be no smaller.
  static long countCommon(Operands sets, long limit) {
    return intersect(sets, limit, null);
  }

  private static long intersect(Operands sets, long limit, @Nullable SetValue result) {
    int smallest = smallest(sets);
    SetValue candidates = sets.toWalk(smallest);
    long found = 0;
    for (boolean more = candidates.first(); more && found < limit; more = candidates.next()) {
      Slice member = candidates.name();
      if (isInAllOthers(sets, smallest, member)) {
        found++;
        if (result != null) {
          result.add(member, Cause.NONE);
        }
      }
    }
    return found;
  }

  private static int smallest(Operands sets) {
    int smallest = 0;
    long leastSize = Long.MAX_VALUE;
    for (int i = 0; i < sets.count(); i++) {
      long size = sets.get(i).size();
      if (size < leastSize) {
        smallest = i;
        leastSize = size;
      }
    }
    return smallest;
  }

  private static boolean isInAllOthers(Operands sets, int own, Slice member) {
    for (int i = 0; i < sets.count(); i++) {
      if (i != own && !sets.get(i).find(member)) {
        return false;
      }
    }
    return true;
  }

  private static void filterFirst(Operands sets, SetValue result) {
    SetValue first = sets.toWalk(0);
    for (boolean more = first.first(); more; more = first.next()) {
      if (!isInAnyButFirst(sets, first.name())) {
        result.add(first.name(), Cause.NONE);
      }
    }
  }

  private static boolean isInAnyButFirst(Operands sets, Slice member) {
    for (int i = 1; i < sets.count(); i++) {
      if (sets.get(i).find(member)) {
        return true;
      }
    }
    return false;
  }

  private static void copyFirstAndRemoveOthers(Operands sets, SetValue result) {
    addAll(sets.get(0), result);
    for (int i = 1; i < sets.count() && !result.isEmpty(); i++) {
      SetValue other = sets.get(i);
      for (boolean more = other.first(); more; more = other.next()) {
        result.remove(other.name(), Cause.NONE);
      }
    }
  }

  private static void addAll(SetValue set, SetValue result) {
    for (boolean more = set.first(); more; more = set.next()) {
      result.add(set.name(), Cause.NONE);
    }
  }
}
