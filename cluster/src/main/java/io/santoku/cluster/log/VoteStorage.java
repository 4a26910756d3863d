package io.santoku.cluster.log;

import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.option.RaftOptions;
import com.alipay.sofa.jraft.storage.impl.LocalRaftMetaStorage;

/// JRaft's file of the term and the vote, without the two syncs with which it saves them once more
/// at shutdown. Each change was saved as it was made.
final class VoteStorage extends LocalRaftMetaStorage {
  private volatile boolean isClosed;

  VoteStorage(String path, RaftOptions options) {
    super(path, options);
  }

  @Override
  public void shutdown() {
    isClosed = true;
  }

  /// An election that was beginning as the node shut down still gets here.
  @Override
  public boolean setTermAndVotedFor(long term, PeerId peer) {
    if (isClosed) {
      throw new IllegalStateException("the node has shut down");
    }
    return super.setTermAndVotedFor(term, peer);
  }
}
