package io.santoku.cluster.member;

import com.alipay.sofa.jraft.JRaftServiceFactory;
import com.alipay.sofa.jraft.entity.codec.LogEntryCodecFactory;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.option.RaftOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Tells a node's term, which JRaft shows only to the storage that keeps it.
public final class Terms {
  private volatile @Nullable RaftMetaStorage storage;

  /// Before the node starts.
  public void watch(NodeOptions options) {
    JRaftServiceFactory real = options.getServiceFactory();
    options.setServiceFactory(
        new JRaftServiceFactory() {
          @Override
          public RaftMetaStorage createRaftMetaStorage(String uri, RaftOptions raft) {
            RaftMetaStorage made = real.createRaftMetaStorage(uri, raft);
            storage = made;
            return made;
          }

          @Override
          public LogStorage createLogStorage(String uri, RaftOptions raft) {
            return real.createLogStorage(uri, raft);
          }

          @Override
          public SnapshotStorage createSnapshotStorage(NodeOptions node) {
            return real.createSnapshotStorage(node);
          }

          @Override
          public LogEntryCodecFactory createLogEntryCodecFactory() {
            return real.createLogEntryCodecFactory();
          }
        });
  }

  /// It is at least as recent as anything that the caller has read under the node's lock.
  public long current() {
    return Objects.requireNonNull(storage).getTerm();
  }
}
