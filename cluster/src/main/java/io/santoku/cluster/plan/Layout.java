package io.santoku.cluster.plan;

import java.util.List;
import java.util.Map;

/// A cluster at one moment.
///
/// @param nodes in any order
/// @param shards by number
/// @param underWay at most one for a shard, whose [Group] may show any part of it as done
/// @param pins by shard, the voter that is to lead whenever it is active
public record Layout(
    List<Node> nodes, List<Group> shards, List<Step> underWay, Map<Integer, String> pins) {
  public Layout {
    nodes = List.copyOf(nodes);
    shards = List.copyOf(shards);
    underWay = List.copyOf(underWay);
    pins = Map.copyOf(pins);
  }

  public Layout(List<Node> nodes, List<Group> shards, List<Step> underWay) {
    this(nodes, shards, underWay, Map.of());
  }
}
