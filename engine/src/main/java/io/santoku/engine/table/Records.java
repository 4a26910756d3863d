package io.santoku.engine.table;

import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.PackedItems;
import io.santoku.engine.item.PagedItems;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.BlockCache;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.SizeClasses;

/// The layout of a record: one block that holds a key and, unless it is large, its value.
///
///     compact: | stamp: u15 | wasFetched: u1 | mark: u1 | hasDeadline: u1 | keyLength: u6 |
///              | valueLength: u8 | deadline: u48, if any | key | value |
///
///     general: | stamp: u15 | wasFetched: u1 | mark: u1 | hasDeadline: u1 | all ones: u6 |
///              | isExternal: u1 | isPaged: u1 | hasFlags: u1 | hasVersion: u1 | isStale: u1 | type: u3 |
///              | keyLength: i32 | valueLength: i32 |
///              | deadline: i64, if any | flags: u32, if any | version: i64, if any |
///              | key | value, or its address: i64 |
///
/// The compact form is what the `memory` benchmark measures: 4 bytes a key, and 6 for a deadline.
/// A value over [#MAX_INLINE_VALUE_BYTES] has a block of its own, so that changing the key or the
/// deadline does not copy it. The stamp records use, for eviction, and the mark whether a
/// snapshot has saved the record.
///
/// A collection has the general form. Its value is [PackedItems], or the root of [PagedItems]. So
/// has a string with flags or a version, which only Memcached's clients ask for.
public final class Records {
  /// The deadline of a key that does not expire. Real deadlines are Unix milliseconds, above zero.
  public static final long NO_DEADLINE = 0;

  public static final int MAX_INLINE_VALUE_BYTES = 4096;

  /// Above a client's 32 flags: the value is known to be out of date.
  public static final long STALE_FLAG = 1L << 32;

  private static final int STAMP = (1 << 15) - 1;
  private static final int FETCHED = 1 << 15;
  private static final int MARK = 1 << 16;
  private static final int HAS_DEADLINE = 1 << 17;
  private static final int GENERAL = 63 << 18;
  private static final int EXTERNAL = 1 << 24;

  private static final int PAGED = 1 << 25;
  private static final int HAS_FLAGS = 1 << 26;
  private static final int HAS_VERSION = 1 << 27;
  private static final int STALE = 1 << 28;
  private static final int TYPE_SHIFT = 29;

  /// The bits that say what kind of collection a general record holds.
  private static final int FORM = PAGED | -1 << TYPE_SHIFT;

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

  /// Makes a record whose value the caller is to fill in: a string, or else a packed collection. If
  /// it fails, nothing is allocated.
  public static long create(
      BlockCache blocks,
      long key,
      int keyLength,
      ValueType type,
      long flags,
      int valueLength,
      long deadline) {
    int form = type.code() << TYPE_SHIFT;
    if (valueLength <= MAX_INLINE_VALUE_BYTES) {
      return allocate(blocks, key, keyLength, form, flags, valueLength, deadline);
    }
    long value = blocks.allocate(valueLength);
    try {
      long record = allocate(blocks, key, keyLength, form, flags, valueLength, deadline);
      setExternalValue(record, value);
      return record;
    } catch (RuntimeException failure) {
      blocks.free(value, valueLength);
      throw failure;
    }
  }

  public static long createPaged(
      BlockCache blocks, long key, int keyLength, ValueType type, long root, long deadline) {
    long record =
        allocate(blocks, key, keyLength, type.code() << TYPE_SHIFT | PAGED, 0, 0, deadline);
    setExternalValue(record, root);
    return record;
  }

  /// Makes a record with the use, flags and value of `source`. An external value is shared, not
  /// copied, so one of the two records must later be freed with [#freeWithoutValue].
  public static long createSharingValue(
      BlockCache blocks, long key, int keyLength, long source, long deadline, long version) {
    int valueLength = valueLength(source);
    int form = form(source) | (version == 0 ? 0 : HAS_VERSION);
    long record = allocate(blocks, key, keyLength, form, flags(source), valueLength, deadline);
    trySetVersion(record, version);
    if (hasExternalValue(source)) {
      setExternalValue(record, value(source));
    } else {
      Memory.copy(value(source), value(record), valueLength);
    }
    Memory.putShort(record, Memory.getUnsignedShort(source));
    return record;
  }

  /// Of a paged collection it frees only the record.
  static void free(BlockCache blocks, long record) {
    if (hasExternalValue(record) && !isPaged(record)) {
      blocks.free(value(record), valueLength(record));
    }
    freeWithoutValue(blocks, record);
  }

  public static void freeWithoutValue(BlockCache blocks, long record) {
    blocks.free(record, size(record));
  }

  public static int stamp(long record) {
    return Memory.getInt(record) & STAMP;
  }

  public static void setStamp(long record, int stamp) {
    Memory.putInt(record, (Memory.getInt(record) & ~STAMP) | stamp);
  }

  public static boolean wasFetched(long record) {
    return (Memory.getInt(record) & FETCHED) != 0;
  }

  public static void markFetched(long record) {
    int header = Memory.getInt(record);
    if ((header & FETCHED) == 0) {
      Memory.putInt(record, header | FETCHED);
    }
  }

  /// For a value that has changed in place: nobody has fetched it, and it has no version.
  public static void forgetReaders(long record) {
    int header = Memory.getInt(record);
    Memory.putInt(record, header & ~FETCHED);
    if (has(header, HAS_VERSION)) {
      Memory.putLong(record + keyOffset(header) - Long.BYTES, 0);
    }
  }

