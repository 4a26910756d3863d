package io.santoku.engine.tuple;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Bytes on the heap that grow as they are appended to. Numbers go in big-endian.
public class ByteBuilder {
  static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private byte[] bytes = new byte[32];
  private int length;

  public final int length() {
    return length;
  }

  /// It is good up to [#length], and until the next append.
  public final byte[] array() {
    return bytes;
  }

  public final byte[] toByteArray() {
    return Arrays.copyOf(bytes, length);
  }

  public final void truncate(int newLength) {
    length = newLength;
  }

  public final void append(int oneByte) {
    reserve(1);
    bytes[length++] = (byte) oneByte;
  }

  /// The low `width` bytes of a number.
  public final void append(long number, int width) {
    reserve(Long.BYTES);
    LONG.set(bytes, length, number << (Long.SIZE - Byte.SIZE * width));
    length += width;
  }

  public final void append(byte[] source) {
    append(source, 0, source.length);
  }

  public final void append(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, length, to - from);
    length += to - from;
  }

  private void reserve(int extra) {
    if (extra > bytes.length - length) {
      grow(extra);
    }
  }

  private void grow(int extra) {
    bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(length, extra), 2 * length));
  }
}
