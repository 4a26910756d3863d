package io.santoku.redis.command;

import io.santoku.engine.shard.Shard;

/// The cursor of a scan that goes through a cluster's shards in turn:
///
///     (copy << 32 | position) * shard count + shard
///
/// Each copy of a shard hashes with secrets of its own, so a position means nothing to another.
/// `copy` is a fingerprint of them, by which a new leader knows to start its shard again: keys may
/// then come twice, but none is missed. The whole stays below 2^53, which a double can hold.
public final class ShardCursor {
  private static final int POSITION_BITS = 32;
  private static final int OTHER_BITS = 21;

  /// The bits beyond are the finest of a place in hash order, so losing them only repeats keys.
  private static final long POSITION_MASK = (1L << POSITION_BITS) - 1;

  private final Shard shard;
  private final long copy;

  /// `sample` is the [hash][Store#hash] that the shard's store gives some fixed key.
  public ShardCursor(Shard shard, long sample) {
    this.shard = shard;
    this.copy = Long.remainderUnsigned(sample, (1L << OTHER_BITS) / shard.count());
  }

  public static int shardOf(long cursor, int shardCount) {
    return (int) Long.remainderUnsigned(cursor, shardCount);
  }

  /// The store's own cursor, which is zero unless the client's came from this copy.
  public long positionOf(long cursor) {
    long rest = Long.divideUnsigned(cursor, shard.count());
    boolean isOwn =
        shardOf(cursor, shard.count()) == shard.number() && rest >>> POSITION_BITS == copy;
    return isOwn ? rest & POSITION_MASK : 0;
  }

  /// The client's cursor. At the end of this shard, that is the start of the next.
  public long cursorAt(long position) {
    return position == 0
        ? (shard.number() + 1) % shard.count()
        : (copy << POSITION_BITS | (position & POSITION_MASK)) * shard.count() + shard.number();
  }
}
