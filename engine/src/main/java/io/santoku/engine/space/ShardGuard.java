package io.santoku.engine.space;

import io.santoku.engine.shard.Shard;
import io.santoku.engine.shard.Slots;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import java.util.Objects;
import java.util.Set;

/// Keeps each of a cluster's stores to its own part: a shard to the tuples of its slots, and the
/// home store to the schema. Thread-safe.
final class ShardGuard {
  final Shard shard;

  /// See [Stakes#fenced]. A space joins it under its own lock.
  volatile Set<Integer> fenced = Set.of();

  ShardGuard(Shard shard) {
    this.shard = shard;
  }

  void checkRead(Space space) {
    if (shard.isHome() && !space.isSystem()) {
      throw ErrorCode.UNSUPPORTED.with(
          "A cluster", "this use of space '%s' outside its shards".formatted(space.name()));
    }
  }

  void checkWrite(Space space) {
    checkRead(space);
    if (space.id() == SystemSpaces.SEQUENCE_DATA) {
      throw cannotSetSequence();
    }
    if (fenced.contains(space.id())) {
      throw ErrorCode.ALTER_SPACE.with(
          space.name(), "it takes no writes until every shard has accepted its new definition");
    }
  }

  /// For a tuple that fits its format.
  void checkPlace(Space space, byte[] tuple) {
    if (!space.isSystem()) {
      checkSlot(space, Objects.requireNonNull(space.shardKey()).slotOfTuple(tuple));
    }
  }

  /// For a valid key that tuples are to equal. To find none here would say nothing of the cluster.
  void checkKey(Space space, Index index, byte[] key) {
    ShardKey shardKey = space.isSystem() ? null : space.shardKey();
    int slot = shardKey == null ? Slots.NONE : shardKey.slotOfKey(index, key);
    if (slot != Slots.NONE) {
      checkSlot(space, slot);
    }
  }

  private void checkSlot(Space space, int slot) {
    if (!shard.owns(slot)) {
      throw ErrorCode.UNSUPPORTED.with(
          "Shard " + shard.number(),
          "a tuple of space '%s' whose shard key belongs to shard %d"
              .formatted(space.name(), Shard.numberOf(slot, shard.count())));
    }
  }

  /// With a follower's code, since it too means that the write is for another instance.
  static BoxException cannotDefine() {
    return new BoxException(
        ErrorCode.READONLY.number(),
        "A shard cannot change the schema, which is the whole cluster's");
  }

  static BoxException cannotSetSequence() {
    return ErrorCode.UNSUPPORTED.with("A cluster", "setting or resetting a sequence");
  }
}
