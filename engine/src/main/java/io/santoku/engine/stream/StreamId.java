package io.santoku.engine.stream;

import io.santoku.engine.effect.MalformedDataException;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// A variable that holds the ID of an entry: two unsigned numbers, ordered by the first.
public final class StreamId {
  /// As bytes, an ID is its two numbers, big-endian, which sort as it does.
  public static final int BYTES = 2 * Long.BYTES;

  /// The highest value of either number.
  public static final long HIGHEST = -1;

  private long millis;
  private long sequence;

  public long millis() {
    return millis;
  }

  public long sequence() {
    return sequence;
  }

  public StreamId set(long millis, long sequence) {
    this.millis = millis;
    this.sequence = sequence;
    return this;
  }

  public StreamId set(StreamId other) {
    return set(other.millis, other.sequence);
  }

  public StreamId readFrom(long address) {
    return set(
        Long.reverseBytes(Memory.getLong(address)),
        Long.reverseBytes(Memory.getLong(address + Long.BYTES)));
  }

  /// From the name of an item, which a file may have given any length.
  StreamId readFrom(Slice name) {
    if (name.length() != BYTES) {
      throw new MalformedDataException("a stream holds an ID of " + name.length() + " bytes");
    }
    return readFrom(name.address());
  }

  public void writeTo(long address) {
    Memory.putLong(address, Long.reverseBytes(millis));
    Memory.putLong(address + Long.BYTES, Long.reverseBytes(sequence));
  }

  /// No entry has this ID, so it also stands for none.
  public boolean isZero() {
    return (millis | sequence) == 0;
  }

  public boolean isHighest() {
    return (millis & sequence) == HIGHEST;
  }

  public boolean isBefore(StreamId other) {
    return millis != other.millis
        ? Long.compareUnsigned(millis, other.millis) < 0
        : Long.compareUnsigned(sequence, other.sequence) < 0;
  }

  public boolean isSameAs(StreamId other) {
    return millis == other.millis && sequence == other.sequence;
  }

  /// Becomes the next ID, and returns whether there is one.
  public boolean increment() {
    if (isHighest()) {
      return false;
    }
    set(sequence == HIGHEST ? millis + 1 : millis, sequence + 1);
    return true;
  }

  /// Becomes the previous ID, and returns whether there is one.
  public boolean decrement() {
    if (isZero()) {
      return false;
    }
    set(sequence == 0 ? millis - 1 : millis, sequence - 1);
    return true;
  }

  @Override
  public String toString() {
    return Long.toUnsignedString(millis) + "-" + Long.toUnsignedString(sequence);
  }
}
