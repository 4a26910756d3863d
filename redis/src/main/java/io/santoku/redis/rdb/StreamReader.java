package io.santoku.redis.rdb;

import static io.santoku.redis.rdb.ByteReader.require;

import io.santoku.engine.CollectionValue;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.stream.ConsumerGroup;
import io.santoku.engine.stream.PendingEntry;
import io.santoku.engine.stream.Progress;
import io.santoku.engine.stream.StreamConsumer;
import io.santoku.engine.stream.StreamId;
import io.santoku.engine.stream.StreamValue;

/// Reads a stream into a draft. A number in brackets is that of the first form with the part.
///
///     stream:   | nodes | length | last ID | first ID (2) | max deleted ID (2) |
///               | entries added (2) | groups | what XADD IDMP remembers (4) |
///     group:    | name | last ID | entries read (2) | pending entries | consumers |
///               | raw IDs that have no consumer (5) |
///     pending:  | raw ID | delivery time | deliveries |
///     consumer: | name | seen time | active time (3) | raw IDs |
///
/// A plural is a count and that many. An ID is two lengths, or if *raw* its 16 bytes.
final class StreamReader implements AutoCloseable {
  private final StreamValue stream;
  private final ConsumerGroup group;
  private final StreamConsumer consumer;
  private final PendingEntry pending;
  private final StreamNodeReader nodes;
  private final StringSlot name;
  private final Slice noName = new Slice();
  private final StreamId id = new StreamId();
  private final StreamId maxDeletedId = new StreamId();
  private RdbType form = RdbType.STREAM;
  private long streamsWithProducers;

  StreamReader(Transaction transaction, Allocator allocator) {
    stream = new StreamValue(transaction, allocator);
    group = new ConsumerGroup(stream);
    consumer = new StreamConsumer(group);
    pending = new PendingEntry(group);
    nodes = new StreamNodeReader(stream, allocator);
    name = new StringSlot(allocator);
  }

  /// Starts the draft that [#read] fills.
  CollectionValue draft() {
    return stream.draft();
  }

  void read(RdbType type, RdbInput input) {
    form = type;
    try {
      for (long left = input.count(); left > 0; left--) {
        nodes.read(input);
      }
      readCounters(input);
      for (long left = input.count(); left > 0; left--) {
        readGroup(input);
      }
      if (has(RdbType.STREAM_4)) {
        skipProducers(input);
      }
    } finally {
      nodes.trim();
      name.trim();
    }
  }

  long streamsWithProducers() {
    return streamsWithProducers;
  }

  @Override
  public void close() {
    stream.close();
    nodes.close();
    name.close();
  }

  private boolean has(RdbType addition) {
    return form.version() >= addition.version();
  }

  private void readCounters(RdbInput input) {
    require(input.length() == stream.length(), "a stream has the wrong length");
    id.set(input.length(), input.length());
    require(!id.isBefore(stream.lastId()), "a stream has an entry after its last ID");
    long entriesAdded = stream.length();
    maxDeletedId.set(0, 0);
    if (has(RdbType.STREAM_2)) {
      input.skipLengths(2); // The first ID, which the entries have told.
      maxDeletedId.set(input.length(), input.length());
      entriesAdded = input.length();
    }
    stream.setCounters(id, entriesAdded, maxDeletedId, Cause.NONE);
  }

  private void readGroup(RdbInput input) {
    Slice groupName = input.string(name);
    require(!group.find(groupName), "a stream has a group twice");
    id.set(input.length(), input.length());
    group.create(
        groupName, id, has(RdbType.STREAM_2) ? input.length() : Progress.entriesUpTo(id, stream));

    long unowned = input.count();
    for (long left = unowned; left > 0; left--) {
      require(!pending.find(input.streamId(id)), "a group has a pending entry twice");
      pending.save(input.millis(), input.length());
    }
    for (long left = input.count(); left > 0; left--) {
      readConsumer(input);
      unowned -= readOwned(input, input.count());
    }
    long released = has(RdbType.STREAM_5) ? input.count() : 0;
    if (released > 0) {
      // Redis shows what XNACK has released under an empty name. Here a consumer has that name.
      consumer.findOrCreate(noName, 0);
      unowned -= readOwned(input, released);
    }
    require(unowned == 0, "a pending entry has no consumer");
  }

  private void readConsumer(RdbInput input) {
    Slice consumerName = input.string(name);
    require(!consumer.find(consumerName), "a group has a consumer twice");
    long seen = input.millis();
    consumer.create(consumerName, seen, has(RdbType.STREAM_3) ? input.millis() : seen);
  }

  /// Gives pending entries to the consumer, and returns their count.
  private long readOwned(RdbInput input, long count) {
    for (long left = count; left > 0; left--) {
      require(pending.find(input.streamId(id)), "a consumer has an entry that is not pending");
      require(!pending.hasOwner(), "a pending entry has two consumers");
      pending.assign(consumer, pending.deliveredMillis(), pending.deliveries());
    }
    return count;
  }

  /// Only `XADD IDMP` could use this, and that is refused.
  private void skipProducers(RdbInput input) {
    input.skipLengths(2); // For how long, and how many, are remembered.
    long producers = input.count();
    streamsWithProducers += Long.signum(producers);
    for (; producers > 0; producers--) {
      input.string(name);
      for (long messages = input.count(); messages > 0; messages--) {
        input.string(name);
        input.skipLengths(2); // The ID that it got.
      }
    }
    input.skipLengths(2); // How many were added, and how many were duplicates.
  }
}
