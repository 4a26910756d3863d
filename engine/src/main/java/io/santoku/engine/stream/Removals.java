package io.santoku.engine.stream;

import io.santoku.engine.effect.Cause;

/// Deletes and trims the entries of an open stream, with regard to its groups.
public final class Removals {
  public enum Outcome {
    DELETED,
    MISSING,
    /// A group has yet to read or acknowledge it.
    NEEDED
  }

  private final StreamValue stream;
  private final ConsumerGroup group;
  private final PendingEntry pending;
  private final StreamId bound = new StreamId();

  public Removals(StreamValue stream) {
    this.stream = stream;
    this.group = new ConsumerGroup(stream);
    this.pending = new PendingEntry(group);
  }

  public Outcome delete(StreamId id, References references) {
    if (references == References.RESPECT && isNeeded(id)) {
      return Outcome.NEEDED;
    }
    for (long i = 0; references == References.DELETE && group.seek(i); i++) {
      pending.acknowledge(id);
    }
    return stream.delete(id) ? Outcome.DELETED : Outcome.MISSING;
  }

  /// Removes up to `maxCount` of the `candidates` oldest entries, oldest first. Returns how many.
  public long trim(long candidates, long maxCount, References references) {
    long count = Math.min(candidates, maxCount);
    if (count <= 0) {
      return 0;
    }
    if (references == References.RESPECT) {
      return trimUnneeded(candidates, maxCount);
    }
    if (references == References.DELETE) {
      forgetOldest(count);
    }
    stream.remove(0, count, Cause.XTRIM);
    return count;
  }

  private boolean isNeeded(StreamId id) {
    for (long i = 0; group.seek(i); i++) {
      if (group.lastDeliveredId().isBefore(id) || pending.find(id)) {
        return true;
      }
    }
    return false;
  }

  /// IDs whose entries were gone already stay pending.
  private void forgetOldest(long count) {
    bound.set(stream.idAt(count - 1));
    for (long i = 0; group.seek(i); i++) {
      for (boolean more = pending.seek(stream.firstId());
          more && !bound.isBefore(pending.id());
          more = pending.next()) {
        if (stream.contains(pending.id())) {
          pending.remove();
        }
      }
    }
  }

  /// Removes each run of entries that are pending nowhere in one step.
  private long trimUnneeded(long candidates, long maxCount) {
    long end = candidates;
    for (long i = 0; group.seek(i); i++) {
      end = Math.min(end, stream.countUpTo(group.lastDeliveredId()));
    }
    long kept = 0;
    long removed = 0;
    while (kept + removed < end && removed < maxCount) {
      long run = Math.min(unneededFrom(kept), Math.min(end - kept, maxCount) - removed);
      if (run == 0) {
        kept++;
      } else {
        stream.remove(kept, run, Cause.XTRIM);
        removed += run;
      }
    }
    return removed;
  }

  /// How many entries lie from this one up to the next ID that is pending in any group.
  private long unneededFrom(long index) {
    bound.set(stream.idAt(index));
    long end = stream.length();
    for (long i = 0; end > index && group.seek(i); i++) {
      if (pending.seek(bound)) {
        end = Math.min(end, stream.countBefore(pending.id()));
      }
    }
    return end - index;
  }
}
