package io.santoku.engine.table;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.BlockCache;
import io.santoku.engine.memory.Memory;

/// The layout of a bucket, which is one cache line, and the chains that full buckets grow.
///
///     | tags: 8 x u8 | records: 8 x u40 | next: u40 | ghosts: 5 x u8 | earliestDeadline: u48 |
///
/// A tag is 8 bits of the key's hash, or zero for an empty slot; all eight are compared at once.
/// A reference counts 8-byte units from just below the allocator's base, so zero means none. A set
/// of slots is a `long` with the top bit of each member's byte set.
///
/// Every bucket of a chain but the last is full, and only a head may be empty. The head's
/// `earliestDeadline` is never later than any deadline in the chain; it may be earlier. It is stored
/// so that zero means never, which makes a bucket of all zeros an empty one.
///
/// A head's ghosts are the tags of the last keys that were evicted from its chain, if the policy wants
/// to know them when they come back.
final class Buckets {
  static final int BYTES = 64;
  static final long NEVER = Long.MAX_VALUE;

  private static final int RECORDS_OFFSET = 8;
  private static final int NEXT_OFFSET = 48;

  /// Of the words that end with the ghosts and with the deadline.
  private static final int GHOSTS_WORD = 50;

  private static final int DEADLINE_WORD = 56;
  private static final int GHOSTS_SHIFT = 24;
  private static final long STORED_NEVER = (1L << 48) - 1;
  private static final int REFERENCE_BYTES = 5;
  private static final long REFERENCE_MASK = (1L << 40) - 1;
  private static final long LOW_BITS = 0x0101_0101_0101_0101L;
  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  private final long origin;

  Buckets(Allocator allocator) {
    this.origin = allocator.base() - 8;
  }

  static int tagOf(long hash) {
    return Math.max((int) (hash >>> 56), 1);
  }

  static long slotsTagged(long tags, int tag) {
    long difference = tags ^ (tag * LOW_BITS);
    return ~(((difference & ~HIGH_BITS) + ~HIGH_BITS) | difference) & HIGH_BITS;
  }

  static long occupiedSlots(long bucket) {
    return slotsTagged(Memory.getLong(bucket), 0) ^ HIGH_BITS;
  }

  static int firstOf(long slots) {
    return Long.numberOfTrailingZeros(slots) >>> 3;
  }

  static void initialize(long bucket) {
    Memory.putLong(bucket, 0);
    Memory.putLong(bucket + NEXT_OFFSET, 0);
    Memory.putLong(bucket + DEADLINE_WORD, 0);
  }

  static long earliestDeadline(long head) {
    long stored = Memory.getLong(head + DEADLINE_WORD) >>> Short.SIZE;
    return stored == 0 ? NEVER : stored ^ STORED_NEVER;
  }

  static void setEarliestDeadline(long head, long deadline) {
    long stored = deadline == NEVER ? 0 : Math.clamp(deadline, 0, STORED_NEVER - 1) ^ STORED_NEVER;
    Memory.putLong(
        head + DEADLINE_WORD, stored << Short.SIZE | Memory.getUnsignedShort(head + DEADLINE_WORD));
  }

  static void addGhost(long head, int tag) {
    long word = Memory.getLong(head + GHOSTS_WORD);
    long ghosts = (word >>> GHOSTS_SHIFT) << Byte.SIZE | tag;
    Memory.putLong(
        head + GHOSTS_WORD, ghosts << GHOSTS_SHIFT | (word & ((1L << GHOSTS_SHIFT) - 1)));
  }

  static boolean hasGhost(long head, int tag) {
    return slotsTagged(Memory.getLong(head + GHOSTS_WORD) >>> GHOSTS_SHIFT, tag) != 0;
  }

  long record(long bucket, int slot) {
    return decode(Memory.getLong(slotAddress(bucket, slot)));
  }

  void setRecord(long bucket, int slot, long record) {
    putReference(slotAddress(bucket, slot), record);
  }

  /// The next bucket of the chain, or zero.
  long next(long bucket) {
    long reference = Memory.getLong(bucket + NEXT_OFFSET);
    return (reference & REFERENCE_MASK) == 0 ? 0 : decode(reference);
  }

  void setNext(long bucket, long next) {
    putReference(bucket + NEXT_OFFSET, next == 0 ? origin : next);
  }

  /// For prefetching without the lock: the result may be any address at all.
  long peekRecord(long bucket, int slot) {
    return decode(Memory.peekLong(slotAddress(bucket, slot)));
  }

  /// For prefetching without the lock: the result may be any address at all.
  long peekNext(long bucket) {
    return decode(Memory.peekLong(bucket + NEXT_OFFSET));
  }

