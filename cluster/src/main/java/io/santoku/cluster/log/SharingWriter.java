package io.santoku.cluster.log;

import io.santoku.engine.disk.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/// Writes entries to their segment without a sync, and has the [SharedLog] store a copy.
final class SharingWriter extends SegmentWriter {
  /// A larger write is worth a sync of its own, and is then written only once.
  static final int MAX_COPIED_BYTES = 128 << 10;

  private final SharedLog shared;
  private final String directory;

  /// The segment, if it has been written since its last sync began.
  private final AtomicReference<Disk.@Nullable File> unsynced = new AtomicReference<>();

  /// @param directory by which the shared log finds the disk again
  SharingWriter(Disk disk, SharedLog shared, String directory) {
    super(disk);
    this.shared = shared;
    this.directory = directory;
  }

  @Override
  void store(Write write) throws IOException {
    ByteBuffer copy = Redo.begin(directory, write.header(), write.offset(), write.bytes());
    ByteBuffer entries = copy.slice();
    write.encode(entries);
    write.file().write(write.offset(), entries.flip());
    unsynced.set(write.file());
    if (write.bytes() <= MAX_COPIED_BYTES) {
      shared.store(this, copy.clear());
    } else {
      sync();
      // Another thread's sync may have been the one to fail.
      shared.requireHealth();
    }
  }

  /// Makes the copies of all its writes so far needless, unless the shared log has failed. Any
  /// thread may call it.
  synchronized void sync() throws IOException {
    Disk.File file = unsynced.getAndSet(null);
    try {
      if (file != null) {
        file.sync();
      }
    } catch (IOException e) {
      // No later sync can make up for it, so only the copies hold those entries.
      shared.fail(e);
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    try {
      sync();
    } finally {
      super.close();
    }
  }
}
