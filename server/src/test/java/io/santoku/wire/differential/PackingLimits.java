package io.santoku.wire.differential;

import io.santoku.wire.Command;
import java.util.List;

/// The settings that say when a value leaves its compact form. Set low, they make short sequences
/// reach the forms that large values have.
final class PackingLimits {
  private record Limit(String name, int usual, int leastLow, int mostLow) {}

  private static final List<Limit> ALL =
      List.of(
          new Limit("hash-max-listpack-entries", 512, 0, 4),
          new Limit("hash-max-listpack-value", 64, 4, 16),
          new Limit("set-max-intset-entries", 512, 0, 4),
          new Limit("set-max-listpack-entries", 128, 0, 4),
          new Limit("set-max-listpack-value", 64, 4, 16),
          new Limit("zset-max-listpack-entries", 128, 0, 4),
          new Limit("zset-max-listpack-value", 64, 4, 16),
          new Limit("list-max-listpack-size", -2, 1, 4),
          new Limit("stream-node-max-entries", 100, 1, 4),
          new Limit("hll-sparse-max-bytes", 3000, 0, 120));

  private PackingLimits() {}

  static Command usual() {
    return Command.of(
        "CONFIG", "SET", ALL.stream().map(limit -> List.of(limit.name(), limit.usual())).toList());
  }

  static Command low(Dice dice) {
    return Command.of(
        "CONFIG",
        "SET",
        ALL.stream()
            .map(limit -> List.of(limit.name(), dice.between(limit.leastLow(), limit.mostLow())))
            .toList());
  }
}
