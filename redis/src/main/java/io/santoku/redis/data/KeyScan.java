package io.santoku.redis.data;

import io.santoku.engine.Databases;
import io.santoku.engine.Store;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.shard.Shard;
import io.santoku.network.text.Glob;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.ShardCursor;
import io.santoku.redis.command.SteppedJob;
import io.santoku.redis.protocol.BulkList;
import io.santoku.redis.protocol.Reply;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;

/// Gathers the keys of a database that match a pattern, a few hundred at a time.
final class KeyScan implements SteppedJob {
  private static final int KEYS_PER_STEP = 256;

  private final int database;
  private final ScanOptions options;
  private final boolean repliesWithCursor;
  private final BulkList matches;

  /// Null outside a cluster.
  private final @Nullable ShardCursor shardCursor;

  private long cursor;
  private long keysLeft;

  private KeyScan(Call call, ScanOptions options, long cursor, boolean repliesWithCursor) {
    this.database = call.client().database;
    this.options = options;
    this.shardCursor = shardCursorOf(call);
    this.cursor = shardCursor == null ? cursor : shardCursor.positionOf(cursor);
    this.keysLeft = options.count();
    this.repliesWithCursor = repliesWithCursor;
    this.matches = new BulkList(call.server().network().allocator());
  }

  static KeyScan ofEverything(Call call, Glob pattern) {
    return new KeyScan(
        call,
        new ScanOptions(pattern, Long.MAX_VALUE, EnumSet.allOf(ValueType.class), false),
        0,
        false);
  }

  /// Looks at about as many keys as the options ask for, matching or not.
  static KeyScan from(long cursor, Call call, ScanOptions options) {
    return new KeyScan(call, options, cursor, true);
  }

  @Override
  public int partition() {
    return Databases.partitionOf(cursor);
  }

  @Override
  public boolean step(Call call) {
    int wanted = (int) Math.min(keysLeft, KEYS_PER_STEP);
    cursor = call.databases().scan(database, cursor, wanted, this::visit);
    return cursor != 0 && keysLeft > 0;
  }

  @Override
  public void finish(Reply reply) {
    if (repliesWithCursor) {
      reply.array(2);
      reply.bulk(Long.toString(shardCursor == null ? cursor : shardCursor.cursorAt(cursor)));
    }
    reply.array(matches);
  }

  @Override
  public void close() {
    matches.close();
  }

  private static @Nullable ShardCursor shardCursorOf(Call call) {
    Store store = call.server().store();
    Shard shard = store.shard();
    if (shard == null) {
      return null;
    }
    Slice sample = call.offHeap(0);
    return new ShardCursor(shard, store.hash(sample.address(), sample.length()));
  }

  private void visit(Slice key, ValueType type) {
    keysLeft--;
    if (options.types().contains(type) && options.matches(key)) {
      matches.add(key);
    }
  }
}
