package io.santoku.cluster.placement;

import io.santoku.cluster.member.Fields;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Where one shard is meant to be.
///
/// @param version the epoch in which it last changed
/// @param voters as its Raft group has last confirmed them. Only during a move can Raft's differ.
/// @param isAsFounded whether they are the first that it had
public record Assignment(int version, List<Copy> voters, boolean isAsFounded, @Nullable Move move)
    implements Fields.Compound {
  public Assignment {
    voters = List.copyOf(voters);
    if (copies(voters, move).map(Copy::node).distinct().count() != copies(voters, move).count()) {
      throw new IllegalArgumentException("Two copies on one node: " + voters + ", " + move);
    }
  }

  static Assignment read(Fields in) {
    return new Assignment(in.integer(), in.list(Copy::read), in.flag(), in.optional(Move::read));
  }

  /// Every copy that Raft may count, which must therefore be kept.
  public List<Copy> copies() {
    return copies(voters, move).toList();
  }

  public @Nullable Copy copyOn(String node) {
    return copies(voters, move).filter(copy -> copy.node().equals(node)).findFirst().orElse(null);
  }

  /// Whom a copy with no log is to take for the voters. Once those have changed there is a log that
  /// names them, and a copy that began without it could found the group a second time.
  public List<Copy> founders(Copy copy) {
    return isAsFounded && voters.contains(copy) ? voters : List.of();
  }

  /// The voters once the move's present step is done.
  public List<Copy> wantedVoters() {
    if (move == null) {
      return voters;
    }
    return switch (move.step()) {
      case PREPARING, HANDING_OVER -> voters;
      case COPYING -> copies();
      case REMOVING -> voters.stream().filter(copy -> !copy.equals(move.from())).toList();
    };
  }

  @Override
  public Object[] fields() {
    return new Object[] {version, voters, isAsFounded, Optional.ofNullable(move)};
  }

  private static Stream<Copy> copies(List<Copy> voters, @Nullable Move move) {
    return move == null
        ? voters.stream()
        : Stream.of(voters.stream(), Stream.ofNullable(move.from()), Stream.ofNullable(move.to()))
            .flatMap(copies -> copies)
            .distinct();
  }
}
