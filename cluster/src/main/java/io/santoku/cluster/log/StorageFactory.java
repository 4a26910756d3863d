package io.santoku.cluster.log;

import com.alipay.sofa.jraft.core.DefaultJRaftServiceFactory;
import com.alipay.sofa.jraft.option.RaftOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import io.santoku.engine.disk.Disk;
import io.santoku.engine.disk.LocalDisk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;

/// Gives JRaft our log in place of RocksDB. Votes and snapshots stay in JRaft's own files.
public class StorageFactory extends DefaultJRaftServiceFactory {
  /// The log is read here, since a node whose log fails any later cannot be shut down.
  ///
  /// @throws UncheckedIOException if it is damaged or cannot be opened
  @Override
  public LogStorage createLogStorage(String uri, RaftOptions options) {
    Path directory = Path.of(uri).toAbsolutePath();
    try {
      return open(directory, LocalDisk.createDurably(directory));
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  @Override
  public RaftMetaStorage createRaftMetaStorage(String uri, RaftOptions options) {
    return new VoteStorage(uri, options);
  }

  LogStorage open(Path directory, Disk disk) throws IOException {
    return new SegmentLog(disk, SegmentLog.SEGMENT_BYTES);
  }
}
