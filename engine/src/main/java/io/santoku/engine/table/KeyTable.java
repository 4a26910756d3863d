package io.santoku.engine.table;

import static io.santoku.engine.table.BucketArray.SEGMENT_SHIFT;

import io.santoku.engine.memory.KeyHasher;
import io.santoku.engine.memory.MemoryExhaustedException;

/// The records of one partition of one database, by key.
///
/// It uses linear hashing: an insertion splits at most one bucket and a removal merges at most one,
/// so there is no pause to resize, no second table and no tombstone, and memory follows the number
/// of keys smoothly, at about 12 bytes each. See [Buckets], [BucketArray] and [Deadlines]. A key is
/// looked up through the [Directory].
///
/// Of a hash it uses the low 32 bits and the top 8.
///
/// **Ownership.** The caller holds the partition's lock, except where a method says otherwise, and
/// allocates and frees the records; the table counts their memory while it holds them. A failed
/// allocation changes nothing.
public final class KeyTable {
  /// Keys per bucket. More would save little, as more chains would need a second cache line.
  private static final double SPLIT_LOAD = 7.5;

  private static final int MERGE_LOAD = 3;

  private final KeyHasher hasher;
  private final Buckets buckets;
  private final BucketArray heads;
  private final Deadlines deadlines;
  private int size;

  /// Everything but the head buckets.
  private long chainBytes;

  public KeyTable(KeyHasher hasher, Directory directory, int partition) {
    this.hasher = hasher;
    this.buckets = directory.buckets;
    this.heads = new BucketArray(directory, partition);
    this.deadlines = new Deadlines(heads, buckets);
  }

  /// Without the lock, a recent value.
  public int size() {
    return size;
  }

  /// The memory of the buckets, records and values.
  public long bytes() {
    return chainBytes + heads.bytes();
  }

  /// Without the lock, a recent value.
  public int deadlineCount() {
    return deadlines.count();
  }

  /// Without the lock, a recent value.
  public long deadlineSumSeconds() {
    return deadlines.sumSeconds();
  }

  /// No key expires before this. Without the lock, a recent value.
  public long earliestDeadline() {
    return deadlines.earliest();
  }

  public long hashOf(long record) {
    return hasher.hash(Records.key(record), Records.keyLength(record));
  }

  /// Whether a record seen earlier, under another hold of the lock, is one of this table's now.
  public boolean contains(long hash, long record) {
    return heads.count() != 0 && buckets.contains(headOf(hash), Buckets.tagOf(hash), record);
  }

  /// Lists the records among which a key with this hash would be.
  public void collectCandidates(long hash, RecordList found) {
    if (heads.count() != 0) {
      buckets.collect(headOf(hash), found);
    }
  }

  /// Remembers a key that is gone, for a while.
  public void addGhost(long hash) {
    if (heads.count() != 0) {
      Buckets.addGhost(headOf(hash), Buckets.tagOf(hash));
    }
  }

  /// It is wrong about one key in fifty that never had one.
  public boolean hasGhost(long hash) {
    return heads.count() != 0 && Buckets.hasGhost(headOf(hash), Buckets.tagOf(hash));
  }

  /// Adds a record whose key is not in the table.
  public void insert(long hash, long record, TableWorkspace workspace) {
    if (heads.count() == 0) {
      heads.addLast(workspace.blocks);
    }
    int index = heads.indexOf(hash);
    chainBytes += buckets.append(heads.get(index), Buckets.tagOf(hash), record, workspace.blocks);
    chainBytes += Records.footprint(record);
    deadlines.added(index, Records.deadline(record));
    size++;
    if (size > SPLIT_LOAD * heads.count()) {
      split(workspace);
    }
  }

  /// Gives an empty table the buckets for this many keys and a few more, so that adding them splits
  /// few.
  public void makeRoomFor(long keys, TableWorkspace workspace) {
    long segments =
        heads.count() == 0
            ? (long) ((keys + keys / 16.0) / SPLIT_LOAD / BucketArray.SEGMENT_BUCKETS)
            : 0;
    for (long segment = 0; segment < segments; segment++) {
      heads.addSegment(workspace.blocks);
    }
  }

  /// Puts `replacement` in the place of a record with the same key. It cannot fail.
  public void replace(long hash, long record, long replacement) {
    int index = heads.indexOf(hash);
    buckets.replace(heads.get(index), Buckets.tagOf(hash), record, replacement);
    chainBytes += Records.footprint(replacement) - Records.footprint(record);
    deadlines.removed(Records.deadline(record));
    deadlines.added(index, Records.deadline(replacement));
  }

  /// Changes a record's deadline to one that [fits][Records#fitsDeadline].
  public void setDeadline(long hash, long record, long deadline) {
    long previous = Records.deadline(record);
    if (deadline != previous) {
      Records.setDeadline(record, deadline);
      deadlines.removed(previous);
      deadlines.added(heads.indexOf(hash), deadline);
    }
  }

  /// It cannot fail.
  public void remove(long hash, long record, TableWorkspace workspace) {
    chainBytes -= buckets.remove(headOf(hash), Buckets.tagOf(hash), record, workspace.blocks);
    chainBytes -= Records.footprint(record);
    deadlines.removed(Records.deadline(record));
    size--;
    if (size == 0) {
      while (heads.count() > 0) {
        heads.removeLastSegment(workspace.blocks);
      }
    } else if (size < (long) MERGE_LOAD * (heads.count() - 1)) {
      merge(workspace);
    }
  }

