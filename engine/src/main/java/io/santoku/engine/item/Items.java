package io.santoku.engine.item;

import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// The layout of an item, which is the same in every collection, in the log and in snapshots.
///
///     item: | nameLength: u6 | hasValue: u1 | hasNumber: u1 | number: i64, if flagged |
///           | nameLength: i32, if the short one is 62 |
///           | valueLength: u8, if flagged | valueLength: i32, if the short one is 255 |
///           | name | value |
///
///     stub: | 63: u6 | 0 | hasNumber: u1 | number: i64, if flagged | address: u48 | tag: u16 |
///
/// | Type | Name | Value | Number |
/// |---|---|---|---|
/// | List, set | The element | | |
/// | Hash | The field | Its value | Its deadline, if any |
/// | Sorted set | The member | | Its score |
/// | Stream | The rest of the key | The contents | The start of the key |
///
/// A long item has a block of its own, and a page holds a *stub* for it, with enough of it to settle
/// most comparisons. A *slot* is an item or a stub.
public final class Items {
  /// The number of an item that has none. It takes no room.
  public static final long NO_NUMBER = 0;

  static final int MAX_STUB_BYTES = 17;

  private static final int HAS_NUMBER = 1;
  private static final int HAS_VALUE = 2;
  private static final int NAME_SHIFT = 2;
  private static final int LONG_NAME = 62;
  private static final int STUB = 63;
  private static final int LONG_VALUE = 255;
  private static final int MAX_HEADER_BYTES = 18;
  private static final int TAG_SHIFT = 48;
  private static final long ADDRESS_MASK = (1L << TAG_SHIFT) - 1;

  private Items() {}

  /// Encodes an item at the end of a buffer, and returns its address.
  public static long append(GrowableBuffer buffer, long number, Slice name, Slice value) {
    long room = (long) MAX_HEADER_BYTES + name.length() + value.length();
    buffer.reserve(room);
    long item = buffer.extend((int) room);
    int header = Math.min(name.length(), LONG_NAME) << NAME_SHIFT;
    long at = item + 1;
    if (number != NO_NUMBER) {
      header |= HAS_NUMBER;
      Memory.putLong(at, number);
      at += Long.BYTES;
    }
    if (name.length() >= LONG_NAME) {
      Memory.putInt(at, name.length());
      at += Integer.BYTES;
    }
    if (value.length() > 0) {
      header |= HAS_VALUE;
      Memory.putByte(at++, Math.min(value.length(), LONG_VALUE));
      if (value.length() >= LONG_VALUE) {
        Memory.putInt(at, value.length());
        at += Integer.BYTES;
      }
    }
    Memory.putByte(item, header);
    Memory.copy(name.address(), at, name.length());
    Memory.copy(value.address(), at + name.length(), value.length());
    buffer.truncate((int) (at + name.length() + value.length() - buffer.address()));
    return item;
  }

  /// Passes over an item that came from a file, and returns its address.
  public static long read(VarintReader input) {
    long item = input.skip(1);
    int header = header(item);
    if (header >>> NAME_SHIFT == STUB) {
      throw new MalformedDataException("an item has a bad header");
    }
    input.skip(afterNumber(header) - 1);
    int nameLength = header >>> NAME_SHIFT;
    if (nameLength == LONG_NAME) {
      nameLength = Memory.getInt(input.skip(Integer.BYTES));
    }
    int valueLength = (header & HAS_VALUE) == 0 ? 0 : Memory.getByte(input.skip(1)) & 0xFF;
    if (valueLength == LONG_VALUE) {
      valueLength = Memory.getInt(input.skip(Integer.BYTES));
      // Every other method tells the form by the length, and would look for the name elsewhere.
      if (valueLength < LONG_VALUE) {
        throw new MalformedDataException("an item has a bad length");
      }
    }
    if (nameLength < 0) {
      throw new MalformedDataException("an item has a negative length");
    }
    input.skip(nameLength);
    input.skip(valueLength);
    return item;
  }

  public static int size(long slot) {
    int header = header(slot);
    if (header >>> NAME_SHIFT < LONG_NAME) {
      int afterNumber = afterNumber(header);
      if ((header & HAS_VALUE) == 0) {
        return afterNumber + (header >>> NAME_SHIFT);
      }
      int shortLength = Memory.getByte(slot + afterNumber) & 0xFF;
      if (shortLength != LONG_VALUE) {
        return afterNumber + 1 + (header >>> NAME_SHIFT) + shortLength;
      }
    }
    return sizeOfLong(slot, header);
  }

