package io.santoku.engine.table;

import io.santoku.engine.item.PagedItems;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.KeyHasher;
import io.santoku.engine.memory.Memory;

/// Does for the items that a batch names in large collections what a [Prefetcher] does for its
/// keys, and under the same rules. It runs second, when the keys are in the cache. `hset-32` rests
/// on it.
public final class ItemPrefetcher {
  private static final int CAPACITY = Prefetcher.CAPACITY;
  private static final int LINE_BYTES = 64;

  /// Most buckets of short items are no longer.
  private static final int PAGE_BYTES = 5 * LINE_BYTES;

  private final Allocator allocator;
  private final KeyHasher hasher;
  private final Buckets buckets;
  private final long[] keyBuckets = new long[CAPACITY];
  private final long[] keyHashes = new long[CAPACITY];
  private final long[] names = new long[CAPACITY];
  private final int[] nameLengths = new int[CAPACITY];

  /// The cells of the items' buckets, and then their pages.
  private final long[] addresses = new long[CAPACITY];

  private int pending;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the reads.
  private long sink;

  public ItemPrefetcher(Allocator allocator, KeyHasher hasher) {
    this.allocator = allocator;
    this.hasher = hasher;
    this.buckets = new Buckets(allocator);
  }

  /// The name must stay where it is until the next [#run]. Items beyond the capacity are ignored.
  public void add(Directory directory, int partition, long keyHash, long name, int nameLength) {
    if (pending < CAPACITY) {
      keyBuckets[pending] = directory.peekHead(partition, keyHash);
      keyHashes[pending] = keyHash;
      names[pending] = name;
      nameLengths[pending++] = nameLength;
    }
  }

  public void run() {
    int count = findCells();
    pending = 0;
    for (int i = 0; i < count; i++) {
      addresses[i] = Memory.peekLong(addresses[i]);
    }
    long sum = 0;
    for (int i = 0; i < count; i++) {
      if (allocator.isReadable(addresses[i], PAGE_BYTES)) {
        for (int offset = 0; offset < PAGE_BYTES; offset += LINE_BYTES) {
          sum += Memory.peekLong(addresses[i] + offset);
        }
      }
    }
    sink += sum;
  }

  private int findCells() {
    int count = 0;
    long root = 0;
    for (int i = 0; i < pending; i++) {
      if (i == 0 || keyHashes[i] != keyHashes[i - 1]) {
        root = peekRoot(keyBuckets[i], Buckets.tagOf(keyHashes[i]));
      }
      long cell =
          root == 0
              ? 0
              : PagedItems.peekCell(allocator, root, hasher.hash(names[i], nameLengths[i]));
      if (allocator.isReadable(cell, Long.BYTES)) {
        addresses[count++] = cell;
      }
    }
    return count;
  }

  /// Zero unless the key seems to hold a paged collection.
  private long peekRoot(long head, int tag) {
    long bucket = head;
    for (int depth = 0;
        depth < Prefetcher.CHAIN_DEPTH && allocator.isReadable(bucket, Buckets.BYTES);
        depth++) {
      long slots = Buckets.slotsTagged(Memory.peekLong(bucket), tag);
      if (slots != 0) {
        return Records.peekRoot(allocator, buckets.peekRecord(bucket, Buckets.firstOf(slots)));
      }
      bucket = buckets.peekNext(bucket);
    }
    return 0;
  }
}
