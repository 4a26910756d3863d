package io.santoku.cluster.gossip;

import io.santoku.cluster.member.Fields;
import io.santoku.cluster.placement.Placement;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The answer to a [Beat]. What the node has already is left out.
///
/// @param isListed whether the node is a member of the home
/// @param stamp tells this bulletin from any other
public record News(
    boolean isListed, @Nullable Placement placement, long stamp, @Nullable Bulletin bulletin)
    implements Fields.Compound {
  static News read(Fields in) {
    return new News(
        in.flag(), in.optional(Placement::read), in.number(), in.optional(Bulletin::read));
  }

  @Override
  public Object[] fields() {
    return new Object[] {
      isListed, Optional.ofNullable(placement), stamp, Optional.ofNullable(bulletin)
    };
  }
}
