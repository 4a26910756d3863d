package io.santoku.cluster.member;

import com.alipay.sofa.jraft.entity.PeerId;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// What a node is told at its start.
///
/// @param peers where to look for a set, or with whom to found one
/// @param isVoter whether it asks to join as one
/// @param addresses any thread may ask for them
public record MemberOptions(
    PeerId self,
    List<PeerId> peers,
    boolean isVoter,
    Duration electionTimeout,
    Supplier<Addresses> addresses) {
  /// With whom it would found a set: nobody, if it has no peers or no vote.
  public List<PeerId> founders() {
    return peers.isEmpty() || !isVoter
        ? List.of()
        : Peers.sorted(Stream.concat(peers.stream(), Stream.of(self)));
  }

  List<PeerId> otherPeers() {
    return peers.stream().filter(peer -> !peer.equals(self)).toList();
  }
}
