package io.santoku.redis.rdb;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.stream.StreamId;
import io.santoku.redis.text.Doubles;

/// Reads RDB's [lengths, strings and scores][Prefixes] from untrusted bytes. What makes no sense
/// throws [MalformedDataException].
public sealed class RdbInput extends ByteReader permits FileInput {
  static final int MAX_STRING_BYTES = Entry.MAX_STRING_BYTES;

  private final ByteReader compressed = new ByteReader();
  private long maxExpandedBytes;
  private long expandedBytes;

  /// Starts on other bytes.
  ///
  /// @param maxExpandedBytes how much may come of all that is compressed, before reading throws
  ///   [MemoryExhaustedException]
  public RdbInput open(long address, long length, long maxExpandedBytes) {
    wrap(address, length);
    this.maxExpandedBytes = maxExpandedBytes;
    expandedBytes = 0;
    return this;
  }

  /// An unsigned number, of any size.
  public long length() {
    int first = unsignedByte();
    if (first < Prefixes.LENGTH_14) {
      return first;
    }
    if (first < Prefixes.LENGTH_32) {
      return (long) (first - Prefixes.LENGTH_14) << Byte.SIZE | unsignedByte();
    }
    require(first <= Prefixes.LENGTH_64, "a length has an unknown form");
    return bigEndian(first == Prefixes.LENGTH_32 ? Integer.BYTES : Long.BYTES);
  }

  /// How many things follow, each of which takes at least a byte.
  public long count() {
    long count = length();
    require(Long.compareUnsigned(count, bytesToCome()) <= 0, "a count is more than the data holds");
    return count;
  }

  public Slice string(StringSlot slot) {
    int first = peekByte();
    if (first < Prefixes.INTEGER_8) {
      return slot.view(this, length());
    }
    skip(1);
    return switch (first) {
      case Prefixes.INTEGER_8 -> slot.digits(signed(Byte.BYTES));
      case Prefixes.INTEGER_16 -> slot.digits(signed(Short.BYTES));
      case Prefixes.INTEGER_32 -> slot.digits(signed(Integer.BYTES));
      case Prefixes.COMPRESSED -> expand(slot);
      default -> throw new MalformedDataException("a string has an unknown form");
    };
  }

  /// A time in Unix milliseconds.
  public long millis() {
    return signed(Long.BYTES);
  }

  void skipLengths(int count) {
    for (int i = 0; i < count; i++) {
      length();
    }
  }

  StreamId streamId(StreamId id) {
    return id.readFrom(skip(StreamId.BYTES));
  }

  /// It may be NaN.
  double binaryScore() {
    return Double.longBitsToDouble(signed(Long.BYTES));
  }

  /// It may be NaN.
  double textScore() {
    int first = unsignedByte();
    return switch (first) {
      case Prefixes.NOT_A_NUMBER -> Double.NaN;
      case Prefixes.POSITIVE_INFINITY -> Double.POSITIVE_INFINITY;
      case Prefixes.NEGATIVE_INFINITY -> Double.NEGATIVE_INFINITY;
      default -> Doubles.parse(skip(first), first);
    };
  }

  /// Accounts for bytes that are about to be made out of fewer.
  void chargeExpansion(long bytes) {
    expandedBytes += bytes;
    if (expandedBytes > maxExpandedBytes) {
      throw new MemoryExhaustedException(
          "the value expands to more than " + maxExpandedBytes + " bytes");
    }
  }

  private Slice expand(StringSlot slot) {
    long compressedLength = length();
    long length = length();
    compressed.wrap(skip(compressedLength), compressedLength);
    require(
        length > 0 && length <= Math.min(compressedLength * Lzf.MAX_RATIO, MAX_STRING_BYTES),
        "a compressed string has an impossible length");
    chargeExpansion(length);
    Slice expanded = slot.blank((int) length);
    Lzf.expand(compressed, expanded.address(), expanded.length());
    return expanded;
  }
}
