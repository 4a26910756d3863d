package io.santoku.redis.stream;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.stream.EntryCursor;
import io.santoku.engine.stream.IdList;
import io.santoku.engine.stream.StreamId;
import io.santoku.engine.stream.StreamValue;
import io.santoku.redis.protocol.Reply;

/// Puts IDs, and the entries of the open stream, into replies.
final class EntryWriter implements AutoCloseable {
  private final StreamValue stream;
  private final GrowableBuffer text;

  EntryWriter(StreamValue stream, Allocator allocator) {
    this.stream = stream;
    this.text = new GrowableBuffer(allocator);
    text.reserve(Ids.MAX_BYTES);
  }

  void id(StreamId id, Reply reply) {
    reply.bulk(text.address(), (int) (Ids.write(text.address(), id) - text.address()));
  }

  void ids(IdList ids, Reply reply) {
    reply.array(ids.size());
    for (int i = 0; i < ids.size(); i++) {
      id(ids.get(i), reply);
    }
  }

  /// The entry at an index, or nil.
  void entry(long index, Reply reply) {
    EntryCursor entries = stream.entries();
    if (entries.seek(index)) {
      entry(entries, reply);
    } else {
      reply.nil();
    }
  }

  /// An array of adjacent entries, which must exist.
  void range(long firstIndex, long count, boolean isBackwards, Reply reply) {
    reply.array(count);
    EntryCursor entries = stream.entries();
    boolean more = entries.seek(firstIndex);
    for (long left = count; more && left > 0; left--) {
      entry(entries, reply);
      more = isBackwards ? entries.previous() : entries.next();
    }
  }

  /// An array of the entries with some of these IDs. One that is gone has nil for its fields.
  void listed(IdList ids, int first, int count, Reply reply) {
    reply.array(count);
    EntryCursor entries = stream.entries();
    boolean isOnEntry = false;
    for (int i = first; i < first + count; i++) {
      StreamId id = ids.get(i);
      isOnEntry = (isOnEntry && entries.next() && entries.id().isSameAs(id)) || entries.find(id);
      if (isOnEntry) {
        entry(entries, reply);
      } else {
        reply.array(2);
        id(id, reply);
        reply.nilArray();
      }
    }
  }

  /// Starts the reply to a read, in which this many streams are then [named][#key].
  static void streams(int count, Reply reply) {
    if (reply.version() == 2) {
      reply.array(count);
    } else {
      reply.map(count);
    }
  }

  static void key(Slice key, Reply reply) {
    if (reply.version() == 2) {
      reply.array(2);
    }
    reply.bulk(key);
  }

  @Override
  public void close() {
    text.close();
  }

  private void entry(EntryCursor entries, Reply reply) {
    reply.array(2);
    id(entries.id(), reply);
    long fields = entries.openFields();
    reply.array(2 * fields);
    for (long i = 0; i < fields; i++) {
      reply.bulk(entries.nextName());
      reply.bulk(entries.nextValue());
    }
  }
}
