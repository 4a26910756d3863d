package io.santoku.engine.item;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.KeyHasher;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import java.util.BitSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;

/// A paged collection's slots by name.
///
/// A bucket is a [Page] with the items themselves in it, so an item costs about three bytes beyond
/// its encoding, and a lookup reads a few adjacent cache lines. Linear hashing splits or merges one
/// bucket at a time.
///
/// Each table salts the hashes. Otherwise, filling one in the order of another's scan would crowd
/// the items into a few buckets.
final class HashTable {
  private static final int SPLIT_LOAD = 8;
  private static final int MERGE_LOAD = 3;

  /// Hardly any bucket holds more.
  private static final int CROWDED = 3 * SPLIT_LOAD;

  private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;

  private final Pages pages;
  private final KeyHasher hasher;
  private final BucketDirectory directory;
  private final Run run = new Run();
  private final BitSet leaving = new BitSet();
  private long soughtHash;
  private long found;
  private int walkedBucket;

  HashTable(Pages pages, KeyHasher hasher) {
    this.pages = pages;
    this.hasher = hasher;
    this.directory = new BucketDirectory(pages);
  }

  static long peekCell(Allocator allocator, long root, long nameHash) {
    int count = (int) allocator.peekLong(root + Root.BUCKET_COUNT);
    int salt = (int) allocator.peekLong(root + Root.SALT);
    return count <= 0
        ? 0
        : BucketDirectory.peekCell(allocator, root, indexOf(placeOf(nameHash, salt), count));
  }

  long size() {
    return Memory.getLong(pages.root + Root.HASHED_COUNT);
  }

  int bucketCount() {
    return directory.count();
  }

  long find(long name, int length) {
    soughtHash = hasher.hash(name, length);
    long page = bucketCount() == 0 ? 0 : Memory.getLong(cellOf(soughtHash));
    found = Items.find(Page.start(page), Page.end(page), name, length, soughtHash);
    return found;
  }

  /// The hash of the name that was last looked for.
  long soughtHash() {
    return soughtHash;
  }

  /// Adds or replaces the slot whose name was just looked for.
  void put(long slot) {
    if (bucketCount() == 0) {
      directory.reserve();
      directory.add(0);
    }
    long cell = cellOf(soughtHash);
    long page = Memory.getLong(cell);
    if (found != 0) {
      pages.putLong(cell, Page.store(pages, page, found, Items.size(found), slot));
      return;
    }
    pages.putLong(cell, Page.store(pages, page, Page.end(page), 0, slot));
    pages.add(pages.root + Root.HASHED_COUNT, 1);
    if (size() > (long) SPLIT_LOAD * bucketCount()) {
      trySplit();
    }
  }

  /// It cannot fail.
  void removeFound() {
    long cell = cellOf(soughtHash);
    pages.putLong(cell, Page.remove(pages, Memory.getLong(cell), found, Items.size(found), 1));
    pages.add(pages.root + Root.HASHED_COUNT, -1);
    if (size() < (long) MERGE_LOAD * (bucketCount() - 1)) {
      tryMerge();
    }
  }

  /// The cursor follows the bit-reversed hashes, in which a bucket is one range at any table size.
  long scan(long cursor, LongConsumer visitor) {
    if (bucketCount() == 0) {
      return 0;
    }
    int index = indexOf((int) cursor, bucketCount());
    long page = page(index);
    for (long slot = Page.start(page); slot < Page.end(page); slot += Items.size(slot)) {
      visitor.accept(slot);
    }
    int half = Integer.highestOneBit(bucketCount());
    boolean isSplit = index >= half || index < bucketCount() - half;
    int mask = (isSplit ? 2 * half : half) - 1;
    return Integer.toUnsignedLong(Integer.reverse(Integer.reverse((int) cursor | ~mask) + 1));
  }

