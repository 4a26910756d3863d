package io.santoku.engine.stream;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.EffectReader;
import io.santoku.engine.effect.VarintReader;
import io.santoku.engine.item.Items;
import io.santoku.engine.memory.Slice;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Tells what one transaction's effects on one stream mean, in terms of entries and groups.
///
/// Effects name groups and consumers by their [Sections], which are looked up in the stream as the
/// transaction has left it. A section is never used twice, so one that is not there belongs to
/// something that the transaction has removed, and changes to it can be passed over. So are the
/// times at which consumers were seen.
public final class StreamChanges {
  /// The arguments are good only during the call.
  public interface Visitor {
    void added(StreamId id, List<Slice> namesAndValues);

    /// The stream's highest deleted ID is now at least this one.
    void deleted(StreamId id);

    /// Every entry up to this one is gone.
    void trimmed(StreamId last);

    void countersSet(StreamId lastId, long entriesAdded, StreamId maxDeletedId);

    /// A new group may bring the stream with it.
    void groupPut(Slice group, StreamId lastDelivered, long entriesRead, boolean isNew);

    void groupRemoved(Slice group);

    /// It may exist already.
    void consumerAdded(Slice group, Slice consumer);

    void consumerRemoved(Slice group, Slice consumer);

    /// The entry exists.
    void assigned(Slice group, Slice consumer, StreamId id, long deliveredMillis, long deliveries);

    void acknowledged(Slice group, StreamId id);
  }

  /// The group that has a section, for its consumers or else its pending entries.
  private record Owner(Slice group, boolean holdsPending) {}

  private final VarintReader input = new VarintReader();
  private final VarintReader record = new VarintReader();
  private final Slice name = new Slice();
  private final Slice value = new Slice();
  private final StreamId id = new StreamId();
  private final StreamId first = new StreamId();
  private final StreamId trimmedUpTo = new StreamId();

  // These two are as the latest counters had them.
  private final StreamId maxDeletedId = new StreamId();
  private long lastSection;

  private @Nullable Map<Long, Owner> owners;
  private @Nullable Slice sharedNames;
  private boolean hasAddedEntry;

  /// An effect's cause is that of its first change. Those of later commands may have joined it.
  private boolean createsGroup;

  /// Takes the effects in their order. It returns false if it cannot tell what one means, and what
  /// it has told of earlier ones may then be wrong too.
  ///
  /// @param stream as the transaction has left it, which has not replaced it since this effect
  /// @param isLast whether no later effect changes it
  public boolean explain(EffectReader effect, StreamValue stream, boolean isLast, Visitor visitor) {
    input.wrap(effect.bytes().address(), effect.bytes().length());
    if (effect.cause() == Cause.XSETID) {
      readItem();
      boolean isFinal = isLast && input.remaining() == 0;
      if (isFinal) {
        visitor.countersSet(stream.lastId(), stream.entriesAdded(), stream.maxDeletedId());
      }
      return isFinal;
    }
    boolean isExact = true;
    long section = Sections.NONE;
    createsGroup = effect.cause() == Cause.XGROUP_CREATE;
    while (isExact && input.remaining() > 0) {
      long number = readItem();
      section = -number;
      switch (effect.itemChange()) {
        case PUT -> isExact = put(number, stream, visitor);
        case REMOVE -> remove(section, stream, visitor);
        case REMOVE_RANGE -> isExact = removeFrom(number, stream, visitor);
        case INSERT -> isExact = false;
      }
    }
    // These lead up to another change, unless memory ran out before it.
    return isExact
        && !(isLast && (section == Sections.COUNTERS || section == Sections.FIELD_NAMES));
  }

