package io.santoku.redis.blocking;

import io.santoku.engine.effect.ValueType;
import io.santoku.engine.lock.PartitionLocks;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/// The rivals that wait for one key, oldest first. It is guarded by its [WaitingRoom].
final class Line {
  record Id(int database, long keyHash, ValueType type, boolean endsWithKey, Object rivals) {}

  final Id id;
  final SequencedSet<BlockedClient> clients = new LinkedHashSet<>(2);

  /// Null unless the key may have something for the first of them.
  @Nullable Offer offer;

  Line(Id id) {
    this.id = id;
  }

  int partition() {
    return PartitionLocks.partitionOf(id.keyHash);
  }

  boolean wants(@Nullable ValueType held) {
    return id.endsWithKey || held == id.type;
  }
}
