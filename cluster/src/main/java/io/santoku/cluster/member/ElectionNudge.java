package io.santoku.cluster.member;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import java.time.Duration;

/// Wakes a voter that JRaft would never have stand for election. For one thread.
///
/// That befalls one that began its term without a vote, and so without a timer, and a sole voter
/// that stood down while adding a second, whose lease then never ends. A new term cures both, and
/// is always safe.
public final class ElectionNudge {
  private final long patienceNanos;
  private long suspectTerm = -1;
  private long ledNanos = System.nanoTime();

  public ElectionNudge(Duration electionTimeout) {
    this.patienceNanos = electionTimeout.toNanos();
  }

  public void check(NodeImpl node, Report.Raft own, boolean hasLeader) {
    PeerId self = node.getServerId();
    boolean isVoter = own.voters().contains(self);
    if (own.nonVoters().contains(self) || (isVoter && own.voters().size() == 1)) {
      suspectTerm = own.term();
    }
    if (!isVoter || hasLeader) {
      ledNanos = System.nanoTime();
    } else if (own.term() == suspectTerm && System.nanoTime() - ledNanos > patienceNanos) {
      ledNanos = System.nanoTime();
      // Only a follower that is still in that term takes any notice.
      node.handlePreVoteResponse(
          self,
          own.term(),
          RequestVoteResponse.newBuilder().setTerm(own.term() + 1).setGranted(false).build());
    }
  }
}
