package io.santoku.cluster.member;

import com.alipay.sofa.jraft.entity.PeerId;
import io.santoku.cluster.transport.NodeTransport;
import java.io.IOException;
import java.util.concurrent.locks.LockSupport;

/// Whether a node may found a set with the data that it had as a single server.
record SeedCheck(MemberOptions options, SetKind kind, NodeTransport transport) {
  private static final long POLL_NANOS = 100_000_000;

  /// It waits for peers that are loading, and throws with the reason.
  void require() throws IOException {
    for (PeerId peer : options.otherPeers()) {
      Stage theirs = settledStageOf(peer);
      if (theirs != Stage.EMPTY) {
        throw new IOException(
            ("This server has data, and " + peer)
                + (theirs == Stage.HAS_DATA
                    ? " has data too"
                    : " belongs to a " + kind.noun + " already")
                + ". Only a set's first member may bring data: start the others with empty directories");
      }
    }
    if (!options.isVoter()) {
      throw new IOException(
          "This server has data, so it can only found a set, which needs raft-voter yes");
    }
  }

  /// One that does not answer counts as empty. If it is not, it never mixes with this node's set.
  private Stage settledStageOf(PeerId peer) {
    while (true) {
      Stage theirs =
          Neighbours.ask(transport, peer, Stage.HAS_DATA)
              .handle((report, failure) -> failure == null ? report.stage() : Stage.EMPTY)
              .join();
      if (theirs != Stage.LOADING) {
        return theirs;
      }
      LockSupport.parkNanos(POLL_NANOS);
    }
  }
}
