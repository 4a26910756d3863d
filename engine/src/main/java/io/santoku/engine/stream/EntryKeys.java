package io.santoku.engine.stream;

import io.santoku.engine.StreamItems;
import io.santoku.engine.memory.Slice;

/// The key of an entry's item. This is a stored format.
///
///     number: | 0 | millis: u47 | sequence: u16 |      name: empty
///
/// That is all for an ID from a clock, so searches compare numbers alone. A sequence too large for
/// its bits has them all set; such milliseconds have those of both parts set. The name is then the
/// whole ID, which orders the entries whose numbers tie.
final class EntryKeys {
  private static final int SEQUENCE_BITS = 16;
  private static final long FULL_SEQUENCE = (1L << SEQUENCE_BITS) - 1;
  private static final long FULL_MILLIS = Long.MAX_VALUE >>> SEQUENCE_BITS;

  private EntryKeys() {}

  static long number(StreamId id) {
    if (Long.compareUnsigned(id.millis(), FULL_MILLIS) >= 0) {
      return Long.MAX_VALUE;
    }
    boolean fits = Long.compareUnsigned(id.sequence(), FULL_SEQUENCE) < 0;
    return id.millis() << SEQUENCE_BITS | (fits ? id.sequence() : FULL_SEQUENCE);
  }

  static Slice name(StreamId id, Sections sections) {
    return isWholeId(number(id)) ? sections.empty : sections.nameOf(id);
  }

  /// Reads the ID of the entry at the position.
  static StreamId read(StreamItems items, StreamId id) {
    return read(items.number(), items.name(), id);
  }

  static StreamId read(long number, Slice name, StreamId id) {
    return isWholeId(number)
        ? id.set(number >>> SEQUENCE_BITS, number & FULL_SEQUENCE)
        : id.readFrom(name);
  }

  private static boolean isWholeId(long number) {
    return (number & FULL_SEQUENCE) != FULL_SEQUENCE;
  }
}
