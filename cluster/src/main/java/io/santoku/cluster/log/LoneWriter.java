package io.santoku.cluster.log;

import io.santoku.engine.disk.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;

/// Stores entries with one write and one sync of their segment.
///
/// A sync that must also store a file's new size takes a second trip to the disk. So a small write
/// that passes the end of the file takes zeros along, which the next ones only overwrite.
final class LoneWriter extends SegmentWriter {
  private static final int MIN_ZEROS = 4 << 10;
  private static final int MAX_ZEROS = 1 << 20;

  /// Beyond this, writing everything twice costs more than it saves.
  private static final int MAX_SMALL_WRITE_BYTES = 64 << 10;

  private final ByteBuffer reused = ByteBuffer.allocateDirect(MAX_ZEROS + MAX_SMALL_WRITE_BYTES);
  private int fileBytes = SegmentHeader.BYTES;

  LoneWriter(Disk disk) {
    super(disk);
  }

  @Override
  void store(Write write) throws IOException {
    boolean prepares =
        write.offset() + write.bytes() > fileBytes && write.bytes() <= MAX_SMALL_WRITE_BYTES;
    int length =
        write.bytes() + (prepares ? Math.clamp(fileBytes & -MIN_ZEROS, MIN_ZEROS, MAX_ZEROS) : 0);
    ByteBuffer bytes = length <= reused.capacity() ? reused.clear() : ByteBuffer.allocate(length);
    write.encode(bytes);
    while (bytes.position() < length) {
      bytes.putLong(0);
    }
    write.file().write(write.offset(), bytes.flip());
    write.file().sync();
    fileBytes = Math.max(fileBytes, write.offset() + length);
  }

  @Override
  public void close() throws IOException {
    fileBytes = SegmentHeader.BYTES;
    super.close();
  }
}