  private boolean put(long number, StreamValue stream, Visitor visitor) {
    long section = -number;
    if (number >= 0) {
      return addEntry(number, stream, visitor);
    } else if (section == Sections.COUNTERS) {
      record.next();
      id.set(record.next(), record.next());
      maxDeletedId.set(record.next(), record.next());
      lastSection = record.next();
    } else if (section == Sections.FIELD_NAMES) {
      boolean wereRight = sharedNames != null || !hasAddedEntry;
      sharedNames = copyOf(value);
      return wereRight;
    } else if (section == Sections.GROUPS) {
      record.next();
      id.set(record.next(), record.next());
      visitor.groupPut(name, id, record.next(), createsGroup);
      createsGroup = false;
    } else {
      putInGroup(ownerOf(section, stream), stream.sections, visitor);
    }
    return true;
  }

  private void putInGroup(@Nullable Owner owner, Sections sections, Visitor visitor) {
    if (owner == null) {
      return;
    }
    long consumer = record.next();
    if (!owner.holdsPending) {
      if (consumer == lastSection) {
        visitor.consumerAdded(owner.group, name);
      }
    } else if (sections.find(consumer, sections.empty)) {
      id.readFrom(name);
      visitor.assigned(owner.group, sections.items.value(), id, record.next(), record.next());
    }
  }

  private void remove(long section, StreamValue stream, Visitor visitor) {
    if (section == Sections.GROUPS) {
      visitor.groupRemoved(name);
      return;
    }
    Owner owner = ownerOf(section, stream);
    if (owner != null && owner.holdsPending) {
      visitor.acknowledged(owner.group, id.readFrom(name));
    } else if (owner != null) {
      visitor.consumerRemoved(owner.group, name);
    }
  }

  private boolean removeFrom(long number, StreamValue stream, Visitor visitor) {
    if (number < 0) {
      readItem(); // A whole section, whose group or consumer has gone.
      return true;
    }
    EntryKeys.read(number, name, first);
    EntryKeys.read(readItem(), name, id);
    if (!trimmedUpTo.isBefore(first)) {
      return false; // What passed for a trim had left this entry behind.
    } else if (first.isSameAs(id) && !maxDeletedId.isBefore(id)) {
      visitor.deleted(id);
    } else if (stream.length() == 0 || id.isBefore(stream.firstId())) {
      visitor.trimmed(trimmedUpTo.set(id));
    } else {
      return false;
    }
    return true;
  }

  private boolean addEntry(long number, StreamValue stream, Visitor visitor) {
    VarintReader names = record;
    long fields = record.next();
    if (fields == EntryBuilder.HAS_SHARED_NAMES) {
      Slice shared = sharedNames;
      if (shared == null) {
        if (!stream.sections.find(Sections.FIELD_NAMES, stream.sections.empty)) {
          return false;
        }
        shared = stream.sections.items.value();
      }
      names = new VarintReader();
      names.wrap(shared.address(), shared.length());
      fields = names.next();
      hasAddedEntry = true;
    }
    var texts = new ArrayList<Slice>();
    for (; fields > 0 && record.remaining() > 0; fields--) {
      texts.add(nextText(names));
      texts.add(nextText(record));
    }
    visitor.added(EntryKeys.read(number, name, id), texts);
    return fields == 0 && record.remaining() == 0;
  }

  private @Nullable Owner ownerOf(long section, StreamValue stream) {
    if (owners == null) {
      owners = new HashMap<>();
      var group = new ConsumerGroup(stream);
      for (long i = 0; group.seek(i); i++) {
        Slice groupName = copyOf(group.name());
        owners.put(group.consumerSection(), new Owner(groupName, false));
        owners.put(group.pendingSection(), new Owner(groupName, true));
      }
    }
    return owners.get(section);
  }

  /// Returns its number.
  private long readItem() {
    long item = Items.read(input);
    Items.name(item, name);
    Items.value(item, value);
    record.wrap(value.address(), value.length());
    return Items.number(item);
  }

  private static Slice nextText(VarintReader reader) {
    int length = reader.nextInt();
    return new Slice().wrap(reader.skip(length), length);
  }

  private static Slice copyOf(Slice view) {
    return new Slice().wrap(view.address(), view.length());
  }
}
