package io.santoku.cluster.member;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alipay.sofa.jraft.entity.PeerId;
import java.util.Collection;
import java.util.List;
import java.util.UUID;

/// Decides when a node with neither data nor a set may found one. For one thread.
///
/// An empty set must never take the place of one with data. So it is never founded by a node that
/// has heard of data, and without every founder only after the missing have had time to answer.
final class Founding {
  private static final long GRACE_NANOS = 5_000_000_000L;

  private final List<PeerId> founders;
  private boolean hasHeardOfData;
  private boolean hasMajority;
  private long majoritySinceNanos;

  Founding(List<PeerId> founders) {
    this.founders = founders;
  }

  /// Each founder comes to the same name by itself.
  String setName(String prefix) {
    return prefix + UUID.nameUUIDFromBytes(Peers.print(founders).getBytes(UTF_8));
  }

  void hearOfData() {
    hasHeardOfData = true;
  }

  /// @param reports the recent ones of the other founders
  boolean isDue(Collection<Report> reports, long nowNanos) {
    int agreeing = 1;
    boolean isAnyLoading = false;
    for (Report report : reports) {
      if (report.stage() == Stage.LOADING) {
        isAnyLoading = true;
      } else if (report.founders().equals(founders)) {
        agreeing++;
      } else if (report.stage() != Stage.EMPTY) {
        hasHeardOfData = true;
      }
    }
    boolean hadMajority = hasMajority;
    hasMajority =
        !founders.isEmpty() && !hasHeardOfData && !isAnyLoading && agreeing > founders.size() / 2;
    if (!hadMajority) {
      majoritySinceNanos = nowNanos;
    }
    return hasMajority
        && (agreeing == founders.size() || nowNanos - majoritySinceNanos >= GRACE_NANOS);
  }

  /// What it is waiting for, for people to read.
  String obstacle() {
    if (hasHeardOfData) {
      return "it waits for the set's leader to add it";
    }
    return founders.isEmpty()
        ? "it waits to be added to one"
        : "it waits for a majority of "
            + Peers.print(founders)
            + " to start with the same raft-peers";
  }
}
