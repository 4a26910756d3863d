package io.santoku.cluster.copy;

import io.santoku.cluster.member.Fields;
import io.santoku.cluster.placement.Copy;
import java.util.List;

/// What the home's leader asks of one copy of a shard.
///
/// Orders can arrive late, and from a leader that has been deposed. So its sender learns `term`
/// first, and then has a majority confirm the placement. The shard's leader refuses an order for
/// another term, or for an earlier version than it has seen. No stale order can then undo a newer.
///
/// @param group the name of the Raft group
/// @param term in which the receiver leads the shard
/// @param version of the shard's [Assignment]
public record Order(Kind kind, int shard, String group, long term, int version, List<Copy> copies)
    implements Fields.Compound {
  /// What to do.
  public enum Kind {
    /// Stand for election now, if there is no leader.
    STAND,

    /// Make the copies the voters, and answer when that has committed.
    SET_VOTERS,

    /// Let the one copy lead.
    HAND_OVER
  }

  static Order read(Fields in) {
    return new Order(
        Kind.valueOf(in.text()),
        in.integer(),
        in.text(),
        in.number(),
        in.integer(),
        in.list(Copy::read));
  }

  @Override
  public Object[] fields() {
    return new Object[] {kind, shard, group, term, version, copies};
  }
}
