package io.santoku.redis.bitmap;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// Reads the bits of a string, a word at a time. Past its end they are all zero.
final class Bits {
  static final long NOT_FOUND = -1;

  private Bits() {}

  static long bitLength(Slice bytes) {
    return (long) bytes.length() * Byte.SIZE;
  }

  /// The eight bytes from an index on, the first of them lowest.
  static long wordAt(Slice bytes, long index) {
    if (index + Long.BYTES <= bytes.length()) {
      return Memory.getLong(bytes.address() + index);
    }
    long word = 0;
    for (long at = bytes.length() - 1L; at >= index; at--) {
      word = word << Byte.SIZE | (Memory.getByte(bytes.address() + at) & 0xFF);
    }
    return word;
  }

  /// From 1 to 64 bits as an unsigned number, the first of them highest.
  static long field(Slice bytes, long offset, int width) {
    long index = offset >>> 3;
    int skipped = (int) offset & 7;
    long bits = Long.reverseBytes(wordAt(bytes, index)) << skipped;
    if (skipped + width > Long.SIZE) {
      bits |= (wordAt(bytes, index + Long.BYTES) & 0xFF) >>> (Byte.SIZE - skipped);
    }
    return bits >>> (Long.SIZE - width);
  }

  /// How many bits are set from `first` up to `end`, which lie within the string.
  static long count(Slice bytes, long first, long end) {
    long wholeStart = Math.min(end, (first + 7) & ~7L);
    long wholeEnd = wholeStart + ((end - wholeStart) & -Long.SIZE);
    long count = countFew(bytes, first, wholeStart) + countFew(bytes, wholeEnd, end);
    long stop = bytes.address() + (wholeEnd >>> 3);
    for (long at = bytes.address() + (wholeStart >>> 3); at < stop; at += Long.BYTES) {
      count += Long.bitCount(Memory.getLong(at));
    }
    return count;
  }

  /// The offset of the first such bit from `first` up to `end`, or [#NOT_FOUND].
  static long find(Slice bytes, boolean set, long first, long end) {
    long flip = set ? 0 : -1;
    long wanted = -1L >>> (first & 7);
    for (long offset = first & ~7L; offset < end; offset += Long.SIZE) {
      long matches = (Long.reverseBytes(wordAt(bytes, offset >>> 3)) ^ flip) & wanted;
      if (matches != 0) {
        long found = offset + Long.numberOfLeadingZeros(matches);
        return found < end ? found : NOT_FOUND;
      }
      wanted = -1;
    }
    return NOT_FOUND;
  }

  private static long countFew(Slice bytes, long first, long end) {
    return first == end ? 0 : Long.bitCount(field(bytes, first, (int) (end - first)));
  }
}
