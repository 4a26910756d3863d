package io.santoku.redis.hyperloglog;

import io.santoku.engine.memory.Memory;

/// Registers of six bits each, packed from the lowest bit of each byte up.
final class DenseRegisters {
  static final int BITS = 6;
  static final int BYTES = Elements.REGISTERS * BITS / Byte.SIZE;

  private static final int MASK = (1 << BITS) - 1;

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
    for (int register = 0; register < Elements.REGISTERS; register++) {
      raise(target, register, get(registers, register));
    }
  }

  /// Adds one for each register to the count at its rank.
  static void tally(long registers, int[] counts) {
    // Eight registers make six bytes.
    for (int offset = 0; offset < BYTES; offset += BITS) {
      long at = registers + offset;
      long ranks = Memory.getUnsignedInt(at) | (long) Memory.getUnsignedShort(at + 4) << 32;
      for (int i = 0; i < Byte.SIZE; i++) {
        counts[(int) (ranks >>> (i * BITS)) & MASK]++;
      }
    }
  }

  private static int pair(long registers, int register) {
    return Memory.getUnsignedShort(registers + pairOffset(register));
  }

  private static int shift(int register) {
    return register * BITS - pairOffset(register) * Byte.SIZE;
  }
}
