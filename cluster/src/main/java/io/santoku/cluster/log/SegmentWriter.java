package io.santoku.cluster.log;

import com.alipay.sofa.jraft.entity.LogEntry;
import io.santoku.engine.disk.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Makes segments, and appends to the newest. Not thread-safe.
///
/// A sync that must also store a file's new size takes a second trip to the disk. So a small write
/// that passes the end of the file takes zeros along, which the next ones only overwrite.
final class SegmentWriter implements Closeable {
  private static final int MIN_ZEROS = 4 << 10;
  private static final int MAX_ZEROS = 1 << 20;

  /// Beyond this, writing everything twice costs more than it saves.
  private static final int MAX_SMALL_WRITE_BYTES = 64 << 10;

  private final Disk disk;
  private final ByteBuffer reused = ByteBuffer.allocateDirect(MAX_ZEROS + MAX_SMALL_WRITE_BYTES);
  private Disk.@Nullable File file;
  private int fileBytes;

  SegmentWriter(Disk disk) {
    this.disk = disk;
  }

  /// A crash leaves the new segment whole or absent.
  void begin(SegmentHeader header) throws IOException {
    close();
    String draft = header.name() + SegmentHeader.UNFINISHED;
    disk.delete(draft);
    try (Disk.File made = disk.create(draft)) {
      made.write(0, header.encode());
      made.sync();
    }
    disk.rename(draft, header.name());
    disk.syncDirectory();
    file = disk.openToWrite(header.name());
    fileBytes = SegmentHeader.BYTES;
  }

  /// One write and one sync.
  void append(List<LogEntry> entries, int salt, int offset) throws IOException {
    if (file == null) {
      throw new IOException("the log is closed");
    }
    int entryBytes = 0;
    for (LogEntry entry : entries) {
      entryBytes = Math.addExact(entryBytes, EntryFormat.sizeOf(entry));
    }
    boolean prepares = offset + entryBytes > fileBytes && entryBytes <= MAX_SMALL_WRITE_BYTES;
    int length =
        entryBytes + (prepares ? Math.clamp(fileBytes & -MIN_ZEROS, MIN_ZEROS, MAX_ZEROS) : 0);
    ByteBuffer bytes = length <= reused.capacity() ? reused.clear() : ByteBuffer.allocate(length);
    bytes.order(ByteOrder.LITTLE_ENDIAN);
    for (int rank = 0; rank < entries.size(); rank++) {
      EntryFormat.write(entries.get(rank), rank, salt, bytes);
    }
    while (bytes.position() < length) {
      bytes.putLong(0);
    }
    file.write(offset, bytes.flip());
    file.sync();
    fileBytes = Math.max(fileBytes, offset + length);
  }

  @Override
  public void close() throws IOException {
    try (var _ = file) {
      file = null;
    }
  }
}
