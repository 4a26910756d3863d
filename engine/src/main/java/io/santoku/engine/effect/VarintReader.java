package io.santoku.engine.effect;

import io.santoku.engine.memory.Memory;

/// Reads [Varints] and runs of bytes from a range, and never outside it: whatever the range holds,
/// the worst outcome is a [MalformedDataException].
public final class VarintReader {
  private long at;
  private long end;

  public void wrap(long address, int length) {
    at = address;
    end = address + length;
  }

  public int remaining() {
    return (int) (end - at);
  }

  public long next() {
    long number = 0;
    for (int shift = 0; shift < Long.SIZE && at < end; shift += 7) {
      byte next = Memory.getByte(at++);
      number |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return number;
      }
    }
    throw new MalformedDataException("a number does not end");
  }

  /// A length or an index, so never negative.
  public int nextInt() {
    long number = next();
    if (number >>> 31 != 0) {
      throw new MalformedDataException("a length or index is too large");
    }
    return (int) number;
  }

  /// Passes over some bytes, and returns their address.
  public long skip(int length) {
    if (length > end - at) {
      throw new MalformedDataException("a length reaches past the end of its record");
    }
    at += length;
    return at - length;
  }
}
