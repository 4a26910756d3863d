package io.santoku.sql.shard;

import static java.util.stream.Collectors.joining;

import io.santoku.engine.space.Space;
import io.santoku.sql.expression.Frame;
import io.santoku.sql.plan.Bound;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/// Where one run of a statement has its rows.
///
/// @param shards all that it may need; none if any will do
/// @param obstacle what it is and what to do instead, if it cannot run on one shard
record Destination(BitSet shards, @Nullable String obstacle) {
  static Destination of(Reach reach, Frame frame, int shardCount, boolean writes) {
    var pins = new Pins(reach, frame, shardCount);
    var shards = new BitSet();
    String obstacle = null;
    for (Reach.Use use : reach.uses.values()) {
      shards.or(pins.shardsOf(use));
      if (obstacle == null && shardCount > 1 && !pins.isKnown(use)) {
        obstacle =
            "%s; give %s with = and a constant or a parameter"
                .formatted(kindOf(reach, writes, "without its shard key"), keyOf(use.space()));
      }
    }
    for (Reach.Insertion insertion : reach.insertions) {
      String hindrance = add(insertion, reach, pins, shards);
      if (hindrance != null && shardCount > 1) {
        shards.set(0, shardCount);
        obstacle = hindrance;
      }
    }
    if (obstacle == null && shards.cardinality() > 1) {
      obstacle =
          kindOf(reach, writes, "whose rows are on different shards")
              + "; send a statement for each value of the shard key";
    }
    return new Destination(shards, obstacle);
  }

  /// Its first shard. If any will do, they take turns at random, which spreads generated keys.
  int shard(int shardCount) {
    return shards.isEmpty()
        ? ThreadLocalRandom.current().nextInt(shardCount)
        : shards.nextSetBit(0);
  }

  /// Whether another shard's rows could make no difference to it.
  boolean isWithin(int shard) {
    return obstacle == null && (shards.isEmpty() || shards.get(shard));
  }

  /// Returns why the shards of its rows cannot be told, if so. A shard itself refuses a row from a
  /// query that belongs to another.
  private static @Nullable String add(
      Reach.Insertion insertion, Reach reach, Pins pins, BitSet shards) {
    Space space = insertion.space();
    List<List<Bound>> keys = insertion.keys();
    if (space.viewSql() != null) {
      return "an INSERT into view " + space.name() + "; insert into its tables";
    } else if (keys == null) {
      return reach.uses.isEmpty()
          ? "an INSERT from a SELECT that no shard key pins; list its rows with VALUES"
          : null;
    }
    BitSet needed = pins.shardsOf(space, keys);
    if (needed == null) {
      return "an INSERT whose shard key is not known before it runs; give %s as a constant or a parameter"
          .formatted(keyOf(space));
    }
    shards.or(needed);
    return null;
  }

  private static String kindOf(Reach reach, boolean writes, String flaw) {
    String kind;
    if (!reach.insertions.isEmpty()) {
      kind = reach.uses.isEmpty() ? "an INSERT" : "an INSERT from a SELECT";
    } else if (writes) {
      kind = "an UPDATE or DELETE";
    } else {
      kind = reach.scatter() != null ? "a query" : "a join, subquery or compound query";
    }
    return kind + " " + flaw;
  }

  private static String keyOf(Space space) {
    return ShardKeys.fieldsOf(space).stream()
        .map(field -> space.fields().get(field).name())
        .collect(joining(", ", space.name() + "'s (", ")"));
  }
}
