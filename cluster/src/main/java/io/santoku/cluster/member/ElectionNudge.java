package io.santoku.cluster.member;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import java.time.Duration;

/// Wakes a voter that JRaft would never have stand for election. For one thread.
///
/// That befalls one that began its term without a vote, and so without a timer, and a sole voter
/// that stood down while adding a second, whose lease then never ends. A new term cures both, and
/// is always safe.
final class ElectionNudge {
  private final long patienceNanos;
  private long suspectTerm = -1;
  private long ledNanos = System.nanoTime();

  ElectionNudge(Duration electionTimeout) {
    this.patienceNanos = electionTimeout.toNanos();
  }

  void check(View view, NodeImpl node) {
    Report.Raft own = view.self().raft();
    boolean isVoter = own.voters().contains(view.self().id());
    if (own.nonVoters().contains(view.self().id()) || (isVoter && own.voters().size() == 1)) {
      suspectTerm = own.term();
    }
    View.Member leader = view.leader();
    if (!isVoter || (leader != null && leader.isAlive())) {
      ledNanos = System.nanoTime();
    } else if (own.term() == suspectTerm && System.nanoTime() - ledNanos > patienceNanos) {
      ledNanos = System.nanoTime();
      // Only a follower that is still in that term takes any notice.
      node.handlePreVoteResponse(
          view.self().id(),
          own.term(),
          RequestVoteResponse.newBuilder().setTerm(own.term() + 1).setGranted(false).build());
    }
  }
}
