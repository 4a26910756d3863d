package io.santoku.engine.stream;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.memory.Slice;

/// A handle on one consumer of the group that a [ConsumerGroup] is on. Names are as there.
///
///     | section | seenMillis | activeMillis |
public final class StreamConsumer {
  /// The [#activeMillis] of one that has not yet been given an entry.
  public static final long NEVER = -1;

  private final ConsumerGroup group;
  private final Sections sections;
  private final PendingEntry pending;
  private final Slice name = new Slice();
  private long section;
  private long seenMillis;
  private long activeMillis;

  public StreamConsumer(ConsumerGroup group) {
    this.group = group;
    this.sections = group.stream.sections;
    this.pending = new PendingEntry(group);
  }

  static long sectionIn(VarintReader record) {
    return record.next();
  }

  public boolean find(Slice wanted) {
    return sections.find(group.consumerSection(), wanted) && load(wanted);
  }

  public boolean seek(long index) {
    return sections.seek(group.consumerSection(), index) && load(sections.items.name());
  }

  /// Adds a consumer with an unused name.
  public void create(Slice newName, long seen, long active) {
    name.wrap(newName.address(), newName.length());
    section = group.stream.newSections(1, Cause.XGROUP_CREATECONSUMER);
    sections.put(section, sections.empty, name, Cause.NONE);
    save(seen, active);
  }

  public void findOrCreate(Slice wanted, long nowMillis) {
    if (!find(wanted)) {
      create(wanted, nowMillis, NEVER);
    }
  }

  public Slice name() {
    return name;
  }

  /// When it last asked for entries.
  public long seenMillis() {
    return seenMillis;
  }

  /// When it last became the owner of one, or [#NEVER].
  public long activeMillis() {
    return activeMillis;
  }

  public long pendingCount() {
    return sections.size(section) - 1; // Its name is there too.
  }

  /// Notes that it has asked for entries, and whether it has come to own any.
  public void noteVisit(long nowMillis, boolean wasActive) {
    long active = wasActive ? nowMillis : activeMillis;
    if (seenMillis != nowMillis || activeMillis != active) {
      save(nowMillis, active);
    }
  }

  /// Removes the consumer and the pending entries that it owns. Returns how many those were.
  public long delete() {
    long owned = 0;
    for (boolean more = pending.firstOf(this); more; more = pending.nextOf(this)) {
      pending.remove();
      owned++;
    }
    sections.remove(group.consumerSection(), name, Cause.XGROUP_DELCONSUMER);
    sections.clear(section, Cause.NONE);
    return owned;
  }

  long section() {
    return section;
  }

  private void save(long seen, long active) {
    seenMillis = seen;
    activeMillis = active;
    sections
        .newRecord()
        .with(section)
        .with(seenMillis)
        .with(activeMillis)
        .putRecord(group.consumerSection(), name, Cause.NONE);
  }

  private boolean load(Slice itsName) {
    name.wrap(itsName.address(), itsName.length());
    VarintReader record = sections.record();
    section = sectionIn(record);
    seenMillis = record.next();
    activeMillis = record.next();
    return true;
  }
}
