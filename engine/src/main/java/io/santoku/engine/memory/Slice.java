package io.santoku.engine.memory;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/// A reusable view of off-heap bytes that belong to someone else.
public final class Slice {
  private long address;
  private int length;

  public Slice wrap(long address, int length) {
    this.address = address;
    this.length = length;
    return this;
  }

  public long address() {
    return address;
  }

  public int length() {
    return length;
  }

  public byte byteAt(int index) {
    return Memory.getByte(address + index);
  }

  public boolean contentEquals(Slice other) {
    return length == other.length && Memory.equal(address, other.address, length);
  }

  public byte[] toByteArray() {
    var bytes = new byte[length];
    Memory.copy(address, bytes, length);
    return bytes;
  }

  /// One char for each byte.
  @Override
  public String toString() {
    return new String(toByteArray(), ISO_8859_1);
  }
}
