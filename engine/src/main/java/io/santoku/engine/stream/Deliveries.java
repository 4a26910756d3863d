package io.santoku.engine.stream;

import io.santoku.engine.effect.Cause;

/// Hands a group's entries to one of its consumers. Each method adds their IDs to a list.
public final class Deliveries {
  private final StreamValue stream;
  private final ConsumerGroup group;
  private final StreamConsumer consumer;
  private final PendingEntry pending;
  private final StreamId last = new StreamId();

  /// It works on whichever group and consumer these handles are on.
  public Deliveries(ConsumerGroup group, StreamConsumer consumer) {
    this.stream = group.stream;
    this.group = group;
    this.consumer = consumer;
    this.pending = new PendingEntry(group);
  }

  /// Delivers entries that the group has not yet had, and returns how many.
  public int deliverNew(long maxCount, boolean awaitsAck, long nowMillis, IdList ids) {
    int first = ids.size();
    long entriesRead = group.entriesRead();
    long index = stream.countUpTo(last.set(group.lastDeliveredId()));
    EntryCursor entries = stream.entries();
    for (boolean more = entries.seek(index);
        more && ids.size() - first < maxCount;
        more = entries.next()) {
      StreamId id = entries.id();
      ids.add(id);
      entriesRead = Progress.afterReading(id, last, entriesRead, stream);
      last.set(id);
    }
    for (int i = first; awaitsAck && i < ids.size(); i++) {
      pending.find(ids.get(i)); // It may have an owner, if the group was moved back.
      pending.assign(consumer, nowMillis, 1);
    }
    int count = ids.size() - first;
    consumer.noteVisit(nowMillis, awaitsAck && count > 0);
    if (count > 0) {
      group.moveTo(last, entriesRead, Cause.NONE);
    }
    return count;
  }

  /// Delivers again what the consumer has pending after an ID, and returns how many. An entry that
  /// is gone is listed, but does not count as delivered.
  public int redeliver(StreamId after, long maxCount, long nowMillis, IdList ids) {
    int first = ids.size();
    for (boolean more = last.set(after).increment() && pending.seekOf(consumer, last);
        more && ids.size() - first < maxCount;
        more = pending.nextOf(consumer)) {
      ids.add(pending.id());
      if (stream.contains(pending.id())) {
        pending.save(nowMillis, pending.deliveries() + 1);
      }
    }
    consumer.noteVisit(nowMillis, false);
    return ids.size() - first;
  }
}