  /// A client's 32 flags, and [#STALE_FLAG].
  public static long flags(long record) {
    int header = Memory.getInt(record);
    return (has(header, HAS_FLAGS) ? Memory.getUnsignedInt(record + flagsOffset(header)) : 0)
        | (has(header, STALE) ? STALE_FLAG : 0);
  }

  /// Zero for none.
  public static long version(long record) {
    int header = Memory.getInt(record);
    return has(header, HAS_VERSION) ? Memory.getLong(record + keyOffset(header) - Long.BYTES) : 0;
  }

  /// Returns whether the record has room for one.
  public static boolean trySetVersion(long record, long version) {
    int header = Memory.getInt(record);
    if (has(header, HAS_VERSION)) {
      Memory.putLong(record + keyOffset(header) - Long.BYTES, version);
    }
    return has(header, HAS_VERSION);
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

  public static ValueType type(long record) {
    return ValueType.of(form(record) >>> TYPE_SHIFT);
  }

  public static boolean holds(long record, ValueType type) {
    return form(record) >>> TYPE_SHIFT == type.code();
  }

  public static boolean isPaged(long record) {
    return (form(record) & PAGED) != 0;
  }

  /// A guess at a paged collection's root, or zero, from what may no longer be a record.
  static long peekRoot(Allocator allocator, long record) {
    long start = allocator.peekLong(record);
    int header = (int) start;
    int keyLength = (int) (start >>> Integer.SIZE);
    return isGeneral(header) && (header & PAGED) != 0
        ? allocator.peekLong(record + keyOffset(header) + keyLength)
        : 0;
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
    int header = Memory.getInt(record);
    int before = isExternal(header) ? 0 : keyOffset(header) + keyLength(record, header);
    if (!isGeneral(header)
        || isExternal(header) != (newLength > MAX_INLINE_VALUE_BYTES)
        || SizeClasses.capacityFor(before + newLength)
            != SizeClasses.capacityFor(before + length)) {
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

  /// The earliest deadline among a hash's fields.
  public static long fieldDeadline(long record) {
    if (!holds(record, ValueType.HASH)) {
      return NO_DEADLINE;
    }
    return isPaged(record)
        ? PagedItems.earliestDeadline(value(record))
        : PackedItems.earliestDeadline(value(record));
  }

  /// When the key or a part of its value next expires.
  static long nextDeadline(long record) {
    long own = deadline(record);
    long field = fieldDeadline(record);
    return own == NO_DEADLINE || (field != NO_DEADLINE && field < own) ? field : own;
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
    if (!isExternal(header)) {
      return bytes;
    }
    return bytes
        + ((header & PAGED) != 0
            ? PagedItems.bytes(value(record))
            : SizeClasses.capacityFor(valueLength));
  }

  /// Offers the record and its value to compaction, and returns where the record now is.
  static long relocate(BlockCache blocks, long record) {
    if (hasExternalValue(record) && !isPaged(record)) {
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
      BlockCache blocks,
      long key,
      int keyLength,
      int form,
      long flags,
      int valueLength,
      long deadline) {
    int header = deadline == NO_DEADLINE ? 0 : HAS_DEADLINE;
    if (form == 0
        && flags == 0
        && keyLength <= MAX_COMPACT_KEY_BYTES
        && valueLength <= MAX_COMPACT_VALUE_BYTES
        && deadline <= MAX_COMPACT_DEADLINE) {
      header |= keyLength << COMPACT_KEY_SHIFT | valueLength << COMPACT_VALUE_SHIFT;
    } else {
      boolean isExternal = valueLength > MAX_INLINE_VALUE_BYTES || (form & PAGED) != 0;
      header |= GENERAL | form | (isExternal ? EXTERNAL : 0);
      header |= ((int) flags == 0 ? 0 : HAS_FLAGS) | ((flags & STALE_FLAG) == 0 ? 0 : STALE);
    }
    long record = blocks.allocate(size(header, keyLength, valueLength));
    Memory.putInt(record, header);
    if (isGeneral(header)) {
      Memory.putInt(record + KEY_LENGTH_OFFSET, keyLength);
      Memory.putInt(record + VALUE_LENGTH_OFFSET, valueLength);
      if ((int) flags != 0) {
        Memory.putInt(record + flagsOffset(header), (int) flags);
      }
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
    if (!isGeneral(header)) {
      return COMPACT_HEADER_BYTES + ((header & HAS_DEADLINE) == 0 ? 0 : COMPACT_DEADLINE_BYTES);
    }
    return flagsOffset(header)
        + ((header & HAS_FLAGS) == 0 ? 0 : Integer.BYTES)
        + ((header & HAS_VERSION) == 0 ? 0 : Long.BYTES);
  }

  private static int flagsOffset(int header) {
    return GENERAL_HEADER_BYTES + ((header & HAS_DEADLINE) == 0 ? 0 : Long.BYTES);
  }

  private static int keyLength(long record, int header) {
    return isGeneral(header)
        ? Memory.getInt(record + KEY_LENGTH_OFFSET)
        : (header & GENERAL) >>> COMPACT_KEY_SHIFT;
  }

  private static boolean hasExternalValue(long record) {
    return isExternal(Memory.getInt(record));
  }

  private static int form(long record) {
    int header = Memory.getInt(record);
    return isGeneral(header) ? header & FORM : 0;
  }

  /// For a value, or a root, that has moved.
  public static void setExternalValue(long record, long value) {
    Memory.putLong(key(record) + keyLength(record), value);
  }

  private static boolean isGeneral(int header) {
    return (header & GENERAL) == GENERAL;
  }

  private static boolean isExternal(int header) {
    return has(header, EXTERNAL);
  }

  /// Whether a header has the general form, and one of that form's bits.
  private static boolean has(int header, int bit) {
    return (header & (GENERAL | bit)) == (GENERAL | bit);
  }
}
