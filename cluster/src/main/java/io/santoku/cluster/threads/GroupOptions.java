package io.santoku.cluster.threads;

import com.alipay.sofa.jraft.option.NodeOptions;
import org.jspecify.annotations.Nullable;

/// JRaft's options, and whether a [GroupNode] is one of many that share threads.
public class GroupOptions extends NodeOptions {
  /// JRaft fills its four rings with objects at once, which at its own size take some 3 MB.
  static final int SHARING_RING_EVENTS = 1024;

  private @Nullable LentThreads lentThreads;

  /// The node then keeps no platform thread to itself.
  public void shareThreads(LentThreads threads) {
    lentThreads = threads;
    setSharedTimerPool(true);
    setSharedElectionTimer(true);
    setSharedVoteTimer(true);
    setSharedStepDownTimer(true);
    setSharedSnapshotTimer(true);
    getRaftOptions().setDisruptorBufferSize(SHARING_RING_EVENTS);
  }

  /// Null if the node has threads of its own.
  public @Nullable LentThreads lentThreads() {
    return lentThreads;
  }
}
