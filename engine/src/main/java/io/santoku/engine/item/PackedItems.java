package io.santoku.engine.item;

import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Memory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;

/// A small collection, as one run of items inside its key's record.
///
///     | count: u14 | hasHadText: u1 | hasHadNumbers: u1 | item | item | ...
///
/// **Why no index.** It spans a few adjacent cache lines, so reading straight through costs little.
/// Every operation is linear in its length, which [#accepts] bounds.
///
/// **Order** is as clients know it from Redis: a sorted set's by score, a set's numeric until it
/// meets a member that is no integer, and otherwise that of insertion.
public final class PackedItems implements ItemForm {
  public static final int HEADER_BYTES = 2;

  /// Room for the largest hash that the default settings keep packed, which takes 71 KiB.
  private static final int MAX_BYTES = 128 << 10;

  private static final int MAX_COUNT = (1 << 14) - 1;
  private static final int HAS_HAD_TEXT = 1 << 14;
  private static final int HAS_HAD_NUMBERS = 1 << 15;

  /// Owns the bytes.
  public interface Home {
    long address();

    /// Zero while there is no collection.
    int length();

    /// Replaces some bytes with undefined ones, perhaps moving all, and sets the header. It may
    /// throw [MemoryExhaustedException], and has then changed nothing.
    void splice(int offset, int removedBytes, int addedBytes, int header);
  }

  private final Run run = new Run();
  private final ValueType type;
  private Home home;
  private long found;

  public PackedItems(ValueType type, Home home) {
    this.type = type;
    this.home = home;
  }

  public void wrap(Home home) {
    this.home = home;
  }

  /// The earliest deadline in a packed hash, or [Items#NO_NUMBER].
  public static long earliestDeadline(long packed) {
    long slot = firstDue(packed);
    return slot == 0 ? Items.NO_NUMBER : Items.number(slot);
  }

  /// What the header becomes as an item is added.
  public static int headerWith(int header, long item, ValueType type) {
    boolean isText = type == ValueType.SET && !IntegerNames.isInteger(item);
    return (header + 1)
        | (isText ? HAS_HAD_TEXT : 0)
        | (Items.number(item) == Items.NO_NUMBER ? 0 : HAS_HAD_NUMBERS);
  }

  /// Whether a collection with this header and length can take one more item and stay packed.
  public static boolean accepts(
      int header, long length, long item, ValueType type, Encodings encodings) {
    int count = header & MAX_COUNT;
    if (count == MAX_COUNT || length + Items.size(item) > MAX_BYTES) {
      return false;
    }
    if (type == ValueType.SET && (headerWith(header, item, type) & HAS_HAD_TEXT) == 0) {
      return count < encodings.integerSetItems();
    }
    Encodings.Packing packing = encodings.packingOf(type);
    return count < packing.items()
        && Math.max(Items.nameLength(item), Items.valueLength(item)) <= packing.partBytes();
  }

  /// Whether it stays packed with this item, in the place of another or not.
  public boolean accepts(long item, boolean replaces, Encodings encodings) {
    return accepts(header() - (replaces ? 1 : 0), home.length(), item, type, encodings);
  }

  @Override
  public long size() {
    return header() & MAX_COUNT;
  }

  @Override
  public long find(long number, long name, int length) {
    found = Items.find(start(), home.address() + home.length(), name, length, 0);
    return found;
  }

  @Override
  public void put(long item) {
    int place = placeFor(item);
    int header = headerWith(header(), item, type);
    if (found == 0) {
      store(place, 0, item, header);
    } else if (place == offsetOf(found)) {
      store(place, Items.size(found), item, header - 1);
    } else {
      moveFound(place, item, header - 1);
    }
  }

  @Override
  public void removeFound() {
    home.splice(offsetOf(found), Items.size(found), 0, header() - 1);
  }

