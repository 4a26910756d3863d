package io.santoku.redis.rdb;

import io.santoku.engine.Entry;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.stream.ConsumerGroup;
import io.santoku.engine.stream.PendingEntry;
import io.santoku.engine.stream.StreamConsumer;
import io.santoku.engine.stream.StreamId;
import io.santoku.engine.stream.StreamValue;

/// Writes a stream in a form up to [RdbType#STREAM_3], as [StreamReader] describes it.
final class StreamWriter implements AutoCloseable {
  private final StreamValue stream;
  private final ConsumerGroup group;
  private final StreamConsumer consumer;
  private final PendingEntry pending;
  private final StreamNodeWriter nodes;
  private RdbType form = RdbType.STREAM_3;

  StreamWriter(Transaction transaction, Allocator allocator) {
    stream = new StreamValue(transaction, allocator);
    group = new ConsumerGroup(stream);
    consumer = new StreamConsumer(group);
    pending = new PendingEntry(group);
    nodes = new StreamNodeWriter(allocator);
  }

  void write(RdbType type, Entry entry, RdbOutput output) {
    form = type;
    nodes.write(stream.open(entry), output);
    output.length(stream.length());
    writeId(stream.lastId(), output);
    if (form != RdbType.STREAM) {
      writeId(stream.firstId(), output);
      writeId(stream.maxDeletedId(), output);
      output.length(stream.entriesAdded());
    }
    output.length(group.count());
    for (long i = 0; group.seek(i); i++) {
      writeGroup(output);
    }
  }

  @Override
  public void close() {
    stream.close();
    nodes.close();
  }

  private void writeGroup(RdbOutput output) {
    output.string(group.name());
    writeId(group.lastDeliveredId(), output);
    if (form != RdbType.STREAM) {
      output.length(group.entriesRead());
    }
    output.length(group.pendingCount());
    for (boolean more = pending.first(); more; more = pending.next()) {
      output.streamId(pending.id());
      output.millis(pending.deliveredMillis());
      output.length(pending.deliveries());
    }
    output.length(group.consumerCount());
    for (long i = 0; consumer.seek(i); i++) {
      writeConsumer(output);
    }
  }

  private void writeConsumer(RdbOutput output) {
    output.string(consumer.name());
    output.millis(consumer.seenMillis());
    if (form == RdbType.STREAM_3) {
      output.millis(consumer.activeMillis());
    }
    output.length(consumer.pendingCount());
    for (boolean more = pending.firstOf(consumer); more; more = pending.nextOf(consumer)) {
      output.streamId(pending.id());
    }
  }

  private static void writeId(StreamId id, RdbOutput output) {
    output.length(id.millis());
    output.length(id.sequence());
  }
}