  /// A bucket is accepted in proportion to its items, which makes all items equally likely.
  long random() {
    var random = ThreadLocalRandom.current();
    long page;
    do {
      page = page(random.nextInt(bucketCount()));
    } while (random.nextInt(CROWDED) >= Page.count(page));
    run.wrap(Page.start(page), Page.count(page));
    return run.moveTo(random.nextInt(run.count()));
  }

  long first() {
    walkedBucket = -1;
    return firstOfNextBucket();
  }

  long next() {
    return run.index() + 1 < run.count() ? run.moveTo(run.index() + 1) : firstOfNextBucket();
  }

  /// Frees the last bucket and its items, of a table that is used for nothing else any more.
  void destroyLastBucket() {
    long page = page(bucketCount() - 1);
    for (long slot = Page.start(page); slot < Page.end(page); slot += Items.size(slot)) {
      pages.freeItemOf(slot);
    }
    pages.add(pages.root + Root.HASHED_COUNT, -Page.count(page));
    Page.free(pages, page);
    directory.removeLast();
  }

  void destroyDirectory() {
    directory.destroy();
  }

  /// Offers a bucket to compaction, and returns its page.
  long relocate(int index) {
    directory.relocateAt(index);
    long page = page(index);
    return page == 0 ? 0 : pages.relocate(directory.cell(index), Page.capacity(page));
  }

  private long firstOfNextBucket() {
    while (walkedBucket + 1 < bucketCount()) {
      long page = page(++walkedBucket);
      if (page != 0) {
        run.wrap(Page.start(page), Page.count(page));
        return run.slot();
      }
    }
    run.wrap(0, 0);
    return 0;
  }

  private void trySplit() {
    int half = Integer.highestOneBit(bucketCount());
    int parent = bucketCount() - half;
    long page = page(parent);
    int leavingBytes = chooseLeaving(page, half);
    long stayed = 0;
    long left;
    try {
      directory.reserve();
      stayed = Page.create(pages, Page.usedBytes(page) - leavingBytes);
      left = Page.create(pages, leavingBytes);
    } catch (MemoryExhaustedException full) {
      Page.free(pages, stayed);
      return; // A crowded table is only slower.
    }
    int index = 0;
    for (long slot = Page.start(page); slot < Page.end(page); slot += Items.size(slot)) {
      Page.append(leaving.get(index++) ? left : stayed, slot, Items.size(slot), 1);
    }
    Page.free(pages, page);
    pages.putLong(directory.cell(parent), stayed);
    directory.add(left);
  }

  /// Returns the bytes of the slots that have this bit in their place.
  private int chooseLeaving(long page, int bit) {
    leaving.clear();
    int bytes = 0;
    int index = 0;
    for (long slot = Page.start(page); slot < Page.end(page); slot += Items.size(slot), index++) {
      long item = Items.resolve(slot);
      if ((placeOf(hasher.hash(Items.name(item), Items.nameLength(item))) & bit) != 0) {
        leaving.set(index);
        bytes += Items.size(slot);
      }
    }
    return bytes;
  }

  private void tryMerge() {
    int last = bucketCount() - 1;
    int parent = last - Integer.highestOneBit(last);
    if (page(last) != 0) {
      long joined = Page.tryJoin(pages, page(parent), page(last));
      if (joined == 0) {
        return; // A sparse table is only larger.
      }
      pages.putLong(directory.cell(parent), joined);
    }
    directory.removeLast();
  }

  private long page(int index) {
    return Memory.getLong(directory.cell(index));
  }

  private long cellOf(long hash) {
    return directory.cell(indexOf(placeOf(hash), bucketCount()));
  }

  private int placeOf(long hash) {
    return placeOf(hash, Memory.getInt(pages.root + Root.SALT));
  }

  private static int placeOf(long hash, int salt) {
    return (int) (((hash ^ (salt * SPREAD)) * SPREAD) >>> Integer.SIZE);
  }

  private static int indexOf(int place, int count) {
    int half = Integer.highestOneBit(count);
    int index = place & (2 * half - 1);
    return index < count ? index : index - half;
  }
}
