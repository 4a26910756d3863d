package io.santoku.redis.data;

import io.santoku.engine.Databases;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.SteppedJob;
import io.santoku.redis.protocol.BulkList;
import io.santoku.redis.protocol.Reply;
import io.santoku.redis.text.Glob;
import org.jspecify.annotations.Nullable;

/// Gathers the keys of a database that match a pattern, a few hundred at a time.
final class KeyScan implements SteppedJob {
  private static final int KEYS_PER_STEP = 256;

  private final int database;
  private final @Nullable Glob pattern;
  private final boolean repliesWithCursor;
  private final BulkList matches;
  private long cursor;
  private long keysLeft;

  /// With no pattern, nothing matches.
  private KeyScan(
      Call call, @Nullable Glob pattern, long cursor, long count, boolean repliesWithCursor) {
    this.database = call.client().database;
    this.pattern = pattern;
    this.cursor = cursor;
    this.keysLeft = count;
    this.repliesWithCursor = repliesWithCursor;
    this.matches = new BulkList(call.server().network().allocator());
  }

  static KeyScan ofEverything(Call call, Glob pattern) {
    return new KeyScan(call, pattern, 0, Long.MAX_VALUE, false);
  }

  /// Looks at about `count` keys, matching or not.
  static KeyScan from(long cursor, long count, Call call, @Nullable Glob pattern) {
    return new KeyScan(call, pattern, cursor, count, true);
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
      reply.bulk(Long.toString(cursor));
    }
    reply.array(matches);
  }

  @Override
  public void close() {
    matches.close();
  }

  private void visit(Slice key) {
    keysLeft--;
    if (pattern != null
        && (pattern.matchesEverything() || pattern.matches(key.toByteArray(), key.length()))) {
      matches.add(key);
    }
  }
}
