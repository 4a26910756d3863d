package io.santoku.redis.hyperloglog;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.protocol.ErrorReply;

/// The 16 bytes that start a HyperLogLog. Its [DenseRegisters] or [SparseRegisters] follow.
///
///     | "HYLL" | form: u8 | 3 unused | last estimate: u63 | stale: 1 bit |
final class Header {
  static final int BYTES = 16;
  static final int ESTIMATE_OFFSET = 8;
  static final long STALE = Long.MIN_VALUE;

  private static final int MAGIC = 'H' | 'Y' << 8 | 'L' << 16 | 'L' << 24;
  private static final int FORM_OFFSET = 4;
  private static final int DENSE = 0;
  private static final int SPARSE = 1;

  private Header() {}

  /// Throws unless the key is missing, or a string with this header and a length to suit it.
  static Entry check(Entry entry) {
    if (entry.expecting(ValueType.STRING).exists() && !isValid(entry.value())) {
      throw new ErrorReply("WRONGTYPE Key is not a valid HyperLogLog string value.");
    }
    return entry;
  }

  static void writeSparse(long header) {
    Memory.zero(header, BYTES);
    Memory.putInt(header, MAGIC);
    Memory.putByte(header + FORM_OFFSET, SPARSE);
  }

  static boolean isDense(long header) {
    return Memory.getByte(header + FORM_OFFSET) == DENSE;
  }

  static void markDense(long header) {
    Memory.putByte(header + FORM_OFFSET, DENSE);
  }

  /// Negative if it is stale.
  static long estimate(long header) {
    return Memory.getLong(header + ESTIMATE_OFFSET);
  }

  static void markStale(long header) {
    Memory.putLong(header + ESTIMATE_OFFSET, estimate(header) | STALE);
  }

  private static boolean isValid(Slice value) {
    if (value.length() < BYTES || Memory.getInt(value.address()) != MAGIC) {
      return false;
    }
    int form = value.byteAt(FORM_OFFSET);
    return form == SPARSE || (form == DENSE && value.length() == BYTES + DenseRegisters.BYTES);
  }
}
