package io.santoku.cluster.gossip;

import io.santoku.cluster.member.Fields;
import java.util.List;
import java.util.Map;

/// What the home's leader knows beyond the placement.
///
/// @param epoch of the placement that it is about
/// @param silent the names of the nodes that it has not lately heard from
/// @param obstacles why a move's step last failed, by shard
public record Bulletin(
    int epoch,
    List<Lead> leads,
    List<String> silent,
    Map<Integer, String> obstacles,
    int movesLeft,
    boolean isBalanced)
    implements Fields.Compound {
  public static final Bulletin NONE = new Bulletin(0, List.of(), List.of(), Map.of(), 0, false);

  static Bulletin read(Fields in) {
    return new Bulletin(
        in.integer(),
        in.list(Lead::read),
        in.list(Fields::text),
        in.map(Fields::integer, Fields::text),
        in.integer(),
        in.flag());
  }

  @Override
  public Object[] fields() {
    return new Object[] {epoch, leads, silent, obstacles, movesLeft, isBalanced};
  }
}