  @Override
  public long scan(long cursor, LongConsumer visitor) {
    for (long slot = first(); slot != 0; slot = next()) {
      visitor.accept(slot);
    }
    return 0;
  }

  @Override
  public long random() {
    return seek(ThreadLocalRandom.current().nextLong(size()));
  }

  @Override
  public long first() {
    return seek(0);
  }

  @Override
  public long next() {
    return run.moveTo(Math.min(run.index() + 1, run.count()));
  }

  @Override
  public long seek(long rank) {
    run.wrap(start(), (int) size());
    return run.moveTo((int) rank);
  }

  @Override
  public long seek(long number, long name, int length) {
    first();
    return run.skipBefore(number, name, length);
  }

  @Override
  public long previous() {
    return run.index() == 0 ? 0 : run.moveTo(run.index() - 1);
  }

  @Override
  public long rank() {
    return run.index();
  }

  @Override
  public void insert(long rank, long item) {
    store(offsetAt(rank), 0, item, headerWith(header(), item, type));
  }

  @Override
  public void remove(long rank, long count) {
    int offset = offsetAt(rank);
    run.moveTo((int) (rank + count));
    home.splice(offset, offsetOf(run.address()) - offset, 0, header() - (int) count);
  }

  @Override
  public long countDue(long nowMillis) {
    int due = 0;
    for (long slot = first(); slot != 0; slot = next()) {
      long deadline = Items.number(slot);
      due += deadline != Items.NO_NUMBER && deadline < nowMillis ? 1 : 0;
    }
    return due;
  }

  @Override
  public long firstDue() {
    return home.length() == 0 ? 0 : firstDue(home.address());
  }

  private static long firstDue(long packed) {
    int header = Memory.getUnsignedShort(packed);
    long earliest = 0;
    long slot = packed + HEADER_BYTES;
    for (int left = (header & HAS_HAD_NUMBERS) == 0 ? 0 : header & MAX_COUNT; left > 0; left--) {
      long deadline = Items.number(slot);
      if (deadline != Items.NO_NUMBER && (earliest == 0 || deadline < Items.number(earliest))) {
        earliest = slot;
      }
      slot += Items.size(slot);
    }
    return earliest;
  }

  private int placeFor(long item) {
    if (type == ValueType.SORTED_SET) {
      seek(Items.number(item), Items.name(item), Items.nameLength(item));
      return offsetOf(run.address());
    }
    if (found != 0) {
      return offsetOf(found);
    }
    if (type == ValueType.SET && (headerWith(header(), item, type) & HAS_HAD_TEXT) == 0) {
      for (long slot = first(); slot != 0 && IntegerNames.compare(slot, item) < 0; slot = next()) {}
      return offsetOf(run.address());
    }
    return end();
  }

  /// In one splice, as the second of two could fail.
  private void moveFound(int place, long item, int header) {
    int old = offsetOf(found);
    int oldSize = Items.size(found);
    int size = Items.size(item);
    home.splice(old, oldSize, size, header);
    long base = home.address();
    if (place < old) {
      Memory.move(base + place, base + place + size, old - place);
      Memory.copy(item, base + place, size);
    } else {
      Memory.move(base + old + size, base + old, place - old - oldSize);
      Memory.copy(item, base + place - oldSize, size);
    }
  }

  private void store(int offset, int removedBytes, long item, int header) {
    int size = Items.size(item);
    home.splice(offset, removedBytes, size, header);
    Memory.copy(item, home.address() + offset, size);
  }

  private int header() {
    return home.length() == 0 ? 0 : Memory.getUnsignedShort(home.address());
  }

  private long start() {
    return home.address() + HEADER_BYTES;
  }

  private int end() {
    return Math.max(home.length(), HEADER_BYTES);
  }

  private int offsetOf(long address) {
    return (int) (address - home.address());
  }

  private int offsetAt(long rank) {
    if (rank == size()) {
      return end();
    }
    return offsetOf(seek(rank));
  }
}
