package io.santoku.cluster.plan;

import java.util.List;

/// A cluster at one moment.
///
/// @param nodes in any order
/// @param shards by number
/// @param underWay at most one for a shard, whose [Group] may show any part of it as done
public record Layout(List<Node> nodes, List<Group> shards, List<Step> underWay) {
  public Layout {
    nodes = List.copyOf(nodes);
    shards = List.copyOf(shards);
    underWay = List.copyOf(underWay);
  }
}
