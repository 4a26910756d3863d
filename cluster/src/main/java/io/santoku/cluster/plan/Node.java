package io.santoku.cluster.plan;

/// A node, as far as placement cares.
///
/// @param zone empty if it names none, and then it shares a zone with no other
public record Node(String name, String zone, State state) {
  /// What a node may have.
  public enum State {
    /// Its share of the copies and of the leaders.
    ACTIVE,

    /// Nothing. It still runs, so its copies count until they have moved.
    DRAINING,

    /// What it has, since it is expected back soon.
    DOWN,

    /// Only the copies that no other node can take, in case it comes back.
    DEAD,

    /// Nothing, and it will not come back. A voter that is not listed as a node is taken for this.
    GONE;

    boolean runs() {
      return this == ACTIVE || this == DRAINING;
    }

    boolean keepsCopies() {
      return this == ACTIVE || this == DOWN;
    }

    boolean isLost() {
      return this == DEAD || this == GONE;
    }
  }
}
