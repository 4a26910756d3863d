package io.santoku.cluster.threads;

import com.alipay.sofa.jraft.ReplicatorGroup;
import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.core.Replicator;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.util.ThreadId;
import java.lang.invoke.MethodType;

/// Makes up for a wake-up that JRaft can lose. It looks whether a new voter has caught up only when
/// that acknowledges entries, and begins to look only after it has sent the first. If the answer
/// comes in between, the change of members waits for the group's next write.
public final class CatchUps {
  private CatchUps() {}

  /// Has the leader look now. It does nothing unless the leader is waiting for that voter.
  public static void recheck(NodeImpl leader, PeerId voter) {
    var group = (ReplicatorGroup) Internals.readDeclared(NodeImpl.class, leader, "replicatorGroup");
    ThreadId lock = group.getReplicator(voter);
    if (lock != null && lock.lock() instanceof Replicator replicator) {
      try {
        // Until then, how far the voter has come is only a guess.
        if (Internals.read(Boolean.class, replicator, "hasSucceeded")) {
          Internals.call(
              replicator,
              "notifyOnCaughtUp",
              MethodType.methodType(void.class, int.class, boolean.class),
              RaftError.SUCCESS.getNumber(),
              false);
        }
      } finally {
        lock.unlock();
      }
    }
  }
}
