package io.santoku.engine.disk;

import io.santoku.engine.memory.Memory;
import java.util.zip.CRC32C;

/// The layout of a frame: the unit in which files are written and checked.
///
///     | marker: u24 | kind: u8 | length: u32 | position: u64 | vouched: u64 |
///     | payloadChecksum: u32 | headerChecksum: u32 | payload |
///
/// `position` counts the payload bytes before it, in a log across all files. If a frame can be
/// read, so could everything before its `vouched` position when it was written; that is what tells
/// damage from a write that was torn by a crash.
public final class Frames {
  public static final int HEADER_BYTES = 32;
  public static final int MAX_PAYLOAD_BYTES = 1 << 20;

  static final int MARKER = 0xB7_5AF1;
  static final int MARKER_MASK = 0xFF_FFFF;
  static final int KIND_SHIFT = 24;
  static final int LENGTH_OFFSET = 4;
  static final int POSITION_OFFSET = 8;
  static final int VOUCHED_OFFSET = 16;
  static final int PAYLOAD_CHECKSUM_OFFSET = 24;
  static final int HEADER_CHECKSUM_OFFSET = 28;

  private Frames() {}

  static int checksum(long address, int length) {
    var crc = new CRC32C();
    crc.update(Memory.asByteBuffer(address, length));
    return (int) crc.getValue();
  }

  static int headerChecksum(long frame, long salt) {
    return checksum(frame, HEADER_CHECKSUM_OFFSET) ^ (int) salt;
  }
}
