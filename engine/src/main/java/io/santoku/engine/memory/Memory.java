package io.santoku.engine.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;

/// Reads and writes off-heap memory by address, little-endian and at any alignment.
///
/// One constant segment spans the address space, which lets the JIT drop its checks. A wrong
/// address therefore corrupts data or ends the process, so tests run with
/// `-Dsantoku.memory.checked=true`, where [MemoryChecker] vets every access.
public final class Memory {
  public static final boolean CHECKED = Boolean.getBoolean("santoku.memory.checked");

  private static final MemorySegment ALL = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  // Handles rather than the segment's own accessors, which only the optimising compiler sees
  // through.
  private static final VarHandle BYTE = handle(JAVA_BYTE);
  private static final VarHandle SHORT = handle(ValueLayout.JAVA_SHORT_UNALIGNED);
  private static final VarHandle INT = handle(ValueLayout.JAVA_INT_UNALIGNED);
  private static final VarHandle LONG = handle(ValueLayout.JAVA_LONG_UNALIGNED);

  /// Up to here, copying by words beats the JVM's own routine: by a sixth in `set-100`.
  private static final int MAX_SHORT_COPY_BYTES = 256;

  /// Masking proves to the JIT that an address is inside the segment, so that it drops the test.
  private static final long ADDRESS_BITS = (1L << 62) - 1;

  private Memory() {}

  public static byte getByte(long address) {
    return (byte) BYTE.get(ALL, checked(address, Byte.BYTES));
  }

  public static void putByte(long address, int value) {
    BYTE.set(ALL, checked(address, Byte.BYTES), (byte) value);
  }

  public static int getUnsignedShort(long address) {
    return (short) SHORT.get(ALL, checked(address, Short.BYTES)) & 0xFFFF;
  }

  public static void putShort(long address, int value) {
    SHORT.set(ALL, checked(address, Short.BYTES), (short) value);
  }

  public static int getInt(long address) {
    return (int) INT.get(ALL, checked(address, Integer.BYTES));
  }

  public static long getUnsignedInt(long address) {
    return getInt(address) & 0xFFFF_FFFFL;
  }

  public static void putInt(long address, int value) {
    INT.set(ALL, checked(address, Integer.BYTES), value);
  }

  public static long getLong(long address) {
    return (long) LONG.get(ALL, checked(address, Long.BYTES));
  }

  public static void putLong(long address, long value) {
    LONG.set(ALL, checked(address, Long.BYTES), value);
  }

  /// Up to eight of so many bytes, the first lowest, in reads that may overlap but stay inside
  /// them.
  public static long getWord(long address, int length) {
    if (length >= Long.BYTES) {
      return getLong(address);
    } else if (length >= Integer.BYTES) {
      int rest = length - Integer.BYTES;
      return getUnsignedInt(address) | (getUnsignedInt(address + rest) << (Byte.SIZE * rest));
    } else if (length >= Short.BYTES) {
      int rest = length - Short.BYTES;
      return getUnsignedShort(address)
          | ((long) getUnsignedShort(address + rest) << (Byte.SIZE * rest));
    }
    return length == 0 ? 0 : getByte(address) & 0xFF;
  }

  /// Reads memory that is mapped, and is not checked. If it may be free or changing, the result is
  /// only a hint.
  public static long peekLong(long address) {
    return (long) LONG.get(ALL, address & ADDRESS_BITS);
  }

  /// The ranges may overlap only if `to` is the lower.
  public static void copy(long from, long to, long length) {
    check(from, length);
    check(to, length);
    if (length == 0) {
      return;
    } else if (length < Long.BYTES || length > MAX_SHORT_COPY_BYTES) {
      MemorySegment.copy(ALL, from, ALL, to, length);
      return;
    }
    long last = length - Long.BYTES;
    long lastWord = peekLong(from + last);
    long at = 0;
    // Not counted loops, which the JIT would set up for far more rounds than there are.
    for (; (last - at) >>> 5 != 0; at += 4 * Long.BYTES) {
      pokeLong(to + at, peekLong(from + at));
      pokeLong(to + at + 8, peekLong(from + at + 8));
      pokeLong(to + at + 16, peekLong(from + at + 16));
      pokeLong(to + at + 24, peekLong(from + at + 24));
    }
    if (at < last) {
      pokeLong(to + at, peekLong(from + at));
    }
    if (at + 8 < last) {
      pokeLong(to + at + 8, peekLong(from + at + 8));
    }
    if (at + 16 < last) {
      pokeLong(to + at + 16, peekLong(from + at + 16));
    }
    if (at + 24 < last) {
      pokeLong(to + at + 24, peekLong(from + at + 24));
    }
    pokeLong(to + last, lastWord);
  }

  /// As [#copy], for ranges that may overlap either way.
  public static void move(long from, long to, long length) {
    check(from, length);
    check(to, length);
    MemorySegment.copy(ALL, from, ALL, to, length);
  }

  public static void copy(byte[] from, int offset, long to, int length) {
    check(to, length);
    MemorySegment.copy(from, offset, ALL, JAVA_BYTE, to, length);
  }

  public static void copy(long from, byte[] to, int length) {
    copy(from, to, 0, length);
  }

  public static void copy(long from, byte[] to, int offset, int length) {
    check(from, length);
    MemorySegment.copy(ALL, JAVA_BYTE, from, to, offset, length);
  }

  public static void zero(long address, long length) {
    check(address, length);
    ALL.asSlice(address, length).fill((byte) 0);
  }

  public static boolean equal(long first, long second, int length) {
    if (length < Long.BYTES) {
      return getWord(first, length) == getWord(second, length);
    }
    int last = length - Long.BYTES;
    return getLong(first) == getLong(second)
        && getLong(first + last) == getLong(second + last)
        && (last <= Long.BYTES || haveEqualMiddles(first, second, last));
  }

  /// Orders two runs of unsigned bytes as a dictionary would.
  public static int compare(long first, int firstLength, long second, int secondLength) {
    int common = Math.min(firstLength, secondLength);
    int i = 0;
    while (i + Long.BYTES <= common && getLong(first + i) == getLong(second + i)) {
      i += Long.BYTES;
    }
    for (; i < common; i++) {
      int order = Byte.compareUnsigned(getByte(first + i), getByte(second + i));
      if (order != 0) {
        return order;
      }
    }
    return firstLength - secondLength;
  }

  /// A view for APIs that need one. It neither owns the memory nor keeps it alive.
  public static ByteBuffer asByteBuffer(long address, int length) {
    check(address, length);
    return ALL.asSlice(address, length).asByteBuffer();
  }

  /// Not checked: the allocator keeps its lists inside free blocks.
  static void pokeLong(long address, long value) {
    LONG.set(ALL, address & ADDRESS_BITS, value);
  }

  static MemorySegment uncheckedSlice(long address, long length) {
    return ALL.asSlice(address, length);
  }

  private static boolean haveEqualMiddles(long first, long second, int end) {
    for (long i = Long.BYTES; i < end; i += Long.BYTES) {
      if (getLong(first + i) != getLong(second + i)) {
        return false;
      }
    }
    return true;
  }

  private static long checked(long address, int length) {
    check(address, length);
    return address & ADDRESS_BITS;
  }

  private static VarHandle handle(ValueLayout layout) {
    return layout.withOrder(LITTLE_ENDIAN).varHandle().withInvokeExactBehavior();
  }

  private static void check(long address, long length) {
    if (CHECKED) {
      MemoryChecker.checkAccess(address, length);
    }
  }
}
