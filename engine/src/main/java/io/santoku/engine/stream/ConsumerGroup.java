package io.santoku.engine.stream;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.memory.Slice;

/// A handle on one consumer group of an open stream.
///
///     | section | lastDeliveredId | entriesRead |
public final class ConsumerGroup {
  /// One for its consumers, and one for its pending entries.
  private static final int SECTIONS = 2;

  final StreamValue stream;

  private final Sections sections;
  private final Slice name = new Slice();
  private final StreamId lastDeliveredId = new StreamId();
  private long section;
  private long entriesRead;

  public ConsumerGroup(StreamValue stream) {
    this.stream = stream;
    this.sections = stream.sections;
  }

  /// How many groups the stream has.
  public long count() {
    return sections.size(Sections.GROUPS);
  }

  /// The bytes of the name must stay where they are while the handle is in use.
  public boolean find(Slice wanted) {
    return sections.find(Sections.GROUPS, wanted) && load(wanted);
  }

  /// Goes to a group by its place in the order of names, up to the [#count]. A group that is found
  /// so must not be moved or destroyed, and its name is good only until the stream changes.
  public boolean seek(long index) {
    return sections.seek(Sections.GROUPS, index) && load(sections.items.name());
  }

  /// Adds a group with an unused name, as [#find] takes it, and the stream itself if need be.
  public void create(Slice newName, StreamId lastDelivered, long read) {
    name.wrap(newName.address(), newName.length());
    section = stream.newSections(SECTIONS, Cause.XGROUP_CREATE);
    moveTo(lastDelivered, read, Cause.XGROUP_CREATE);
  }

  public Slice name() {
    return name;
  }

  public StreamId lastDeliveredId() {
    return lastDeliveredId;
  }

  /// It may be [Progress#UNKNOWN].
  public long entriesRead() {
    return entriesRead;
  }

  public boolean hasLag() {
    return Progress.hasLag(lastDeliveredId, entriesRead, stream);
  }

  /// How many entries are yet to be delivered, if it [can be told][#hasLag].
  public long lag() {
    return Progress.lag(lastDeliveredId, entriesRead, stream);
  }

  public boolean hasUndelivered() {
    return stream.countUpTo(lastDeliveredId) < stream.length();
  }

  public long consumerCount() {
    return sections.size(consumerSection());
  }

  public long pendingCount() {
    return sections.size(pendingSection());
  }

  public void moveTo(StreamId lastDelivered, long read, Cause cause) {
    lastDeliveredId.set(lastDelivered);
    entriesRead = read;
    sections
        .newRecord()
        .with(section)
        .with(lastDeliveredId)
        .with(entriesRead)
        .putRecord(Sections.GROUPS, name, cause);
  }

  /// Removes the group, with its consumers and pending entries.
  public void destroy() {
    sections.remove(Sections.GROUPS, name, Cause.XGROUP_DESTROY);
    while (sections.seek(consumerSection(), sections.empty)) {
      sections.clear(StreamConsumer.sectionIn(sections.record()), Cause.NONE);
      sections.seek(consumerSection(), sections.empty);
      sections.remove(consumerSection(), sections.items.name(), Cause.NONE);
    }
    sections.clear(pendingSection(), Cause.NONE);
  }

  long consumerSection() {
    return section;
  }

  long pendingSection() {
    return section + 1;
  }

  private boolean load(Slice itsName) {
    name.wrap(itsName.address(), itsName.length());
    VarintReader record = sections.record();
    section = record.next();
    lastDeliveredId.set(record.next(), record.next());
    entriesRead = record.next();
    return true;
  }
}
