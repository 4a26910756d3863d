package io.santoku.redis.command;

import io.santoku.engine.memory.Memory;
import io.santoku.redis.protocol.Request;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Looks up an argument among a fixed set of names, in any case and without making a string.
final class NameIndex<V> {
  private record Slot<V>(String name, long prefix, V value) {}

  private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
  private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

  private final @Nullable Slot<V>[] slots;

  /// The names are in lower case.
  @SuppressWarnings("unchecked")
  NameIndex(Map<String, V> values) {
    slots = (Slot<V>[]) new Slot<?>[8 * Integer.highestOneBit(values.size() | 1)];
    for (Map.Entry<String, V> named : values.entrySet()) {
      String name = named.getKey();
      long prefix = 0;
      for (int i = 0; i < Math.min(name.length(), Long.BYTES); i++) {
        prefix |= (long) name.charAt(i) << (Byte.SIZE * i);
      }
      int index = home(prefix);
      while (slots[index] != null) {
        index = (index + 1) & (slots.length - 1);
      }
      slots[index] = new Slot<>(name, prefix, named.getValue());
    }
  }

  @Nullable V find(Request request, int argument) {
    int length = request.length(argument);
    long prefix = lowerCase(Memory.getWord(request.address(argument), length));
    for (int index = home(prefix); ; index = (index + 1) & (slots.length - 1)) {
      Slot<V> slot = slots[index];
      if (slot == null) {
        return null;
      }
      if (slot.prefix == prefix
          && slot.name.length() == length
          && (length <= Long.BYTES || request.is(argument, slot.name))) {
        return slot.value;
      }
    }
  }

  /// A sum carries into a byte's top bit if that byte has reached a bound.
  private static long lowerCase(long word) {
    long low = word & (0x7F * EACH_BYTE);
    long fromA = low + (0x80 - 'A') * EACH_BYTE;
    long pastZ = low + (0x7F - 'Z') * EACH_BYTE;
    return word | ((fromA & ~pastZ & ~word & (EACH_BYTE << 7)) >>> 2);
  }

  private int home(long prefix) {
    return (int) ((prefix * SPREAD) >>> 40) & (slots.length - 1);
  }
}
