package io.santoku.engine.item;

import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.BlockCache;
import io.santoku.engine.memory.KeyHasher;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/// A collection of any size, reached through its [Root].
///
/// | Type | [HashTable] | [RankedTree] |
/// |---|---|---|
/// | List, stream | | Every item |
/// | Set | Every item | |
/// | Hash | Every item | Those with a deadline, in its order |
/// | Sorted set | Every item | Every item, by score |
///
/// An item that is in both is copied if it is short, and otherwise shared through stubs.
public final class PagedItems implements ItemForm {
  /// About how many items a step of background work takes.
  private static final int ITEMS_PER_STEP = 512;

  private static final int BUCKETS_PER_STEP = ITEMS_PER_STEP / 8;

  /// In a cursor of [#relocateSome], says that it has come to the tree.
  private static final long IN_TREE = 1L << 62;

  private final Pages pages;
  private final HashTable table;
  private final RankedTree tree;
  private final TreePath path;
  private ValueType type = ValueType.LIST;
  private long found;

  /// Whether the slot that was found came from the prefetcher, so that the path does not lead to
  /// it.
  private boolean isOffPath;

  public PagedItems(BlockCache blocks, KeyHasher hasher) {
    this.pages = new Pages(blocks);
    this.table = new HashTable(pages, hasher);
    this.tree = new RankedTree(pages);
    this.path = tree.path;
  }

  /// The memory of a whole collection.
  public static long bytes(long root) {
    return Memory.getLong(root + Root.BYTES);
  }

  /// The earliest deadline in a paged hash, or [Items#NO_NUMBER].
  public static long earliestDeadline(long root) {
    return RankedTree.firstNumber(root);
  }

  /// A guess at where the address of a name's bucket is kept, from what may no longer be a root.
  public static long peekCell(Allocator allocator, long root, long nameHash) {
    return HashTable.peekCell(allocator, root, nameHash);
  }

  /// Makes an empty collection and wraps it.
  public PagedItems create(ValueType created) {
    long root = pages.blocks.allocate(Root.SIZE);
    Memory.zero(root, Root.SIZE);
    Memory.putLong(root + Root.BYTES, Root.SIZE);
    Memory.putInt(root + Root.SALT, ThreadLocalRandom.current().nextInt());
    Memory.putInt(root + Root.TYPE, created.code());
    return wrap(root);
  }

  public PagedItems wrap(long root) {
    pages.root = root;
    tree.prefetcher.forgetSlots();
    type = ValueType.of(Memory.getInt(root + Root.TYPE));
    return this;
  }

  public long root() {
    return pages.root;
  }

  public ValueType type() {
    return type;
  }

  public void setUndo(Pages.@Nullable Undo undo) {
    pages.undo = undo;
  }

  /// Readies a stream that is not empty for searches for these numbers, in their order.
  public void prefetch(long[] numbers) {
    tree.prefetcher.run(pages.root, numbers);
  }

  /// Adds an item of another collection, at the end if this is a list.
  public void add(long slot) {
    long item = Items.resolve(slot);
    if (type == ValueType.LIST) {
      insert(size(), item);
    } else {
      findKeyOf(item);
      put(item);
    }
  }

  /// Adds up to a leaf's worth of a stream's items, which must [ascend][Items#areAscending] from
  /// those that it has. Returns where the rest start.
  public long appendSome(long start, long end) {
    long next = start;
    int count = 0;
    boolean areShort = true;
    for (; next < end && !RankedTree.isFull((int) (next - start), count); count++) {
      int size = Items.size(next);
      areShort &= size <= longestInlineBytes();
      next += size;
    }
    if (areShort) {
      tree.appendLeaf(start, (int) (next - start), count);
    } else {
      for (long item = start; item < next; item += Items.size(item)) {
        insert(size(), item);
      }
    }
    return next;
  }

  @Override
  public long size() {
    return isHashed() ? table.size() : tree.size();
  }

  @Override
  public long find(long number, long name, int length) {
    if (isHashed()) {
      found = table.find(name, length);
      return found;
    }
    found = ifItHasKey(tree.prefetcher.slotOf(number), number, name, length);
    isOffPath = found != 0;
    if (!isOffPath) {
      found = ifItHasKey(seek(number, name, length), number, name, length);
    }
    return found;
  }

  @Override
  public void put(long item) {
    long oldBlock = found != 0 && Items.isStub(found) ? Items.resolve(found) : 0;
    store(item);
    if (oldBlock != 0) {
      pages.free(oldBlock, Items.size(oldBlock));
    }
  }

  @Override
  public void removeFound() {
    if (!isHashed()) {
      leadPathToFound();
      tree.remove(1, true);
      return;
    }
    if (isRanked(found)) {
      seekInTree(Items.number(found), found);
      tree.remove(1, false);
    }
    pages.freeItemOf(found);
    table.removeFound();
  }

  @Override
  public long scan(long cursor, LongConsumer visitor) {
    return table.scan(cursor, visitor);
  }

  @Override
  public long random() {
    return table.random();
  }

  @Override
  public long first() {
    return type.isOrdered() ? path.seek(0) : table.first();
  }

  @Override
  public long next() {
    return type.isOrdered() ? path.next() : table.next();
  }

  @Override
  public long seek(long rank) {
    return path.seek(rank);
  }

  @Override
  public long seek(long number, long name, int length) {
    long route = tree.prefetcher.routeOf(number);
    return route == TreePrefetcher.NO_ROUTE
        ? path.seek(number, name, length)
        : path.seekAlong(route, number, name, length);
  }

  @Override
  public long previous() {
    return path.previous();
  }

