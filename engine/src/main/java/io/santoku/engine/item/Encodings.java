package io.santoku.engine.item;

import io.santoku.engine.effect.ValueType;

/// Up to what size each type of value keeps its compact form.
///
/// @param integerSetItems the most members of a packed set that holds only integers
/// @param streamTrimStep how many entries an approximate trim removes at a time; zero for any
///   number
/// @param sparseHyperLogLogBytes the longest that a sparse HyperLogLog may be
public record Encodings(
    Packing hash,
    Packing set,
    long integerSetItems,
    Packing sortedSet,
    Packing list,
    long streamTrimStep,
    long sparseHyperLogLogBytes) {
  /// A collection is packed while it has at most `items`, and no name or value over `partBytes`.
  public record Packing(long items, long partBytes) {}

  public static final Encodings DEFAULT =
      new Encodings(
          new Packing(512, 64),
          new Packing(128, 64),
          512,
          new Packing(128, 64),
          new Packing(128, 64),
          100,
          3000);

  /// Streams are never packed.
  private static final Packing NONE = new Packing(0, 0);

  Packing packingOf(ValueType type) {
    return switch (type) {
      case HASH -> hash;
      case SET -> set;
      case SORTED_SET -> sortedSet;
      case LIST -> list;
      case STREAM, STRING -> NONE;
    };
  }
}