  /// The record with this key, or zero.
  long find(long head, int tag, long key, int keyLength) {
    for (long bucket = head; bucket != 0; bucket = next(bucket)) {
      for (long slots = slotsTagged(Memory.getLong(bucket), tag); slots != 0; slots &= slots - 1) {
        long record = record(bucket, firstOf(slots));
        if (Records.hasKey(record, key, keyLength)) {
          return record;
        }
      }
    }
    return 0;
  }

  /// Adds a record to a chain, and returns by how many bytes the chain grew.
  int append(long head, int tag, long record, BlockCache blocks) {
    long last = head;
    for (long next = next(last); next != 0; next = next(last)) {
      last = next;
    }
    long free = slotsTagged(Memory.getLong(last), 0);
    if (free != 0) {
      fill(last, firstOf(free), tag, record);
      return 0;
    }
    long overflow = blocks.allocate(BYTES);
    initialize(overflow);
    fill(overflow, 0, tag, record);
    setNext(last, overflow);
    return BYTES;
  }

  /// Whether the chain holds this record, which is not read and may have been freed.
  boolean contains(long head, int tag, long record) {
    for (long bucket = head; bucket != 0; bucket = next(bucket)) {
      if (slotOf(bucket, tag, record) >= 0) {
        return true;
      }
    }
    return false;
  }

  void replace(long head, int tag, long record, long replacement) {
    long bucket = head;
    int slot;
    while ((slot = slotOf(bucket, tag, record)) < 0) {
      bucket = nextHolding(bucket, record);
    }
    setRecord(bucket, slot, replacement);
  }

  /// Takes a record out of a chain, and returns by how many bytes the chain shrank.
  int remove(long head, int tag, long record, BlockCache blocks) {
    long beforeLast = 0;
    long last = head;
    int slot;
    while ((slot = slotOf(last, tag, record)) < 0) {
      beforeLast = last;
      last = nextHolding(last, record);
    }
    long holder = last;
    for (long next = next(last); next != 0; next = next(last)) {
      beforeLast = last;
      last = next;
    }
    if (holder != last) {
      int donor = firstOf(occupiedSlots(last));
      fill(holder, slot, Memory.getByte(last + donor), record(last, donor));
      slot = donor;
    }
    Memory.putByte(last + slot, 0);
    if (last == head || Memory.getLong(last) != 0) {
      return 0;
    }
    setNext(beforeLast, 0);
    blocks.free(last, BYTES);
    return BYTES;
  }

  void collect(long head, RecordList records) {
    for (long bucket = head; bucket != 0; bucket = next(bucket)) {
      for (long slots = occupiedSlots(bucket); slots != 0; slots &= slots - 1) {
        records.add(record(bucket, firstOf(slots)));
      }
    }
  }

  /// The number of buckets in a chain.
  int length(long head) {
    int length = 0;
    for (long bucket = head; bucket != 0; bucket = next(bucket)) {
      length++;
    }
    return length;
  }

  /// Empties a chain without freeing its records, and returns by how many bytes it shrank.
  int clear(long head, BlockCache blocks) {
    int freed = 0;
    for (long overflow = next(head); overflow != 0; freed += BYTES) {
      long following = next(overflow);
      blocks.free(overflow, BYTES);
      overflow = following;
    }
    initialize(head);
    return freed;
  }

  /// Offers a chain's overflow buckets and records to compaction.
  void relocate(long head, BlockCache blocks) {
    for (long bucket = head; bucket != 0; bucket = next(bucket)) {
      for (long slots = occupiedSlots(bucket); slots != 0; slots &= slots - 1) {
        int slot = firstOf(slots);
        setRecord(bucket, slot, Records.relocate(blocks, record(bucket, slot)));
      }
      if (next(bucket) != 0) {
        setNext(bucket, blocks.allocator().relocate(next(bucket), BYTES));
      }
    }
  }

  private int slotOf(long bucket, int tag, long record) {
    for (long slots = slotsTagged(Memory.getLong(bucket), tag); slots != 0; slots &= slots - 1) {
      if (record(bucket, firstOf(slots)) == record) {
        return firstOf(slots);
      }
    }
    return -1;
  }

  private long nextHolding(long bucket, long record) {
    long next = next(bucket);
    if (next == 0) {
      throw new IllegalStateException("record " + record + " is not in its chain");
    }
    return next;
  }

  private void fill(long bucket, int slot, int tag, long record) {
    Memory.putByte(bucket + slot, tag);
    setRecord(bucket, slot, record);
  }

  private static long slotAddress(long bucket, int slot) {
    return bucket + RECORDS_OFFSET + (long) slot * REFERENCE_BYTES;
  }

  private long decode(long reference) {
    return origin + ((reference & REFERENCE_MASK) << 3);
  }

  private void putReference(long at, long address) {
    long reference = (address - origin) >>> 3;
    Memory.putInt(at, (int) reference);
    Memory.putByte(at + Integer.BYTES, (int) (reference >>> 32));
  }
}
