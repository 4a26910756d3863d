package io.santoku.engine.stream;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.memory.Slice;

/// A handle on an entry that a group has delivered and not had acknowledged. The entry itself may
/// be gone from the stream.
///
///     | owner's section | deliveredMillis | deliveries |
///
/// Every move is a search from the last ID, so a walk may change the stream as it goes.
///
/// The record says who the owner is, and the owner's section is only an index. An ID enters the
/// index first and leaves it last, so a change that runs out of memory halfway leaves at worst a
/// stale ID there, which walks pass over.
public final class PendingEntry {
  private final ConsumerGroup group;
  private final Sections sections;
  private final StreamId id = new StreamId();
  private long owner;
  private long deliveredMillis;
  private long deliveries;

  public PendingEntry(ConsumerGroup group) {
    this.group = group;
    this.sections = group.stream.sections;
  }

  /// Goes to an ID, and returns whether it is pending. If not, it may be [made so][#assign].
  public boolean find(StreamId wanted) {
    id.set(wanted);
    owner = Sections.NONE;
    return sections.find(group.pendingSection(), sections.nameOf(id)) && load();
  }

  /// Goes to the first one that is not before an ID.
  public boolean seek(StreamId from) {
    return sections.seek(group.pendingSection(), sections.nameOf(from)) && load();
  }

  public boolean first() {
    return seek(id.set(0, 0));
  }

  public boolean next() {
    return id.increment() && seek(id);
  }

  public boolean last() {
    long count = group.pendingCount();
    return count > 0 && sections.seek(group.pendingSection(), count - 1) && load();
  }

  /// As [#seek], among those that one consumer owns.
  public boolean seekOf(StreamConsumer consumer, StreamId from) {
    id.set(from);
    do {
      if (!sections.seek(consumer.section(), sections.nameOf(id))) {
        return false;
      }
      if (find(id.readFrom(sections.items.name())) && owner == consumer.section()) {
        return true;
      }
    } while (id.increment());
    return false;
  }

  public boolean firstOf(StreamConsumer consumer) {
    return seekOf(consumer, id.set(0, 0));
  }

  public boolean nextOf(StreamConsumer consumer) {
    return id.increment() && seekOf(consumer, id);
  }

  /// Adds to an empty list the first IDs that a consumer owns.
  public IdList listOf(StreamConsumer consumer, long maxCount, IdList ids) {
    for (boolean more = firstOf(consumer); more && ids.size() < maxCount; more = nextOf(consumer)) {
      ids.add(id);
    }
    return ids;
  }

  public StreamId id() {
    return id;
  }

  public boolean hasOwner() {
    return owner != Sections.NONE;
  }

  /// The view is good until the next search of the stream.
  public Slice ownerName() {
    return sections.find(owner, sections.empty) ? sections.items.value() : sections.empty;
  }

  public long deliveredMillis() {
    return deliveredMillis;
  }

  public long deliveries() {
    return deliveries;
  }

  /// Makes the ID pending for a consumer, whether or not it was for any.
  public void assign(StreamConsumer consumer, long millis, long count) {
    long former = owner;
    owner = consumer.section();
    if (owner != former) {
      sections.put(owner, sections.nameOf(id), sections.empty, Cause.NONE);
    }
    save(millis, count);
    if (owner != former) {
      unindex(former);
    }
  }

  /// Sets the last delivery and leaves the owner. While a stream is drafted, there may be none yet.
  public void save(long millis, long count) {
    deliveredMillis = millis;
    deliveries = count;
    sections
        .newRecord()
        .with(owner)
        .with(deliveredMillis)
        .with(deliveries)
        .putRecord(group.pendingSection(), sections.nameOf(id), Cause.NONE);
  }

  public void remove() {
    sections.remove(group.pendingSection(), sections.nameOf(id), Cause.NONE);
    unindex(owner);
  }

  /// Removes an ID, and returns whether it was pending.
  public boolean acknowledge(StreamId acknowledged) {
    boolean wasPending = find(acknowledged);
    if (wasPending) {
      remove();
    }
    return wasPending;
  }

  private void unindex(long section) {
    if (section != Sections.NONE) {
      sections.remove(section, sections.nameOf(id), Cause.NONE);
    }
  }

  private boolean load() {
    id.readFrom(sections.items.name());
    VarintReader record = sections.record();
    owner = record.next();
    deliveredMillis = record.next();
    deliveries = record.next();
    return true;
  }
}
