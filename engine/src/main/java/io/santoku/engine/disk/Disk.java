package io.santoku.engine.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/// One directory, as far as storing data needs it. Tests put a disk that fills up or loses power in
/// its place.
///
/// Only what has been synced survives a loss of power: a file's bytes by [File#sync], and its
/// creation, name or removal by [#syncDirectory].
public interface Disk {
  /// An open file. One thread may sync it while another writes.
  interface File extends Closeable {
    long size() throws IOException;

    /// Fills the buffer, unless the file ends first.
    void read(long offset, ByteBuffer into) throws IOException;

    /// Writes all of the buffer. If that fails, any part of it may have been written.
    void write(long offset, ByteBuffer from) throws IOException;

    void truncate(long size) throws IOException;

    /// After a failure, a later success says nothing about the bytes written before it.
    void sync() throws IOException;
  }

  /// A file's full name, for messages.
  String describe(String name);

  /// False if there is no directory behind it.
  default boolean exists() {
    return true;
  }

  /// Keeps every other server out until the result is closed, or this process ends.
  Closeable lock() throws IOException;

  List<String> list() throws IOException;

  /// The file must not exist.
  File create(String name) throws IOException;

  File openToRead(String name) throws IOException;

  File openToWrite(String name) throws IOException;

  default long sizeOf(List<DataFile> files) throws IOException {
    long bytes = 0;
    for (DataFile file : files) {
      try (File opened = openToRead(file.name())) {
        bytes += opened.size();
      }
    }
    return bytes;
  }

  /// Atomic.
  void rename(String name, String newName) throws IOException;

  /// Does nothing if there is no such file.
  void delete(String name) throws IOException;

  void syncDirectory() throws IOException;
}
