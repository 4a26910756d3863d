package io.santoku.engine.shard;

/// One of a cluster's `count` shards, which divide the [Slots] into ranges as equal as can be.
public record Shard(int number, int count) {
  public static final int MAX_COUNT = 1024;

  /// The number of the placement group, which every node has. It owns no slot, and holds what is
  /// the same everywhere: the nodes, the users and the schema.
  public static final int HOME = -1;

  public static Shard home() {
    return new Shard(HOME, 0);
  }

  public static int numberOf(int slot, int count) {
    return slot * count / Slots.COUNT;
  }

  public boolean isHome() {
    return number == HOME;
  }

  public boolean owns(int slot) {
    return slot >= 0 && numberOf(slot, count) == number;
  }

  public int firstSlot() {
    return Math.ceilDiv(number * Slots.COUNT, count);
  }

  public int lastSlot() {
    return Math.ceilDiv((number + 1) * Slots.COUNT, count) - 1;
  }

  /// Its place among a node's stores, from zero. It is also its journal's number.
  public int index() {
    return number - HOME;
  }
}
