package io.santoku.redis.cluster;

import io.santoku.engine.Databases;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.shard.Slots;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.SteppedJob;
import io.santoku.redis.protocol.BulkList;
import io.santoku.redis.protocol.Reply;
import org.jspecify.annotations.Nullable;

/// Finds a slot's keys among all those of its shard. Slots never move by themselves, so an index by
/// slot would cost every write and serve only this.
final class SlotScan implements SteppedJob {
  private static final int KEYS_PER_STEP = 256;

  private final int slot;
  private final long limit;

  /// Null if they are only counted.
  private final @Nullable BulkList keys;

  private long cursor;
  private long found;

  private SlotScan(int slot, long limit, @Nullable BulkList keys) {
    this.slot = slot;
    this.limit = limit;
    this.keys = keys;
  }

  static SlotScan counting(int slot) {
    return new SlotScan(slot, Long.MAX_VALUE, null);
  }

  static SlotScan listing(int slot, long limit, Call call) {
    return new SlotScan(slot, limit, new BulkList(call.server().network().allocator()));
  }

  @Override
  public int partition() {
    return Databases.partitionOf(cursor);
  }

  @Override
  public boolean step(Call call) {
    cursor = call.databases().scan(0, cursor, KEYS_PER_STEP, (key, _) -> visit(key));
    return cursor != 0 && found < limit;
  }

  @Override
  public void finish(Reply reply) {
    if (keys == null) {
      reply.integer(found);
    } else {
      reply.array(keys);
    }
  }

  @Override
  public void close() {
    if (keys != null) {
      keys.close();
    }
  }

  private void visit(Slice key) {
    if (found < limit && Slots.of(key.address(), key.length()) == slot) {
      found++;
      if (keys != null) {
        keys.add(key);
      }
    }
  }
}
