package io.santoku.engine.table;

import static io.santoku.engine.table.BucketArray.SEGMENT_SHIFT;
import static io.santoku.engine.table.Buckets.NEVER;
import static io.santoku.engine.table.Records.NO_DEADLINE;

import java.util.Arrays;

/// Finds the keys of a table that are due to expire, at no cost in memory per key.
///
/// Each bucket, each segment and the table itself carry a bound that no deadline beneath them
/// precedes. A write only ever lowers bounds. A sweep descends where a bound has passed and makes
/// those bounds exact again, so a deadline that was put off costs one needless visit.
final class Deadlines {
  /// Keeps the sum of a table's deadlines from overflowing; it is about the year 2500.
  private static final long MAX_SUMMED_SECONDS = 1L << 34;

  private final BucketArray heads;
  private final Buckets buckets;
  private long[] bySegment = {NEVER};
  private long earliest = NEVER;
  private int count;
  private long sumSeconds;

  Deadlines(BucketArray heads, Buckets buckets) {
    this.heads = heads;
    this.buckets = buckets;
  }

  int count() {
    return count;
  }

  long sumSeconds() {
    return sumSeconds;
  }

  long earliest() {
    return earliest;
  }

  void added(int index, long deadline) {
    if (deadline != NO_DEADLINE) {
      count++;
      sumSeconds += seconds(deadline);
      lowerBounds(index, deadline);
    }
  }

  void removed(long deadline) {
    if (deadline != NO_DEADLINE) {
      count--;
      sumSeconds -= seconds(deadline);
    }
  }

  /// Notes that a record with this deadline is now in the bucket at `index`.
  void lowerBounds(int index, long deadline) {
    long bound = boundFor(deadline);
    long head = heads.get(index);
    if (bound >= Buckets.earliestDeadline(head)) {
      return;
    }
    Buckets.setEarliestDeadline(head, bound);
    int segment = index >>> SEGMENT_SHIFT;
    if (segment >= bySegment.length) {
      int known = bySegment.length;
      bySegment = Arrays.copyOf(bySegment, 2 * segment);
      Arrays.fill(bySegment, known, bySegment.length, NEVER);
    }
    bySegment[segment] = Math.min(bySegment[segment], bound);
    earliest = Math.min(earliest, bound);
  }

  /// Lists the expired records of one segment, all of which the caller must remove. Returns false
  /// when no segment is due.
  boolean collectExpired(long nowMillis, RecordList expired) {
    long tableBound = NEVER;
    for (int segment = trackedSegments() - 1; segment >= 0; segment--) {
      if (bySegment[segment] < nowMillis) {
        sweep(segment, nowMillis, expired);
        return true;
      }
      tableBound = Math.min(tableBound, bySegment[segment]);
    }
    earliest = tableBound;
    return false;
  }

  /// Lists the records with a deadline in the first bucket, from `start` on and around, to have
  /// any.
  void sample(int start, RecordList found) {
    int segments = trackedSegments();
    int before = found.size();
    // One segment more than there are, to come back to the buckets before the start.
    for (int visited = 0; visited <= segments && count > 0; visited++) {
      int segment = ((start >>> SEGMENT_SHIFT) + visited) % segments;
      if (bySegment[segment] == NEVER) {
        continue;
      }
      int first = segment << SEGMENT_SHIFT;
      int from = visited == 0 ? first + start % (heads.endOf(segment) - first) : first;
      long segmentBound = NEVER;
      for (int index = from; index < heads.endOf(segment); index++) {
        long head = heads.get(index);
        if (Buckets.earliestDeadline(head) != NEVER) {
          buckets.collect(head, found);
          found.removeIf(before, record -> Records.deadline(record) == NO_DEADLINE);
          if (found.size() > before) {
            return;
          }
          // No key here has a deadline, though a field may.
          Buckets.setEarliestDeadline(head, sweepChain(head, Long.MIN_VALUE, found));
          segmentBound = Math.min(segmentBound, Buckets.earliestDeadline(head));
        }
      }
      if (from == first) {
        bySegment[segment] = segmentBound;
      }
    }
  }

  private void sweep(int segment, long nowMillis, RecordList expired) {
    long segmentBound = NEVER;
    for (int index = segment << SEGMENT_SHIFT; index < heads.endOf(segment); index++) {
      long head = heads.get(index);
      if (Buckets.earliestDeadline(head) < nowMillis) {
        Buckets.setEarliestDeadline(head, sweepChain(head, nowMillis, expired));
      }
      segmentBound = Math.min(segmentBound, Buckets.earliestDeadline(head));
    }
    bySegment[segment] = segmentBound;
  }

  /// Returns the exact bound of the records that stay.
  private long sweepChain(long head, long nowMillis, RecordList expired) {
    long chainBound = NEVER;
    for (long bucket = head; bucket != 0; bucket = buckets.next(bucket)) {
      for (long slots = Buckets.occupiedSlots(bucket); slots != 0; slots &= slots - 1) {
        long record = buckets.record(bucket, Buckets.firstOf(slots));
        long bound = boundFor(Records.nextDeadline(record));
        if (bound < nowMillis) {
          expired.add(record);
        } else {
          chainBound = Math.min(chainBound, bound);
        }
      }
    }
    return chainBound;
  }

  private int trackedSegments() {
    return Math.min(bySegment.length, heads.segmentCount());
  }

  private static long boundFor(long deadline) {
    return deadline == NO_DEADLINE ? NEVER : Math.min(deadline, NEVER - 1);
  }

  private static long seconds(long deadline) {
    return Math.min(deadline / 1000, MAX_SUMMED_SECONDS);
  }
}
