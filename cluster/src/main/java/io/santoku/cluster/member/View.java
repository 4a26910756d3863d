package io.santoku.cluster.member;

import com.alipay.sofa.jraft.entity.PeerId;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// A set as one node knows it at one moment.
///
/// @param members this node too, if it is one
public record View(Report self, List<Member> members) {
  /// A node that the set lists.
  ///
  /// @param report its latest, or null if it has not answered as a node of this set
  /// @param isAlive whether that is recent
  public record Member(
      PeerId id, boolean isVoter, @Nullable Report report, long heardNanos, boolean isAlive) {
    /// Since its report, if it has one.
    public long silentMillis() {
      return (System.nanoTime() - heardNanos) / 1_000_000;
    }
  }

  /// Null while none is known.
  public @Nullable Member leader() {
    return members.stream()
        .filter(member -> member.id.equals(self.raft().leader()))
        .findFirst()
        .orElse(null);
  }

  public List<Member> others() {
    return members.stream().filter(member -> !member.id.equals(self.id())).toList();
  }

  /// How far the member that is furthest has applied the log, as far as is known.
  public long furthestAppliedIndex() {
    return members.stream()
        .map(Member::report)
        .filter(Objects::nonNull)
        .mapToLong(report -> report.raft().appliedIndex())
        .max()
        .orElse(0);
  }

  /// Where clients find the leader, or null if that is unknown.
  public @Nullable Addresses leaderAddresses() {
    Member leader = leader();
    return leader == null || leader.report == null ? null : leader.report.addresses();
  }
}
