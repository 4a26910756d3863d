package io.santoku.engine.item;

import io.santoku.engine.memory.Memory;

/// Items whose names are integers in their shortest spelling, compared without being parsed.
final class IntegerNames {
  private static final int MAX_DIGITS = 19;

  private IntegerNames() {}

  static boolean isInteger(long item) {
    long name = Items.name(item);
    int length = Items.nameLength(item);
    int first = length > 0 && isNegative(item) ? 1 : 0;
    if (length == first
        || length - first > MAX_DIGITS
        || (length > 1 && Memory.getByte(name + first) == '0')) {
      return false;
    }
    for (int i = first; i < length; i++) {
      byte digit = Memory.getByte(name + i);
      if (digit < '0' || digit > '9') {
        return false;
      }
    }
    return true;
  }

  static int compare(long first, long second) {
    boolean negative = isNegative(first);
    if (negative != isNegative(second)) {
      return negative ? -1 : 1;
    }
    int length = Items.nameLength(first);
    int order = length - Items.nameLength(second);
    if (order == 0) {
      order = Memory.compare(Items.name(first), length, Items.name(second), length);
    }
    return negative ? -order : order;
  }

  private static boolean isNegative(long item) {
    return Memory.getByte(Items.name(item)) == '-';
  }
}