  /// Lists the records of one bucket and returns the next cursor; a scan starts and ends at zero.
  ///
  /// The cursor is a position in the order of the bit-reversed hashes, in which every bucket is one
  /// unbroken range at any table size. So a key that is present throughout is listed exactly once.
  public int scan(int cursor, RecordList found) {
    if (heads.count() == 0) {
      return 0;
    }
    int index = heads.indexOf(cursor);
    int mask = heads.maskOf(index);
    int before = found.size();
    buckets.collect(heads.get(index), found);
    if ((cursor & ~mask) != 0) {
      // The bucket has been merged with one that was listed already.
      int position = Integer.reverse(cursor);
      found.removeIf(
          before,
          record -> Integer.compareUnsigned(Integer.reverse((int) hashOf(record)), position) < 0);
    }
    return Integer.reverse(Integer.reverse(cursor | ~mask) + 1);
  }

  /// Lists the records of the bucket that `random` picks, or of the next one that has any.
  public void sample(long random, RecordList found) {
    int before = found.size();
    for (long index = random >>> 1; size > 0 && found.size() == before; index++) {
      buckets.collect(heads.get((int) Long.remainderUnsigned(index, heads.count())), found);
    }
  }

  /// As [#sample], among the records that have a deadline.
  public void sampleWithDeadline(long random, RecordList found) {
    if (size > 0) {
      deadlines.sample((int) Long.remainderUnsigned(random, heads.count()), found);
    }
  }

  /// Lists some records that have expired, or have a field that has. The caller must remove each or
  /// [#keepDue] it. False when none are left.
  public boolean collectExpired(long nowMillis, RecordList expired) {
    return deadlines.collectExpired(nowMillis, expired);
  }

  /// Has [#collectExpired] list a record when it, or a field of it, is next due.
  public void keepDue(long record) {
    keepDue(hashOf(record), Records.nextDeadline(record));
  }

  /// Has [#collectExpired] look at a key that is in the table, once this deadline has passed.
  public void keepDue(long hash, long deadline) {
    deadlines.lowerBounds(heads.indexOf(hash), deadline);
  }

  /// Counts a change in the memory of a paged collection.
  public void addBytes(long bytes) {
    chainBytes += bytes;
  }

  /// Background work goes a segment, or a few hundred keys, at a time.
  public int segmentCount() {
    return heads.segmentCount();
  }

  public void collectSegment(int segment, RecordList found) {
    for (int index = segment << SEGMENT_SHIFT; index < heads.endOf(segment); index++) {
      buckets.collect(heads.get(index), found);
    }
  }

  /// Offers a segment, and everything in it, to compaction.
  public void relocateSegment(int segment, TableWorkspace workspace) {
    heads.relocate(segment, workspace.blocks);
    for (int index = segment << SEGMENT_SHIFT; index < heads.endOf(segment); index++) {
      buckets.relocate(heads.get(index), workspace.blocks);
    }
  }

  /// Frees one segment and its records, of a table that is used for nothing else any more.
  public void destroyLastSegment(TableWorkspace workspace) {
    int segment = heads.segmentCount() - 1;
    RecordList records = workspace.moving;
    records.clear();
    collectSegment(segment, records);
    records.prefetch();
    for (int i = 0; i < records.size(); i++) {
      chainBytes -= Records.footprint(records.get(i));
      workspace.free(records.get(i));
    }
    size -= records.size();
    for (int index = segment << SEGMENT_SHIFT; index < heads.endOf(segment); index++) {
      chainBytes -= buckets.clear(heads.get(index), workspace.blocks);
    }
    heads.removeLastSegment(workspace.blocks);
  }

  /// The table must have a bucket.
  long headOf(long hash) {
    return heads.get(heads.indexOf(hash));
  }

  private void split(TableWorkspace workspace) {
    int parent = BucketArray.parentOf(heads.count());
    try {
      heads.addLast(workspace.blocks);
    } catch (MemoryExhaustedException full) {
      return; // A crowded table is only slower.
    }
    // Two chains never need more overflow buckets than the one that held them both gives up.
    RecordList records = workspace.moving;
    records.clear();
    buckets.collect(heads.get(parent), records);
    chainBytes -= buckets.clear(heads.get(parent), workspace.blocks);
    place(records, workspace);
  }

  private void merge(TableWorkspace workspace) {
    RecordList records = workspace.moving;
    records.clear();
    long last = heads.get(heads.count() - 1);
    buckets.collect(last, records);
    long overflow = buckets.next(last);
    try {
      // One more than the chain needs, which shrinking the array may take.
      workspace.blocks.reserve(Buckets.BYTES, buckets.length(last) + 1);
      heads.removeLast(workspace.blocks);
    } catch (MemoryExhaustedException full) {
      return; // A sparse table is only larger.
    }
    if (overflow != 0) {
      chainBytes -= buckets.clear(overflow, workspace.blocks) + Buckets.BYTES;
      workspace.blocks.free(overflow, Buckets.BYTES);
    }
    place(records, workspace);
  }

  private void place(RecordList records, TableWorkspace workspace) {
    records.prefetch();
    for (int i = 0; i < records.size(); i++) {
      long record = records.get(i);
      long hash = hashOf(record);
      int index = heads.indexOf(hash);
      chainBytes += buckets.append(heads.get(index), Buckets.tagOf(hash), record, workspace.blocks);
      deadlines.lowerBounds(index, Records.nextDeadline(record));
    }
  }
}
