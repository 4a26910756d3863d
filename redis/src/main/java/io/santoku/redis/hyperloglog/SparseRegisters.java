package io.santoku.redis.hyperloglog;

import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.protocol.ErrorReply;

/// Registers as runs of equal ranks. A length or rank is stored less one.
///
///     00llllll            up to 64 zeros
///     01llllll llllllll   up to 16,384 zeros
///     1rrrrrll            up to 4 registers of a rank up to 32
///
/// The same registers can be written in many ways. Runs are split and joined just where Redis does
/// so, since clients can read the bytes, and their length decides when they turn dense.
///
/// Any string can be passed off as one of these, so nothing here trusts the runs to add up.
final class SparseRegisters {
  enum Outcome {
    UNCHANGED,
    RAISED,
    NEEDS_DENSE
  }

  private static final int MAX_RANK = 32;
  private static final int MAX_RANKED_RUN = 4;
  private static final int MAX_SHORT_ZERO_RUN = 64;
  private static final int LONG_ZEROS = 0x40;
  private static final int RANKED = 0x80;

  /// How many runs are considered for joining after a change, from the one before it.
  private static final int JOIN_STEPS = 5;

  private SparseRegisters() {}

  /// Appends registers that are all zero.
  static void appendEmpty(GrowableBuffer value) {
    write(value.extend(bytesFor(0, Elements.REGISTERS)), 0, Elements.REGISTERS);
  }

  /// Raises one register of a whole value, unless that would make it longer than `maxBytes`.
  static Outcome raise(GrowableBuffer value, int register, int rank, long maxBytes) {
    if (rank > MAX_RANK) {
      return Outcome.NEEDS_DENSE;
    }
    long end = value.address() + value.length();
    long at = value.address() + Header.BYTES;
    long previous = at;
    int before = register;
    for (int length; before >= (length = lengthAt(at, end)); at += bytesAt(at)) {
      before -= length;
      previous = at;
    }
    int oldRank = rankAt(at);
    if (oldRank >= rank) {
      return Outcome.UNCHANGED;
    }

    int after = lengthAt(at, end) - before - 1;
    int oldBytes = bytesAt(at);
    int newBytes = bytesFor(oldRank, before) + 1 + bytesFor(oldRank, after);
    if (newBytes > oldBytes && (long) value.length() + newBytes - oldBytes > maxBytes) {
      return Outcome.NEEDS_DENSE;
    }
    int offset = (int) (at - value.address());
    int previousOffset = (int) (previous - value.address());
    resize(value, offset, oldBytes, newBytes);
    write(write(write(value.address() + offset, oldRank, before), rank, 1), oldRank, after);
    join(value, previousOffset);
    return Outcome.RAISED;
  }

  /// Raises each of the dense target's registers to at least this value's.
  static void mergeInto(Slice value, long target) {
    long end = value.address() + value.length();
    int register = 0;
    for (long at = value.address() + Header.BYTES; at < end; at += bytesAt(at)) {
      int next = checkedEnd(register, lengthAt(at, end));
      for (int rank = rankAt(at); rank > 0 && register < next; register++) {
        DenseRegisters.raise(target, register, rank);
      }
      register = next;
    }
    checkComplete(register);
  }

  /// Adds one for each register to the count at its rank.
  static void tally(Slice value, int[] counts) {
    long end = value.address() + value.length();
    int register = 0;
    for (long at = value.address() + Header.BYTES; at < end; at += bytesAt(at)) {
      int length = lengthAt(at, end);
      register = checkedEnd(register, length);
      counts[rankAt(at)] += length;
    }
    checkComplete(register);
  }

  private static void join(GrowableBuffer value, int firstOffset) {
    int offset = firstOffset;
    for (int step = 0; step < JOIN_STEPS && offset + 1 < value.length(); step++) {
      long at = value.address() + offset;
      long end = value.address() + value.length();
      int rank = rankAt(at);
      boolean alike = rank > 0 && rank == rankAt(at + 1);
      int length = alike ? lengthAt(at, end) + lengthAt(at + 1, end) : 0;
      if (alike && length <= MAX_RANKED_RUN) {
        write(at, rank, length);
        resize(value, offset + 1, 1, 0);
      } else {
        offset += bytesAt(at);
      }
    }
  }

  /// Moves what follows a stretch of bytes, to give that stretch a new length. The whole buffer may
  /// move.
  private static void resize(GrowableBuffer value, int offset, int oldBytes, int newBytes) {
    int tailBytes = value.length() - offset - oldBytes;
    if (newBytes != oldBytes) {
      // By way of the space beyond the end, as a copy may not overlap upwards.
      long parked = value.extend(newBytes + tailBytes) + newBytes;
      long start = value.address() + offset;
      Memory.copy(start + oldBytes, parked, tailBytes);
      Memory.copy(parked, start + newBytes, tailBytes);
      value.truncate(offset + newBytes + tailBytes);
    }
  }

  /// Returns the address after the run. An empty run takes no bytes.
  private static long write(long at, int rank, int length) {
    int bytes = bytesFor(rank, length);
    if (bytes == 2) {
      Memory.putByte(at, LONG_ZEROS | (length - 1) >>> Byte.SIZE);
      Memory.putByte(at + 1, length - 1);
    } else if (bytes == 1) {
      Memory.putByte(at, (rank == 0 ? 0 : RANKED | (rank - 1) << 2) | (length - 1));
    }
    return at + bytes;
  }

  private static int bytesFor(int rank, int length) {
    return rank == 0 && length > MAX_SHORT_ZERO_RUN ? 2 : Math.min(length, 1);
  }

  private static int bytesAt(long at) {
    return (Memory.getByte(at) & (RANKED | LONG_ZEROS)) == LONG_ZEROS ? 2 : 1;
  }

  private static int rankAt(long at) {
    int code = Memory.getByte(at);
    return (code & RANKED) == 0 ? 0 : (code >>> 2 & (MAX_RANK - 1)) + 1;
  }

  /// Throws unless a whole run lies here.
  private static int lengthAt(long at, long end) {
    if (at >= end || at + bytesAt(at) > end) {
      throw corrupt();
    }
    int code = Memory.getByte(at);
    if ((code & RANKED) != 0) {
      return (code & (MAX_RANKED_RUN - 1)) + 1;
    }
    int length = code & (MAX_SHORT_ZERO_RUN - 1);
    return (code < LONG_ZEROS ? length : length << Byte.SIZE | (Memory.getByte(at + 1) & 0xFF)) + 1;
  }

  private static int checkedEnd(int register, int length) {
    if (register + length > Elements.REGISTERS) {
      throw corrupt();
    }
    return register + length;
  }

  private static void checkComplete(int registers) {
    if (registers != Elements.REGISTERS) {
      throw corrupt();
    }
  }

  private static ErrorReply corrupt() {
    return new ErrorReply("INVALIDOBJ Corrupted HLL object detected");
  }
}