  @Override
  public long rank() {
    return path.rank();
  }

  @Override
  public void insert(long rank, long item) {
    path.seek(rank);
    found = 0;
    store(item);
  }

  @Override
  public void remove(long rank, long count) {
    for (long left = count; left > 0; left -= tree.remove(left, !isHashed())) {
      path.seek(rank);
    }
  }

  @Override
  public long countDue(long nowMillis) {
    path.seek(nowMillis, 0, 0);
    return path.rank();
  }

  @Override
  public long firstDue() {
    return path.seek(0);
  }

  /// Frees a few hundred items of a collection that is used for nothing else any more, and at last
  /// its root. Returns whether there is more.
  public boolean destroySome() {
    remove(0, Math.min(tree.size(), ITEMS_PER_STEP));
    for (int i = 0; i < BUCKETS_PER_STEP && table.bucketCount() > 0; i++) {
      table.destroyLastBucket();
    }
    if (tree.size() > 0 || table.bucketCount() > 0) {
      return true;
    }
    table.destroyDirectory();
    pages.blocks.free(pages.root, Root.SIZE);
    return false;
  }

  /// Offers the root to compaction, and returns where it now is.
  public long relocateRoot() {
    pages.root = pages.blocks.allocator().relocate(pages.root, Root.SIZE);
    return pages.root;
  }

  /// Offers a few hundred items to compaction. A pass starts and ends with the cursor at zero.
  public long relocateSome(long cursor) {
    if (cursor < IN_TREE) {
      int end = (int) Math.min(cursor + BUCKETS_PER_STEP, table.bucketCount());
      for (int index = (int) cursor; index < end; index++) {
        relocateItemsOf(table.relocate(index));
      }
      if (end < table.bucketCount()) {
        return end;
      }
    }
    long rank = Math.max(cursor - IN_TREE, 0);
    for (long end = Math.min(rank + ITEMS_PER_STEP, tree.size()); rank < end; ) {
      long leaf = tree.relocate(rank);
      rank += Page.count(leaf);
      if (!isHashed()) {
        relocateItemsOf(leaf);
      }
    }
    return rank < tree.size() ? IN_TREE + rank : 0;
  }

  private void relocateItemsOf(long page) {
    Allocator allocator = pages.blocks.allocator();
    for (long slot = Page.start(page); slot < Page.end(page); slot += Items.size(slot)) {
      long item = Items.resolve(slot);
      if (item != slot && allocator.isEvacuating(item)) {
        long twin = isHashed() && isRanked(slot) ? seekInTree(Items.number(slot), slot) : slot;
        long moved = allocator.relocate(item, Items.size(item));
        Items.redirect(slot, moved);
        Items.redirect(twin, moved);
      }
    }
  }

  /// Stores an item, or a stub for it, in the place of the one found or else at the position.
  private void store(long item) {
    int size = Items.size(item);
    if (size <= longestInlineBytes()) {
      storeSlot(item);
      return;
    }
    long stub = pages.blocks.allocate(Items.MAX_STUB_BYTES);
    long block = 0;
    try {
      block = pages.allocate(size);
      Memory.copy(item, block, size);
      Items.writeStub(stub, block, table.soughtHash());
      storeSlot(stub);
    } catch (MemoryExhaustedException full) {
      if (block != 0) {
        pages.free(block, size);
      }
      throw full;
    } finally {
      pages.blocks.free(stub, Items.MAX_STUB_BYTES);
    }
  }

  private void storeSlot(long slot) {
    if (isHashed()) {
      storeInBoth(slot);
    } else if (found == 0) {
      tree.insert(slot);
    } else if (Items.size(slot) == Items.size(found)) {
      pages.copy(slot, found, Items.size(slot));
    } else {
      leadPathToFound();
      tree.replace(slot);
    }
  }

  private void leadPathToFound() {
    if (isOffPath) {
      long item = Items.resolve(found);
      seek(Items.number(found), Items.name(item), Items.nameLength(item));
    }
  }

  private static long ifItHasKey(long slot, long number, long name, int length) {
    return slot != 0 && Items.compare(slot, number, name, length) == 0 ? slot : 0;
  }

  /// What can fail comes first, and is taken back by a removal, which cannot.
  private void storeInBoth(long slot) {
    boolean wasRanked = found != 0 && isRanked(found);
    long oldNumber = wasRanked ? Items.number(found) : Items.NO_NUMBER;
    if (isRanked(slot)) {
      seekInTree(Items.number(slot), slot);
      tree.insert(slot);
    }
    try {
      table.put(slot);
    } catch (MemoryExhaustedException full) {
      if (isRanked(slot)) {
        seekInTree(Items.number(slot), slot);
        tree.remove(1, false);
      }
      throw full;
    }
    if (wasRanked) {
      seekInTree(oldNumber, slot);
      if (oldNumber == Items.number(slot)) {
        path.next(); // The new one has the same key, and went in before it.
      }
      tree.remove(1, false);
    }
  }

  private long seekInTree(long number, long slotWithName) {
    long item = Items.resolve(slotWithName);
    return path.seek(number, Items.name(item), Items.nameLength(item));
  }

  private boolean isHashed() {
    return type != ValueType.LIST && type != ValueType.STREAM;
  }

  private boolean isRanked(long slot) {
    return type == ValueType.SORTED_SET || Items.number(slot) != Items.NO_NUMBER;
  }

  /// Longer items would slow the search of a bucket, or cost more in two copies than stubs do.
  private int longestInlineBytes() {
    return switch (type) {
      case SORTED_SET -> 48;
      case HASH, SET -> 64;
      default -> 160;
    };
  }
}
