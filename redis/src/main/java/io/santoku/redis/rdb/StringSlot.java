package io.santoku.redis.rdb;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.network.text.Digits;

/// Holds one decoded string until it is given the next: as a view of the input where that has it in
/// plain, and otherwise in memory of its own.
public final class StringSlot implements AutoCloseable {
  /// How much memory each of this package's buffers keeps between values.
  static final int KEPT_BYTES = 16 << 10;

  private final GrowableBuffer buffer;
  private final Slice view = new Slice();

  public StringSlot(Allocator allocator) {
    buffer = new GrowableBuffer(allocator);
  }

  /// The next bytes of the input, where they lie if they will stay there.
  Slice view(ByteReader input, long length) {
    long address = input.skip(length);
    ByteReader.require(length <= RdbInput.MAX_STRING_BYTES, "a string is too long");
    if (!input.movesItsBytes()) {
      return view.wrap(address, (int) length);
    }
    Memory.copy(address, blank((int) length).address(), length);
    return view;
  }

  Slice digits(long number) {
    long start = blank(Digits.MAX_BYTES).address();
    return view.wrap(start, (int) (Digits.writeSigned(start, number) - start));
  }

  /// Undefined bytes, for the caller to fill.
  Slice blank(int length) {
    trim();
    return view.wrap(buffer.extend(length), length);
  }

  /// Forgets the string, and any room that a long one needed.
  void trim() {
    buffer.clear(KEPT_BYTES);
  }

  @Override
  public void close() {
    buffer.close();
  }
}
