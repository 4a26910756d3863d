package io.santoku.engine.table;

import io.santoku.engine.memory.BlockCache;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.SizeClasses;

/// The layout of a record: one block that holds a key and, unless it is large, its value.
///
///     compact: | stamp: u16 | mark: u1 | hasDeadline: u1 | keyLength: u6 | valueLength: u8 |
///              | deadline: u48, if flagged | key | value |
///
///     general: | stamp: u16 | mark: u1 | hasDeadline: u1 | all ones: u6 | flags: u8 |
///              | keyLength: i32 | valueLength: i32 |
///              | deadline: i64, if flagged | key | value, or its address: i64 |
///
/// The compact form is what the `memory` benchmark measures: 4 bytes a key, and 6 for a deadline.
/// A value over [#MAX_INLINE_VALUE_BYTES] has a block of its own, so that changing the key or the
/// deadline does not copy it. The stamp records use, for eviction, and the mark whether a
/// snapshot has saved the record.
public final class Records {
  /// The deadline of a key that does not expire. Real deadlines are Unix milliseconds, above zero.
  public static final long NO_DEADLINE = 0;

  public static final int MAX_INLINE_VALUE_BYTES = 4096;

  private static final int MARK = 1 << 16;
  private static final int HAS_DEADLINE = 1 << 17;
  private static final int GENERAL = 63 << 18;
  private static final int EXTERNAL = 1 << 24;

  private static final int TYPE_SHIFT = 29;

  private static final int COMPACT_HEADER_BYTES = 4;
  private static final int COMPACT_DEADLINE_BYTES = 6;
  private static final int COMPACT_KEY_SHIFT = 18;
  private static final int COMPACT_VALUE_SHIFT = 24;
  private static final int MAX_COMPACT_KEY_BYTES = 62;
  private static final int MAX_COMPACT_VALUE_BYTES = 255;
  private static final long MAX_COMPACT_DEADLINE = (1L << 48) - 1;

  private static final int GENERAL_HEADER_BYTES = 12;
  private static final int KEY_LENGTH_OFFSET = 4;
  private static final int VALUE_LENGTH_OFFSET = 8;

  private Records() {}

  /// Makes a record whose value the caller is to fill in. If it fails, nothing is allocated.
  public static long create(
      BlockCache blocks, long key, int keyLength, int valueLength, long deadline) {
    if (valueLength <= MAX_INLINE_VALUE_BYTES) {
      return allocate(blocks, key, keyLength, valueLength, deadline);
    }
    long value = blocks.allocate(valueLength);
    try {
      long record = allocate(blocks, key, keyLength, valueLength, deadline);
      setExternalValue(record, value);
      return record;
    } catch (RuntimeException failure) {
      blocks.free(value, valueLength);
      throw failure;
    }
  }

  /// Makes a record with the stamp and value of `source`. An external value is shared, not copied,
  /// so one of the two records must later be freed with [#freeWithoutValue].
  public static long createSharingValue(
      BlockCache blocks, long key, int keyLength, long source, long deadline) {
    int valueLength = valueLength(source);
    long record = allocate(blocks, key, keyLength, valueLength, deadline);
    if (hasExternalValue(source)) {
      setExternalValue(record, value(source));
    } else {
      Memory.copy(value(source), value(record), valueLength);
    }
    setStamp(record, stamp(source));
    return record;
  }

  public static void free(BlockCache blocks, long record) {
    if (hasExternalValue(record)) {
      blocks.free(value(record), valueLength(record));
    }
    freeWithoutValue(blocks, record);
  }

  public static void freeWithoutValue(BlockCache blocks, long record) {
    blocks.free(record, size(record));
  }

  public static int stamp(long record) {
    return Memory.getUnsignedShort(record);
  }

  public static void setStamp(long record, int stamp) {
    Memory.putShort(record, stamp);
  }

  public static boolean mark(long record) {
    return (Memory.getInt(record) & MARK) != 0;
  }

  public static void setMark(long record, boolean mark) {
    int header = Memory.getInt(record);
    Memory.putInt(record, mark ? header | MARK : header & ~MARK);
  }

  /// For a record that has just been created.
  public static void setStampAndMark(long record, int stamp, boolean mark) {
    Memory.putInt(record, Memory.getInt(record) | stamp | (mark ? MARK : 0));
  }

  /// Zero for a string.
  public static int typeCode(long record) {
    int header = Memory.getInt(record);
    return isGeneral(header) ? header >>> TYPE_SHIFT : 0;
  }

  public static long key(long record) {
    return record + keyOffset(Memory.getInt(record));
  }

  public static int keyLength(long record) {
    return keyLength(record, Memory.getInt(record));
  }

  public static boolean hasKey(long record, long key, int keyLength) {
    int header = Memory.getInt(record);
    return keyLength(record, header) == keyLength
        && Memory.equal(record + keyOffset(header), key, keyLength);
  }

  public static long value(long record) {
    int header = Memory.getInt(record);
    long afterKey = record + keyOffset(header) + keyLength(record, header);
    return isExternal(header) ? Memory.getLong(afterKey) : afterKey;
  }

  public static int valueLength(long record) {
    return valueLength(record, Memory.getInt(record));
  }

