package io.santoku.cluster.placement;

import io.santoku.cluster.member.Fields;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// All that a cluster has decided about its nodes and shards. A [Draft] makes the next one.
///
/// @param clusterId empty only in [#NONE]
/// @param epoch rises by one with each change
/// @param copies how many each shard is meant to have
/// @param shards by number
/// @param pins by shard, the voter that an operator has chosen to lead it
public record Placement(
    String clusterId,
    int epoch,
    int copies,
    List<PlacedNode> nodes,
    List<Assignment> shards,
    Map<Integer, Copy> pins)
    implements Fields.Compound {
  /// Before the founding.
  public static final Placement NONE = new Placement("", 0, 0, List.of(), List.of(), Map.of());

  public static final int FIRST_EPOCH = 1;
  public static final int MAX_COPIES = 9;

  private static final int FORMAT = 2;
  private static final int FORMAT_WITHOUT_PINS = 1;

  public Placement {
    nodes = List.copyOf(nodes);
    shards = List.copyOf(shards);
    pins = Collections.unmodifiableMap(new TreeMap<>(pins));
  }

  public static Placement read(Fields in) {
    int format = in.integer();
    if (format != FORMAT && format != FORMAT_WITHOUT_PINS) {
      throw new IllegalStateException("the placement is in a later format. Use a newer Santoku.");
    }
    return new Placement(
        in.text(),
        in.integer(),
        in.integer(),
        in.list(PlacedNode::read),
        in.list(Assignment::read),
        format == FORMAT_WITHOUT_PINS ? Map.of() : in.map(Fields::integer, Copy::read));
  }

  public boolean isFounded() {
    return epoch >= FIRST_EPOCH;
  }

  public @Nullable PlacedNode node(String name) {
    return nodes.stream().filter(node -> node.name().equals(name)).findFirst().orElse(null);
  }

  /// The name of a shard's Raft group, which keeps two clusters from mixing their logs.
  public String groupName(int shard) {
    return "shard-" + shard + "-" + clusterId.substring(0, 12);
  }

  @Override
  public Object[] fields() {
    return new Object[] {FORMAT, clusterId, epoch, copies, nodes, shards, pins};
  }
}
