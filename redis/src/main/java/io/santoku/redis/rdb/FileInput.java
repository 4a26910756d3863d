package io.santoku.redis.rdb;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/// Reads a file of any size through a window, which grows only to hold its longest string. A
/// failure to read throws [UncheckedIOException].
final class FileInput extends RdbInput implements AutoCloseable {
  private static final int CHUNK_BYTES = 64 << 10;

  private final InputStream file;
  private final long fileBytes;
  private final GrowableBuffer window;
  private final byte[] chunk = new byte[CHUNK_BYTES];

  // Of all that lies before the window.
  private long passedBytes;
  private long passedChecksum;

  FileInput(InputStream file, long fileBytes, Allocator allocator) {
    this.file = file;
    this.fileBytes = fileBytes;
    this.window = new GrowableBuffer(allocator);
    open(window.address(), 0, Long.MAX_VALUE);
  }

  long offset() {
    return passedBytes + (position() - window.address());
  }

  /// Of all that has been read.
  long checksum() {
    return Crc64.update(passedChecksum, window.address(), position() - window.address());
  }

  @Override
  public void close() {
    window.close();
  }

  @Override
  long bytesToCome() {
    return fileBytes - offset();
  }

  @Override
  boolean movesItsBytes() {
    return true;
  }

  @Override
  void fetch(long count) {
    require(Long.compareUnsigned(count, bytesToCome()) <= 0, ENDS_TOO_SOON);
    require(count <= MAX_STRING_BYTES, "a string is too long");
    int passed = (int) (position() - window.address());
    passedChecksum = checksum();
    passedBytes += passed;
    window.removeFirst(passed);
    try {
      window.reserve(count - window.length() + CHUNK_BYTES);
      while (window.length() < count) {
        int read = file.read(chunk);
        require(read >= 0, ENDS_TOO_SOON);
        Memory.copy(chunk, 0, window.extend(read), read);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      wrap(window.address(), window.length());
    }
  }
}
