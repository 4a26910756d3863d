package io.santoku.cluster.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The successor of a [Placement], while it is being decided. Nothing may act on it.
public final class Draft {
  private final Placement base;
  private final Map<String, PlacedNode> nodes = new TreeMap<>();
  private final List<Assignment> shards;
  private final Map<Integer, Copy> pins;
  private int copies;

  public Draft(Placement base) {
    this.base = base;
    this.shards = new ArrayList<>(base.shards());
    this.pins = new TreeMap<>(base.pins());
    this.copies = base.copies();
    base.nodes().forEach(this::put);
  }

  public String clusterId() {
    return base.clusterId();
  }

  public int epoch() {
    return Math.incrementExact(base.epoch());
  }

  public int copies() {
    return copies;
  }

  public void setCopies(int copies) {
    this.copies = copies;
  }

  /// By name.
  public List<PlacedNode> nodes() {
    return List.copyOf(nodes.values());
  }

  public @Nullable PlacedNode node(String name) {
    return nodes.get(name);
  }

  public void put(PlacedNode node) {
    nodes.put(node.name(), node);
  }

  public void forget(String name) {
    nodes.remove(name);
  }

  public int shardCount() {
    return shards.size();
  }

  public Assignment shard(int number) {
    return shards.get(number);
  }

  public void assign(int shard, List<Copy> voters, @Nullable Move move) {
    Assignment old = shards.get(shard);
    boolean isAsFounded = old.isAsFounded() && old.voters().equals(voters);
    shards.set(shard, new Assignment(epoch(), voters, isAsFounded, move));
    pins.computeIfPresent(shard, (_, pinned) -> voters.contains(pinned) ? pinned : null);
  }

  /// Null unless a voter is pinned.
  public @Nullable Copy pinOf(int shard) {
    return pins.get(shard);
  }

  /// It lasts as long as the copy is a voter.
  public void pin(int shard, Copy voter) {
    pins.put(shard, voter);
  }

  public void unpin(int shard) {
    pins.remove(shard);
  }

  /// It equals the base if nothing has changed.
  public Placement finish() {
    boolean isSame =
        copies == base.copies()
            && nodes().equals(base.nodes())
            && shards.equals(base.shards())
            && pins.equals(base.pins());
    return isSame ? base : new Placement(base.clusterId(), epoch(), copies, nodes(), shards, pins);
  }
}
