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
abstract sealed class SegmentWriter implements Closeable permits LoneWriter, SharingWriter {
  private final Disk disk;
  private Disk.@Nullable File file;

  SegmentWriter(Disk disk) {
    this.disk = disk;
  }

  /// A crash leaves the new segment whole or absent.
  final void begin(SegmentHeader header) throws IOException {
    close();
    String draft = header.name() + SegmentHeader.UNFINISHED;
    disk.delete(draft);
    try (Disk.File made = disk.create(draft)) {
      made.write(0, header.encode());
      made.sync();
    }
    disk.rename(draft, header.name());
    resume(header);
  }

  /// Takes up a segment that is only a header. Its maker may have died before it synced the name.
  final void resume(SegmentHeader header) throws IOException {
    disk.syncDirectory();
    file = disk.openToWrite(header.name());
  }

  /// Returns once a crash can no longer lose the entries.
  final void append(List<LogEntry> entries, SegmentHeader header, int offset) throws IOException {
    if (file == null) {
      throw new IOException("the log is closed");
    }
    int entryBytes = 0;
    for (LogEntry entry : entries) {
      entryBytes = Math.addExact(entryBytes, EntryFormat.sizeOf(entry));
    }
    store(new Write(file, header, offset, entries, entryBytes));
  }

  abstract void store(Write write) throws IOException;

  @Override
  public void close() throws IOException {
    try (var _ = file) {
      file = null;
    }
  }

  /// @param bytes what the entries take in the file
  record Write(
      Disk.File file, SegmentHeader header, int offset, List<LogEntry> entries, int bytes) {
    void encode(ByteBuffer into) {
      into.order(ByteOrder.LITTLE_ENDIAN);
      for (int rank = 0; rank < entries.size(); rank++) {
        EntryFormat.write(entries.get(rank), rank, header.salt(), into);
      }
    }
  }
}
