package io.santoku.cluster.log;

import com.alipay.sofa.jraft.entity.LogEntry;
import io.santoku.engine.disk.DamageException;
import io.santoku.engine.disk.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.ClosedByInterruptException;
import org.jspecify.annotations.Nullable;

/// Reads single entries, keeping one file open. Not thread-safe.
final class SegmentReader implements Closeable {
  private final Disk disk;
  private Disk.@Nullable File file;
  private long fileNumber;

  SegmentReader(Disk disk) {
    this.disk = disk;
  }

  LogEntry read(Segment segment, long index) throws IOException {
    int offset = segment.offsetOf(index);
    ByteBuffer bytes = ByteBuffer.allocate(segment.offsetOf(index + 1) - offset);
    readDespiteInterrupts(segment.header, offset, bytes);
    bytes.flip().order(ByteOrder.LITTLE_ENDIAN);
    if (!EntryFormat.isValid(bytes, 0, segment.header.salt(), index, index)) {
      throw new DamageException(
          disk.describe(segment.header.name()), offset, "entry " + index + " fails its checksum");
    }
    return EntryFormat.read(bytes, 0);
  }

  @Override
  public void close() throws IOException {
    try (var _ = file) {
      file = null;
    }
  }

  /// An interrupt closes a file, and JRaft takes any failure to read for a broken disk.
  private void readDespiteInterrupts(SegmentHeader header, int offset, ByteBuffer into)
      throws IOException {
    boolean wasInterrupted = false;
    try {
      while (true) {
        if (file == null || fileNumber != header.number()) {
          close();
          file = disk.openToRead(header.name());
          fileNumber = header.number();
        }
        try {
          file.read(offset, into.clear());
          return;
        } catch (ClosedByInterruptException _) {
          wasInterrupted |= Thread.interrupted();
          close();
        }
      }
    } finally {
      if (wasInterrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
