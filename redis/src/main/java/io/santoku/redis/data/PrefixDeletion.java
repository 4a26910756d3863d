package io.santoku.redis.data;

import io.santoku.engine.Databases;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.redis.command.Call;
import io.santoku.redis.command.SteppedJob;
import io.santoku.redis.protocol.ErrorReply;
import io.santoku.redis.protocol.Reply;

/// Deletes the keys of a database that start with a prefix, looking at a few hundred at a time.
final class PrefixDeletion implements SteppedJob {
  private static final int KEYS_PER_STEP = 256;

  private final int database;

  /// A copy, since the request may move between steps.
  private final GrowableBuffer prefix;

  private long cursor;
  private long deleted;

  PrefixDeletion(Call call, Slice prefix) {
    this.database = call.client().database;
    this.prefix = new GrowableBuffer(call.workspace().allocator());
    this.prefix.append(prefix.address(), prefix.length());
  }

  @Override
  public int partition() {
    return Databases.partitionOf(cursor);
  }

  @Override
  public boolean step(Call call) {
    cursor =
        call.databases()
            .deleteMatching(database, cursor, KEYS_PER_STEP, this::hasPrefix, () -> deleted++);
    return cursor != 0;
  }

  @Override
  public void finish(Reply reply) {
    reply.integer(deleted);
  }

  @Override
  public ErrorReply stoppedBy(ErrorReply cause) {
    return new ErrorReply(cause.text() + " (stopped after deleting " + deleted + " keys)");
  }

  @Override
  public void close() {
    prefix.close();
  }

  private boolean hasPrefix(Slice key) {
    return key.length() >= prefix.length()
        && Memory.equal(key.address(), prefix.address(), prefix.length());
  }
}
