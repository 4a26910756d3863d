package io.santoku.redis.bitmap;

import io.santoku.engine.Entry;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;

/// Writes a few bits into a string, as a change to only the bytes that hold them. Each event loop
/// reuses one.
final class FieldWriter implements AutoCloseable {
  private final GrowableBuffer patch;
  private final Slice patchView = new Slice();

  private FieldWriter(Call call) {
    patch = new GrowableBuffer(call.server().network().allocator());
    patch.extend(Long.BYTES + 1);
  }

  static FieldWriter of(Call call) {
    return call.local(FieldWriter.class, FieldWriter::new);
  }

  /// Stores the low `width` bits of a value, first creating or lengthening the string as needed.
  void write(Entry entry, long offset, int width, long value, Cause cause) {
    int index = (int) (offset >>> 3);
    int skipped = (int) offset & 7;
    long mask = -1L << (Long.SIZE - width);
    long bits = value << (Long.SIZE - width);
    Slice old = entry.value();
    long kept = Long.reverseBytes(Bits.wordAt(old, index)) & ~(mask >>> skipped);
    Memory.putLong(patch.address(), Long.reverseBytes(kept | bits >>> skipped));
    if (skipped + width > Long.SIZE) {
      int shift = Byte.SIZE - skipped;
      long ninth = (Bits.wordAt(old, (long) index + Long.BYTES) & ~(mask << shift)) | bits << shift;
      Memory.putByte(patch.address() + Long.BYTES, (int) ninth);
    }
    entry.writeRange(
        index, patchView.wrap(patch.address(), Math.ceilDiv(skipped + width, Byte.SIZE)), cause);
  }

  @Override
  public void close() {
    patch.close();
  }
}
