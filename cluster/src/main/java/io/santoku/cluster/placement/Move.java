package io.santoku.cluster.placement;

import io.santoku.cluster.member.Fields;
import io.santoku.network.routing.Steering.Step;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A change to a shard's copies that is under way.
///
/// @param from null if a copy is only added
/// @param to null if one is only dropped
public record Move(@Nullable Copy from, @Nullable Copy to, Step step) implements Fields.Compound {
  /// The copy need not be a voter.
  public static Move dropping(Copy copy) {
    return new Move(copy, null, Step.REMOVING);
  }

  static Move read(Fields in) {
    return new Move(in.optional(Copy::read), in.optional(Copy::read), Step.valueOf(in.text()));
  }

  public Move at(Step next) {
    return new Move(from, to, next);
  }

  @Override
  public Object[] fields() {
    return new Object[] {Optional.ofNullable(from), Optional.ofNullable(to), step};
  }
}
