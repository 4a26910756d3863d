package io.santoku.redis.hyperloglog;

import io.santoku.engine.memory.Memory;

/// Registers of six bits each, packed from the lowest bit of each byte up.
final class DenseRegisters {
  static final int BITS = 6;
  static final int BYTES = Elements.REGISTERS * BITS / Byte.SIZE;

  private static final int MASK = (1 << BITS) - 1;
  private static final int GROUP_REGISTERS = 8;
  private static final int GROUP_BYTES = GROUP_REGISTERS * BITS / Byte.SIZE;
  private static final long EVENS = 0x03F_03F_03F_03FL;
  private static final long ABOVE_EVENS = 0x040_040_040_040L;

  private DenseRegisters() {}

  /// Where the two bytes that hold a register start. Those of the last must not overrun.
  static int pairOffset(int register) {
    return Math.min(register * BITS / Byte.SIZE, BYTES - Short.BYTES);
  }

  static int get(long registers, int register) {
    return pair(registers, register) >>> shift(register) & MASK;
  }

  /// The two bytes that hold a register, as they would be with this rank in it.
  static int pairWith(long registers, int register, int rank) {
    return (pair(registers, register) & ~(MASK << shift(register))) | rank << shift(register);
  }

  /// Returns whether the register was lower.
  static boolean raise(long registers, int register, int rank) {
    boolean lower = get(registers, register) < rank;
    if (lower) {
      Memory.putShort(registers + pairOffset(register), pairWith(registers, register, rank));
    }
    return lower;
  }

  /// Raises each of the target's registers to at least this one's.
  static void mergeInto(long registers, long target) {
    for (int offset = 0; offset < BYTES; offset += GROUP_BYTES) {
      long ours = group(registers + offset);
      long theirs = group(target + offset);
      long higher = higherEvens(ours, theirs) | higherEvens(ours >>> BITS, theirs >>> BITS) << BITS;
      Memory.putInt(target + offset, (int) higher);
      Memory.putShort(target + offset + Integer.BYTES, (int) (higher >>> Integer.SIZE));
    }
  }

  /// Adds one for each two neighbouring registers to the count at their twelve bits.
  static void tallyTwos(long registers, char[] counts) {
    int mask = (1 << (2 * BITS)) - 1;
    for (int offset = 0; offset < BYTES; offset += GROUP_BYTES) {
      long ranks = group(registers + offset);
      counts[(int) ranks & mask]++;
      counts[(int) (ranks >>> (2 * BITS)) & mask]++;
      counts[(int) (ranks >>> (4 * BITS)) & mask]++;
      counts[(int) (ranks >>> (6 * BITS)) & mask]++;
    }
  }

  private static long group(long at) {
    return Memory.getUnsignedInt(at)
        | (long) Memory.getUnsignedShort(at + Integer.BYTES) << Integer.SIZE;
  }

  /// Compares the even registers of two groups at once. Subtracting borrows the bit above a
  /// register just where the second group has the higher rank.
  private static long higherEvens(long first, long second) {
    long unborrowed = (((first & EVENS) | ABOVE_EVENS) - (second & EVENS)) & ABOVE_EVENS;
    long fromFirst = unborrowed - (unborrowed >>> BITS);
    return (first & fromFirst) | (second & EVENS & ~fromFirst);
  }

  private static int pair(long registers, int register) {
    return Memory.getUnsignedShort(registers + pairOffset(register));
  }

  private static int shift(int register) {
    return register * BITS - pairOffset(register) * Byte.SIZE;
  }
}
