package io.santoku.engine.table;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.Memory;

/// Pulls the buckets and records of a batch of keys into the CPU's cache, ahead of their commands.
///
/// A lookup is two cache misses, one after the other. Touching every bucket of the batch in a tight
/// loop, and then every record, lets the misses overlap; `set-100` and `get-100` rest on this.
///
/// It takes no lock, so it may follow stale pointers. It reads only where the allocator keeps
/// memory mapped, and nothing that it reads is used as data.
public final class Prefetcher {
  public static final int CAPACITY = 64;

  /// How much of a record to fetch. The processor streams the rest of a longer one by itself.
  private static final int RECORD_BYTES = 120;

  static final int CHAIN_DEPTH = 2;

  private final Allocator allocator;
  private final Buckets buckets;
  private final long[] pendingBuckets = new long[CAPACITY];
  private final int[] pendingTags = new int[CAPACITY];

  /// With room for the few that only share a key's tag.
  private final long[] records = new long[2 * CAPACITY];

  private int pending;
  private int recordCount;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the reads.
  private long sink;

  public Prefetcher(Allocator allocator) {
    this.allocator = allocator;
    this.buckets = new Buckets(allocator);
  }

  /// Keys beyond the capacity are ignored.
  public void add(Directory directory, int partition, long hash) {
    if (pending < CAPACITY) {
      addBucket(directory.peekHead(partition, hash), Buckets.tagOf(hash));
    }
  }

  /// Follow it with [#touchRecords].
  public void findRecords() {
    recordCount = 0;
    for (int depth = 0; depth < CHAIN_DEPTH; depth++) {
      touchBuckets();
      followBuckets();
    }
    pending = 0;
  }

  public void touchRecords() {
    long sum = 0;
    for (int i = 0; i < recordCount; i++) {
      long record = records[i];
      sum += Memory.peekLong(record);
      sum += Memory.peekLong(record + 56);
      sum += Memory.peekLong(record + RECORD_BYTES - Long.BYTES);
    }
    sink += sum;
  }

  /// Fetches new records and the buckets that they are to go in, of a table that is locked.
  public void runForInsertion(KeyTable table, long[] hashes, long[] added, int from, int count) {
    long sum = 0;
    for (int i = from; i < from + count && table.segmentCount() > 0; i++) {
      sum += Memory.peekLong(table.headOf(hashes[i])) + Memory.peekLong(added[i]);
    }
    sink += sum;
  }

  private void addBucket(long bucket, int tag) {
    if (allocator.isReadable(bucket, Buckets.BYTES)) {
      pendingBuckets[pending] = bucket;
      pendingTags[pending++] = tag;
    }
  }

  private void addRecord(long record) {
    if (recordCount < records.length && allocator.isReadable(record, RECORD_BYTES)) {
      records[recordCount++] = record;
    }
  }

  private void touchBuckets() {
    long sum = 0;
    for (int i = 0; i < pending; i++) {
      sum += Memory.peekLong(pendingBuckets[i]);
    }
    sink += sum;
  }

  private void followBuckets() {
    int count = pending;
    pending = 0;
    for (int i = 0; i < count; i++) {
      long bucket = pendingBuckets[i];
      long slots = Buckets.slotsTagged(Memory.peekLong(bucket), pendingTags[i]);
      if (slots == 0) {
        addBucket(buckets.peekNext(bucket), pendingTags[i]);
      }
      for (; slots != 0; slots &= slots - 1) {
        addRecord(buckets.peekRecord(bucket, Buckets.firstOf(slots)));
      }
    }
  }
}
