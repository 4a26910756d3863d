package io.santoku.engine.space;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import java.util.Arrays;

/// Splits a key into a number and the rest, which sort as the key does.
///
/// The tree's branches hold only numbers, so a search is quick where those differ. But the keys of
/// one index tend to start alike. So the number says how far a key agrees with the tree's *model*,
/// its first key, and holds the bytes from there on. What they have in common is not stored at all.
///
///     | closeness: i8 | next bytes: u48, padded with zeros | how many of those there are: u8 |
///
/// Closeness is negative for a key before the model and else positive, and nearer to zero the more
/// bytes agree.
final class KeyHints {
  static final int MAX_MODEL_BYTES = 126;

  /// Lower than any key's.
  static final long MODEL_NUMBER = Long.MIN_VALUE;

  private static final int FARTHEST = 127;
  private static final int HELD_BYTES = 6;
  private static final int CLOSENESS_SHIFT = 56;

  private KeyHints() {}

  static long numberOf(byte[] key, byte[] model) {
    int common = Arrays.mismatch(key, model);
    common = common < 0 ? model.length : common;
    boolean isBefore =
        common < model.length
            && (common == key.length || Byte.compareUnsigned(key[common], model[common]) < 0);
    int held = Math.min(key.length - common, HELD_BYTES);
    long number =
        (long) (isBefore ? common - FARTHEST : FARTHEST - common) << CLOSENESS_SHIFT | held;
    for (int i = 0; i < held; i++) {
      number |= (key[common + i] & 0xFFL) << (Byte.SIZE * (HELD_BYTES - i));
    }
    return number;
  }

  /// How many of its key's bytes a number stands for.
  static int lengthOf(long number) {
    return commonBytes(number) + (byte) number;
  }

  static byte[] keyOf(long number, Slice rest, byte[] model) {
    byte[] key = startOfKey(number, rest.length(), model);
    if (rest.length() > 0) {
      Memory.copy(rest.address(), key, key.length - rest.length(), rest.length());
    }
    return key;
  }

  /// With room for the rest.
  static byte[] startOfKey(long number, int restLength, byte[] model) {
    int common = commonBytes(number);
    int length = lengthOf(number);
    var key = new byte[length + restLength];
    System.arraycopy(model, 0, key, 0, common);
    for (int i = 0; i < length - common; i++) {
      key[common + i] = (byte) (number >>> (Byte.SIZE * (HELD_BYTES - i)));
    }
    return key;
  }

  private static int commonBytes(long number) {
    return FARTHEST - Math.abs((int) (number >> CLOSENESS_SHIFT));
  }
}