  private static int valueLength(long record, int header) {
    return isGeneral(header)
        ? Memory.getInt(record + VALUE_LENGTH_OFFSET)
        : header >>> COMPACT_VALUE_SHIFT;
  }

  /// Changes the length of the value if its block allows, and returns whether it did.
  public static boolean tryResizeValue(long record, int newLength) {
    int length = valueLength(record);
    if (newLength == length) {
      return true;
    }
    if (!hasExternalValue(record)
        || newLength <= MAX_INLINE_VALUE_BYTES
        || SizeClasses.capacityFor(newLength) != SizeClasses.capacityFor(length)) {
      return false;
    }
    Memory.putInt(record + VALUE_LENGTH_OFFSET, newLength);
    return true;
  }

  public static long deadline(long record) {
    int header = Memory.getInt(record);
    if ((header & HAS_DEADLINE) == 0) {
      return NO_DEADLINE;
    }
    // The compact deadline ends where a word that starts inside the header ends.
    return isGeneral(header)
        ? Memory.getLong(record + GENERAL_HEADER_BYTES)
        : Memory.getLong(record + 2) >>> 16;
  }

  /// Whether the record has the right room for this deadline, or the lack of one.
  public static boolean fitsDeadline(long record, long deadline) {
    int header = Memory.getInt(record);
    if ((header & HAS_DEADLINE) == 0) {
      return deadline == NO_DEADLINE;
    }
    return deadline != NO_DEADLINE && (deadline <= MAX_COMPACT_DEADLINE || isGeneral(header));
  }

  /// The memory that the record and its value take.
  public static long footprint(long record) {
    int header = Memory.getInt(record);
    int valueLength = valueLength(record, header);
    long bytes = SizeClasses.capacityFor(size(header, keyLength(record, header), valueLength));
    return isExternal(header) ? bytes + SizeClasses.capacityFor(valueLength) : bytes;
  }

  /// Offers the record and its value to compaction, and returns where the record now is.
  static long relocate(BlockCache blocks, long record) {
    if (hasExternalValue(record)) {
      setExternalValue(record, blocks.allocator().relocate(value(record), valueLength(record)));
    }
    return blocks.allocator().relocate(record, size(record));
  }

  /// Overwrites one real deadline with another that fits.
  static void setDeadline(long record, long deadline) {
    if (isGeneral(Memory.getInt(record))) {
      Memory.putLong(record + GENERAL_HEADER_BYTES, deadline);
    } else {
      Memory.putInt(record + COMPACT_HEADER_BYTES, (int) deadline);
      Memory.putShort(record + COMPACT_HEADER_BYTES + Integer.BYTES, (int) (deadline >>> 32));
    }
  }

  private static long allocate(
      BlockCache blocks, long key, int keyLength, int valueLength, long deadline) {
    int header = deadline == NO_DEADLINE ? 0 : HAS_DEADLINE;
    if (keyLength <= MAX_COMPACT_KEY_BYTES
        && valueLength <= MAX_COMPACT_VALUE_BYTES
        && deadline <= MAX_COMPACT_DEADLINE) {
      header |= keyLength << COMPACT_KEY_SHIFT | valueLength << COMPACT_VALUE_SHIFT;
    } else {
      header |= valueLength > MAX_INLINE_VALUE_BYTES ? GENERAL | EXTERNAL : GENERAL;
    }
    long record = blocks.allocate(size(header, keyLength, valueLength));
    Memory.putInt(record, header);
    if (isGeneral(header)) {
      Memory.putInt(record + KEY_LENGTH_OFFSET, keyLength);
      Memory.putInt(record + VALUE_LENGTH_OFFSET, valueLength);
    }
    if (deadline != NO_DEADLINE) {
      setDeadline(record, deadline);
    }
    Memory.copy(key, record + keyOffset(header), keyLength);
    return record;
  }

  static int size(long record) {
    int header = Memory.getInt(record);
    return size(header, keyLength(record, header), valueLength(record, header));
  }

  private static int size(int header, int keyLength, int valueLength) {
    return keyOffset(header) + keyLength + (isExternal(header) ? Long.BYTES : valueLength);
  }

  private static int keyOffset(int header) {
    boolean hasDeadline = (header & HAS_DEADLINE) != 0;
    return isGeneral(header)
        ? GENERAL_HEADER_BYTES + (hasDeadline ? Long.BYTES : 0)
        : COMPACT_HEADER_BYTES + (hasDeadline ? COMPACT_DEADLINE_BYTES : 0);
  }

  private static int keyLength(long record, int header) {
    return isGeneral(header)
        ? Memory.getInt(record + KEY_LENGTH_OFFSET)
        : (header & GENERAL) >>> COMPACT_KEY_SHIFT;
  }

  private static boolean hasExternalValue(long record) {
    return isExternal(Memory.getInt(record));
  }

  private static void setExternalValue(long record, long value) {
    Memory.putLong(key(record) + keyLength(record), value);
  }

  private static boolean isGeneral(int header) {
    return (header & GENERAL) == GENERAL;
  }

  private static boolean isExternal(int header) {
    return (header & (GENERAL | EXTERNAL)) == (GENERAL | EXTERNAL);
  }
}
