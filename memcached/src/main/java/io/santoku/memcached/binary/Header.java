package io.santoku.memcached.binary;

import io.santoku.engine.memory.Memory;
import io.santoku.memcached.request.Status;
import io.santoku.network.ReplyBuffer;

/// The 24 bytes that start every packet. Numbers are big-endian.
///
///     | magic: u8 | opcode: u8 | keyLength: u16 | extrasLength: u8 | zero: u8 | status: u16 |
///     | bodyLength: u32 | opaque: u32 | version: u64 |
///
/// The body is the extras, the key and the value.
final class Header {
  static final int BYTES = 24;

  private static final int REQUEST_MAGIC = 0x80;
  private static final int RESPONSE_MAGIC = 0x81;
  private static final int OPCODE = 1;
  private static final int KEY_LENGTH = 2;
  private static final int EXTRAS_LENGTH = 4;
  private static final int STATUS = 6;
  private static final int BODY_LENGTH = 8;
  private static final int OPAQUE = 12;
  private static final int VERSION = 16;

  private Header() {}

  static boolean isRequest(long header) {
    return Byte.toUnsignedInt(Memory.getByte(header)) == REQUEST_MAGIC;
  }

  static int opcode(long header) {
    return Byte.toUnsignedInt(Memory.getByte(header + OPCODE));
  }

  static int keyLength(long header) {
    return swapShort(Memory.getUnsignedShort(header + KEY_LENGTH));
  }

  static int extrasLength(long header) {
    return Byte.toUnsignedInt(Memory.getByte(header + EXTRAS_LENGTH));
  }

  static long bodyLength(long header) {
    return getUnsignedInt(header + BODY_LENGTH);
  }

  static long version(long header) {
    return getLong(header + VERSION);
  }

  /// Starts the response to the request at `request`.
  static void write(
      ReplyBuffer out,
      long request,
      Status status,
      int extrasLength,
      int keyLength,
      int valueLength,
      long version) {
    long header = out.reserve(BYTES);
    Memory.putShort(header, RESPONSE_MAGIC | opcode(request) << 8);
    Memory.putShort(header + KEY_LENGTH, swapShort(keyLength));
    Memory.putShort(header + EXTRAS_LENGTH, extrasLength);
    Memory.putShort(header + STATUS, swapShort(status.code()));
    Memory.putInt(
        header + BODY_LENGTH, Integer.reverseBytes(extrasLength + keyLength + valueLength));
    Memory.putInt(header + OPAQUE, Memory.getInt(request + OPAQUE));
    Memory.putLong(header + VERSION, Long.reverseBytes(version));
    out.advanceTo(header + BYTES);
  }

  static long getUnsignedInt(long address) {
    return Integer.toUnsignedLong(Integer.reverseBytes(Memory.getInt(address)));
  }

  static long getLong(long address) {
    return Long.reverseBytes(Memory.getLong(address));
  }

  private static int swapShort(int value) {
    return Character.reverseBytes((char) value);
  }
}