  private static int sizeOfLong(long slot, int header) {
    if (header >>> NAME_SHIFT == STUB) {
      return afterNumber(header) + Long.BYTES;
    }
    int valueLength = valueLength(slot, header);
    return nameOffset(header, valueLength) + nameLength(slot, header) + valueLength;
  }

  public static long number(long slot) {
    return (header(slot) & HAS_NUMBER) == 0 ? NO_NUMBER : Memory.getLong(slot + 1);
  }

  /// The item that a slot is or stands for.
  public static long resolve(long slot) {
    return isStub(slot) ? Memory.getLong(referenceOf(slot)) & ADDRESS_MASK : slot;
  }

  public static long name(long item) {
    int header = header(item);
    return item + nameOffset(header, valueLength(item, header));
  }

  public static int nameLength(long item) {
    return nameLength(item, header(item));
  }

  public static int valueLength(long item) {
    return valueLength(item, header(item));
  }

  public static Slice name(long slot, Slice view) {
    long item = resolve(slot);
    return view.wrap(name(item), nameLength(item));
  }

  public static Slice value(long slot, Slice view) {
    long item = resolve(slot);
    return view.wrap(name(item) + nameLength(item), valueLength(item));
  }

  /// Whether each item of a run has a greater key than the one before it.
  public static boolean areAscending(long start, long end) {
    for (long last = 0, item = start; item < end; last = item, item += size(item)) {
      if (last != 0
          && number(last) >= number(item)
          && compare(last, number(item), name(item), nameLength(item)) >= 0) {
        return false;
      }
    }
    return true;
  }

  /// Orders a slot against a key: by number, and then by name.
  static int compare(long slot, long number, long name, int length) {
    long own = number(slot);
    if (own != number) {
      return own < number ? -1 : 1;
    }
    long item = resolve(slot);
    return Memory.compare(name(item), nameLength(item), name, length);
  }

  /// The slot with this name in a run of slots, or zero. `hash` matters only to stubs.
  static long find(long start, long end, long name, int length, long hash) {
    for (long slot = start; slot < end; slot += size(slot)) {
      if (isStub(slot) ? isStubFor(slot, name, length, hash) : hasName(slot, name, length)) {
        return slot;
      }
    }
    return 0;
  }

  static boolean isStub(long slot) {
    return header(slot) >>> NAME_SHIFT == STUB;
  }

  static void writeStub(long stub, long item, long nameHash) {
    long number = number(item);
    Memory.putByte(stub, STUB << NAME_SHIFT | (number == NO_NUMBER ? 0 : HAS_NUMBER));
    Memory.putLong(stub + 1, number);
    Memory.putLong(referenceOf(stub), item | (nameHash & ~ADDRESS_MASK));
  }

  /// Points a stub at its item's new address.
  static void redirect(long stub, long item) {
    long reference = referenceOf(stub);
    Memory.putLong(reference, item | (Memory.getLong(reference) & ~ADDRESS_MASK));
  }

  private static boolean isStubFor(long stub, long name, int length, long hash) {
    return (Memory.getLong(referenceOf(stub)) ^ hash) >>> TAG_SHIFT == 0
        && hasName(resolve(stub), name, length);
  }

  /// Names in one collection tend to share their start, so the ends are compared first.
  private static boolean hasName(long item, long name, int length) {
    if (nameLength(item) != length) {
      return false;
    }
    long own = name(item);
    int lastWord = length - Long.BYTES;
    return (lastWord < 0 || Memory.getLong(own + lastWord) == Memory.getLong(name + lastWord))
        && Memory.equal(own, name, length);
  }

  private static int header(long slot) {
    return Memory.getByte(slot) & 0xFF;
  }

  private static long referenceOf(long stub) {
    return stub + afterNumber(header(stub));
  }

  private static int afterNumber(int header) {
    return 1 + (header & HAS_NUMBER) * Long.BYTES;
  }

  private static int afterNameLength(int header) {
    return afterNumber(header) + (header >>> NAME_SHIFT == LONG_NAME ? Integer.BYTES : 0);
  }

  private static int nameOffset(int header, int valueLength) {
    return afterNameLength(header)
        + (header & HAS_VALUE) / HAS_VALUE
        + (valueLength >= LONG_VALUE ? Integer.BYTES : 0);
  }

  private static int nameLength(long item, int header) {
    int length = header >>> NAME_SHIFT;
    return length == LONG_NAME ? Memory.getInt(item + afterNumber(header)) : length;
  }

  private static int valueLength(long item, int header) {
    if ((header & HAS_VALUE) == 0) {
      return 0;
    }
    long at = item + afterNameLength(header);
    int length = Memory.getByte(at) & 0xFF;
    return length == LONG_VALUE ? Memory.getInt(at + 1) : length;
  }
}
