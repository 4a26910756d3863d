package io.santoku.cluster.log;

import com.alipay.sofa.jraft.core.DefaultJRaftServiceFactory;
import com.alipay.sofa.jraft.option.RaftOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import io.santoku.engine.disk.LocalDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// Gives JRaft our log in place of RocksDB. Votes and snapshots stay in JRaft's own files.
public final class StorageFactory extends DefaultJRaftServiceFactory {
  /// The log is read here, since a node whose log fails any later cannot be shut down.
  ///
  /// @throws UncheckedIOException if it is damaged or cannot be opened
  @Override
  public LogStorage createLogStorage(String uri, RaftOptions options) {
    Path directory = Path.of(uri).toAbsolutePath();
    try {
      createDurably(directory);
      return new SegmentLog(new LocalDisk(directory), SegmentLog.SEGMENT_BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private static void createDurably(Path directory) throws IOException {
    Path parent = directory.getParent();
    if (parent != null && !Files.isDirectory(directory)) {
      createDurably(parent);
      Files.createDirectories(directory);
      new LocalDisk(parent).syncDirectory();
    }
  }
}
