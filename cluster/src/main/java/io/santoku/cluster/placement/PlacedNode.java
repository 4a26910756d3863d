package io.santoku.cluster.placement;

import io.santoku.cluster.member.Fields;

/// A node that a cluster has taken in.
///
/// @param name the `host:port` at which other nodes reach it
/// @param id of its directory: a node that has lost that comes back with another
/// @param since the epoch from which the name has had that id. Earlier copies were another's.
/// @param isDead whether it has been silent for so long that its copies are replaced
public record PlacedNode(
    String name, String id, int since, Profile profile, boolean isDraining, boolean isDead)
    implements Fields.Compound {
  static PlacedNode read(Fields in) {
    return new PlacedNode(
        in.text(), in.text(), in.integer(), Profile.read(in), in.flag(), in.flag());
  }

  /// Whether it is meant to have its share.
  public boolean isActive() {
    return !isDraining && !isDead;
  }

  public PlacedNode draining(boolean isSo) {
    return new PlacedNode(name, id, since, profile, isSo, isDead);
  }

  public PlacedNode dead() {
    return new PlacedNode(name, id, since, profile, isDraining, true);
  }

  @Override
  public Object[] fields() {
    return new Object[] {name, id, since, profile, isDraining, isDead};
  }
}
