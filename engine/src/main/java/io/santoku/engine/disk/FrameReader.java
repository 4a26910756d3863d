package io.santoku.engine.disk;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Memory;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;

/// Reads a data file's frames in order, as far as the file reached when it was opened.
public final class FrameReader implements Closeable {
  private static final int WINDOW_BYTES = 2 * Frames.MAX_PAYLOAD_BYTES;

  private final Disk.File file;
  private final String name;
  private final FileHeader header;
  private final long size;
  private final Allocator allocator;
  private final long window;
  private long windowStart;
  private long windowEnd;

  /// Where the current frame starts, or where the next one should have.
  private long offset;

  private long nextOffset = FileHeader.BYTES;
  private long frame;

  private FrameReader(Disk.File file, DataFile which, String name, Allocator allocator)
      throws IOException {
    this.file = file;
    this.name = name;
    this.header = FileHeader.read(file, which, name);
    this.size = file.size();
    this.allocator = allocator;
    this.window = allocator.allocate(WINDOW_BYTES);
  }

  public static FrameReader open(Disk disk, DataFile which, Allocator allocator)
      throws IOException {
    Disk.File file = disk.openToRead(which.name());
    try {
      return new FrameReader(file, which, disk.describe(which.name()), allocator);
    } catch (IOException | RuntimeException failure) {
      file.close();
      throw failure;
    }
  }

  public FileHeader header() {
    return header;
  }

  public long size() {
    return size;
  }

  /// Moves to the next frame. False if no sound one follows: the file [has ended][#isAtEnd], or is
  /// torn or damaged at [#offset].
  public boolean next() throws IOException {
    offset = nextOffset;
    return tryFrame();
  }

  /// Moves to the next sound frame, past anything that is not one. False if there is none.
  public boolean skipToNext() throws IOException {
    for (offset = nextOffset; offset + Frames.HEADER_BYTES <= size; offset++) {
      if (tryFrame()) {
        return true;
      }
    }
    offset = size;
    nextOffset = size;
    return false;
  }

  /// Makes the next move start from an offset, or from the first frame if that is later.
  public void seek(long from) {
    nextOffset = Math.max(from, FileHeader.BYTES);
  }

  public boolean isAtEnd() {
    return offset == size;
  }

  public long offset() {
    return offset;
  }

  public FrameKind kind() {
    return Objects.requireNonNull(FrameKind.of(Memory.getInt(frame) >>> Frames.KIND_SHIFT));
  }

  /// Good until the reader moves.
  public long payload() {
    return frame + Frames.HEADER_BYTES;
  }

  public int length() {
    return Memory.getInt(frame + Frames.LENGTH_OFFSET);
  }

  public long position() {
    return Memory.getLong(frame + Frames.POSITION_OFFSET);
  }

  public long vouched() {
    return Memory.getLong(frame + Frames.VOUCHED_OFFSET);
  }

  public DamageException damage(String problem) {
    return new DamageException(name, offset, problem);
  }

  @Override
  public void close() throws IOException {
    allocator.free(window, WINDOW_BYTES);
    file.close();
  }

  private boolean tryFrame() throws IOException {
    if (!load(Frames.HEADER_BYTES)) {
      return false;
    }
    int first = Memory.getInt(frame);
    int length = length();
    boolean sound =
        (first & Frames.MARKER_MASK) == Frames.MARKER
            && Memory.getInt(frame + Frames.HEADER_CHECKSUM_OFFSET)
                == Frames.headerChecksum(frame, header.salt())
            && FrameKind.of(first >>> Frames.KIND_SHIFT) != null
            && length >= 0
            && length <= Frames.MAX_PAYLOAD_BYTES
            && load(Frames.HEADER_BYTES + length)
            && Memory.getInt(frame + Frames.PAYLOAD_CHECKSUM_OFFSET)
                == Frames.checksum(payload(), length);
    if (sound) {
      nextOffset = offset + Frames.HEADER_BYTES + length;
    }
    return sound;
  }

  /// Points `frame` at this many bytes from `offset`, if the file has them.
  private boolean load(int count) throws IOException {
    if (offset + count > size) {
      return false;
    }
    if (offset < windowStart || offset + count > windowEnd) {
      ByteBuffer bytes = Memory.asByteBuffer(window, (int) Math.min(WINDOW_BYTES, size - offset));
      file.read(offset, bytes);
      windowStart = offset;
      windowEnd = offset + bytes.position();
    }
    frame = window + (offset - windowStart);
    return offset + count <= windowEnd;
  }
}
