package io.santoku.engine.disk;

import io.santoku.engine.memory.Memory;
import java.io.Closeable;
import java.io.IOException;

/// Appends frames to a new file. One thread writes; another may sync.
public final class FrameWriter implements Closeable {
  private final Disk.File file;
  private final long salt;
  private long size = FileHeader.BYTES;
  private boolean endsInPartialFrame;

  /// Takes over an empty file, and writes its header.
  public FrameWriter(Disk.File file, FileHeader header) throws IOException {
    this.file = file;
    this.salt = header.salt();
    file.write(0, header.encode());
  }

  /// Writes a frame whose payload is preceded by [Frames#HEADER_BYTES] that it may use. After a
  /// failure, the same frame can be tried again.
  public void write(FrameKind kind, long payload, int length, long position, long vouched)
      throws IOException {
    long frame = payload - Frames.HEADER_BYTES;
    Memory.putInt(frame, Frames.MARKER | kind.code << Frames.KIND_SHIFT);
    Memory.putInt(frame + Frames.LENGTH_OFFSET, length);
    Memory.putLong(frame + Frames.POSITION_OFFSET, position);
    Memory.putLong(frame + Frames.VOUCHED_OFFSET, vouched);
    Memory.putInt(frame + Frames.PAYLOAD_CHECKSUM_OFFSET, Frames.checksum(payload, length));
    Memory.putInt(frame + Frames.HEADER_CHECKSUM_OFFSET, Frames.headerChecksum(frame, salt));
    if (endsInPartialFrame) {
      file.truncate(size);
    }
    endsInPartialFrame = true;
    file.write(size, Memory.asByteBuffer(frame, Frames.HEADER_BYTES + length));
    endsInPartialFrame = false;
    size += Frames.HEADER_BYTES + length;
  }

  public long size() {
    return size;
  }

  public void sync() throws IOException {
    file.sync();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
