package io.santoku.engine.memory;

import java.util.random.RandomGenerator;

/// A keyed hash: 16 bytes at a time are mixed with secrets by a folded 128-bit product.
///
/// Every constant in it is secret and belongs to one store, so colliding keys cannot be prepared
/// beforehand. It is not a cryptographic function.
public final class KeyHasher {
  private final long first;
  private final long second;
  private final long third;
  private final long fourth;

  public KeyHasher(RandomGenerator secrets) {
    first = secrets.nextLong();
    second = secrets.nextLong();
    third = secrets.nextLong();
    fourth = secrets.nextLong();
  }

  public long hash(long address, int length) {
    long state = first;
    long low = 0;
    long high = 0;
    if (length >= Long.BYTES) {
      long end = address + length;
      long at = address;
      for (; end - at > 16; at += 16) {
        state = fold(Memory.getLong(at) ^ second, Memory.getLong(at + 8) ^ state);
      }
      // The last two words may overlap each other, or bytes already mixed in.
      low = Memory.getLong(Math.max(address, end - 16));
      high = Memory.getLong(end - 8);
    } else if (length >= Integer.BYTES) {
      low = Memory.getUnsignedInt(address);
      high = Memory.getUnsignedInt(address + length - Integer.BYTES);
    } else {
      for (int i = 0; i < length; i++) {
        low = low << 8 | (Memory.getByte(address + i) & 0xFF);
      }
    }
    return fold(fold(low ^ second, high ^ state) ^ third, fourth + 2L * length);
  }

  private static long fold(long left, long right) {
    return (left * right) ^ Math.unsignedMultiplyHigh(left, right);
  }
}
