package io.santoku.redis.rdb;

import io.santoku.engine.memory.Memory;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/// Temporary files, and moving bytes between a file and off-heap memory.
public final class ScratchFiles {
  private ScratchFiles() {}

  /// A file that only its owner can read. Where the system allows, it has no name, and so does not
  /// outlast even a crash.
  public static FileChannel open(Path directory) throws IOException {
    return FileChannel.open(
        Files.createTempFile(directory, ".santoku-", ".tmp"),
        StandardOpenOption.READ,
        StandardOpenOption.WRITE,
        StandardOpenOption.DELETE_ON_CLOSE);
  }

  public static void read(FileChannel file, long offset, long into, int length) throws IOException {
    for (ByteBuffer bytes = Memory.asByteBuffer(into, length); bytes.hasRemaining(); ) {
      if (file.read(bytes, offset + bytes.position()) < 0) {
        throw new EOFException("a temporary file has been cut short");
      }
    }
  }

  static void write(FileChannel file, long offset, long from, int length) throws IOException {
    for (ByteBuffer bytes = Memory.asByteBuffer(from, length); bytes.hasRemaining(); ) {
      file.write(bytes, offset + bytes.position());
    }
  }
}
