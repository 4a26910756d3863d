package io.santoku.engine.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;

/// Reads and writes off-heap memory by address, little-endian and at any alignment.
///
/// One constant segment spans the address space, which lets the JIT drop its checks. A wrong
/// address therefore corrupts data or ends the process, so tests run with
/// `-Dsantoku.memory.checked=true`, where [MemoryChecker] vets every access.
public final class Memory {
  public static final boolean CHECKED = Boolean.getBoolean("santoku.memory.checked");

  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);
  private static final ValueLayout.OfShort SHORT =
      ValueLayout.JAVA_SHORT_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final ValueLayout.OfInt INT =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(LITTLE_ENDIAN);
  private static final ValueLayout.OfLong LONG =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(LITTLE_ENDIAN);

  /// Up to here, copying by words beats the JVM's own routine: by a sixth in `set-100`.
  private static final int MAX_SHORT_COPY_BYTES = 256;

  private Memory() {}

  public static byte getByte(long address) {
    check(address, Byte.BYTES);
    return ALL.get(JAVA_BYTE, address);
  }

  public static void putByte(long address, int value) {
    check(address, Byte.BYTES);
    ALL.set(JAVA_BYTE, address, (byte) value);
  }

  public static int getUnsignedShort(long address) {
    check(address, Short.BYTES);
    return ALL.get(SHORT, address) & 0xFFFF;
  }

  public static void putShort(long address, int value) {
    check(address, Short.BYTES);
    ALL.set(SHORT, address, (short) value);
  }

  public static int getInt(long address) {
    check(address, Integer.BYTES);
    return ALL.get(INT, address);
  }

  public static long getUnsignedInt(long address) {
    return getInt(address) & 0xFFFF_FFFFL;
  }

  public static void putInt(long address, int value) {
    check(address, Integer.BYTES);
    ALL.set(INT, address, value);
  }

  public static long getLong(long address) {
    check(address, Long.BYTES);
    return ALL.get(LONG, address);
  }

  public static void putLong(long address, long value) {
    check(address, Long.BYTES);
    ALL.set(LONG, address, value);
  }

  /// Reads memory that is mapped but may be free or changing. The result is only ever a hint.
  public static long peekLong(long address) {
    return ALL.get(LONG, address);
  }

  /// The ranges may overlap only if `to` is the lower.
  public static void copy(long from, long to, long length) {
    check(from, length);
    check(to, length);
    if (length < Long.BYTES || length > MAX_SHORT_COPY_BYTES) {
      MemorySegment.copy(ALL, from, ALL, to, length);
      return;
    }
    int last = (int) length - Long.BYTES;
    long lastWord = ALL.get(LONG, from + last);
    for (int i = 0; i < last; i += Long.BYTES) {
      ALL.set(LONG, to + i, ALL.get(LONG, from + i));
    }
    ALL.set(LONG, to + last, lastWord);
  }

  public static void copy(byte[] from, int offset, long to, int length) {
    check(to, length);
    MemorySegment.copy(from, offset, ALL, JAVA_BYTE, to, length);
  }

  public static void copy(long from, byte[] to, int length) {
    check(from, length);
    MemorySegment.copy(ALL, JAVA_BYTE, from, to, 0, length);
  }

  public static void zero(long address, long length) {
    check(address, length);
    ALL.asSlice(address, length).fill((byte) 0);
  }

  public static boolean equal(long first, long second, int length) {
    if (length < Long.BYTES) {
      for (int i = 0; i < length; i++) {
        if (getByte(first + i) != getByte(second + i)) {
          return false;
        }
      }
      return true;
    }
    int last = length - Long.BYTES;
    for (long i = 0; i < last; i += Long.BYTES) {
      if (getLong(first + i) != getLong(second + i)) {
        return false;
      }
    }
    return getLong(first + last) == getLong(second + last);
  }

  /// A view for APIs that need one. It neither owns the memory nor keeps it alive.
  public static ByteBuffer asByteBuffer(long address, int length) {
    check(address, length);
    return ALL.asSlice(address, length).asByteBuffer();
  }

  /// For the allocator, which keeps its lists inside free blocks.
  static void pokeLong(long address, long value) {
    ALL.set(LONG, address, value);
  }

  static MemorySegment uncheckedSlice(long address, long length) {
    return ALL.asSlice(address, length);
  }

  private static void check(long address, long length) {
    if (CHECKED) {
      MemoryChecker.checkAccess(address, length);
    }
  }
}
