package io.santoku.engine.item;

import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.SizeClasses;

/// The layout of a hash table's bucket or a tree's leaf: a run of slots, in a block that is just
/// large enough. A half-full page therefore wastes nothing. An empty page is the address zero.
///
///     | count: u16 | usedBytes: u16 | capacity: u16 | slot | slot | ...
final class Page {
  private static final int HEADER_BYTES = 6;
  private static final int USED_OFFSET = 2;
  private static final int CAPACITY_OFFSET = 4;
  private static final int MAX_BYTES = 56 << 10;

  private Page() {}

  static int count(long page) {
    return page == 0 ? 0 : Memory.getUnsignedShort(page);
  }

  static int usedBytes(long page) {
    return page == 0 ? 0 : Memory.getUnsignedShort(page + USED_OFFSET);
  }

  static int capacity(long page) {
    return Memory.getUnsignedShort(page + CAPACITY_OFFSET);
  }

  static long start(long page) {
    return page + HEADER_BYTES;
  }

  static long end(long page) {
    return start(page) + usedBytes(page);
  }

  /// A page with room for this many bytes, to be filled by [#append].
  static long create(Pages pages, int bytes) {
    if (bytes > MAX_BYTES) {
      throw new MemoryExhaustedException("no page can hold " + bytes + " bytes");
    }
    return bytes == 0 ? 0 : initialize(pages.allocate(HEADER_BYTES + bytes), bytes);
  }

  /// For a page that has just been created, and so has nothing to undo.
  static void append(long page, long slots, int bytes, int count) {
    Memory.copy(slots, end(page), bytes);
    Memory.putInt(page, sizes(count(page) + count, usedBytes(page) + bytes));
  }

  static void free(Pages pages, long page) {
    if (page != 0) {
      pages.free(page, capacity(page));
    }
  }

  /// Puts a slot in at `at`, in the place of `removedBytes`, which is one slot or none. Returns
  /// where the page now is.
  static long store(Pages pages, long page, long at, int removedBytes, long slot) {
    int size = Items.size(slot);
    if (size == removedBytes) {
      pages.copy(slot, at, size);
      return page;
    }
    int used = usedBytes(page) + size - removedBytes;
    long target = page != 0 && HEADER_BYTES + used <= capacity(page) ? page : create(pages, used);
    int count = count(page) + (removedBytes == 0 ? 1 : 0);
    splice(pages, page, target, at, removedBytes, size, count);
    pages.copy(slot, target + (at - page), size);
    return target;
  }

  /// Takes out adjacent slots, and returns where the page now is. It cannot fail.
  static long remove(Pages pages, long page, long at, int bytes, int count) {
    return remove(pages, page, at, bytes, count, capacity(page) * 3 / 4);
  }

  /// As [#remove], for the last slots of a page that is being split. It is left no room to spare.
  static long cut(Pages pages, long page, long at, int count) {
    return remove(pages, page, at, (int) (end(page) - at), count, capacity(page) - 1);
  }

  private static long remove(
      Pages pages, long page, long at, int bytes, int count, int worthMovingTo) {
    int used = usedBytes(page) - bytes;
    if (used == 0) {
      free(pages, page);
      return 0;
    }
    boolean isRoomy = SizeClasses.capacityFor(HEADER_BYTES + used) <= worthMovingTo;
    long smaller = isRoomy ? pages.tryAllocate(HEADER_BYTES + used) : 0;
    long target = smaller == 0 ? page : initialize(smaller, used);
    splice(pages, page, target, at, bytes, 0, count(page) - count);
    return target;
  }

  /// One page in the place of two, or zero if there is no memory for that.
  static long tryJoin(Pages pages, long first, long second) {
    int used = usedBytes(first) + usedBytes(second);
    long joined = used > MAX_BYTES ? 0 : pages.tryAllocate(HEADER_BYTES + used);
    if (joined != 0) {
      initialize(joined, used);
      append(joined, start(first), usedBytes(first), count(first));
      append(joined, start(second), usedBytes(second), count(second));
      free(pages, first);
      free(pages, second);
    }
    return joined;
  }

  private static void splice(
      Pages pages, long page, long target, long at, int removedBytes, int addedBytes, int count) {
    int before = (int) (at - start(page));
    int after = usedBytes(page) - before - removedBytes;
    pages.move(start(page), start(target), before);
    pages.move(at + removedBytes, start(target) + before + addedBytes, after);
    pages.putInt(target, sizes(count, before + addedBytes + after));
    if (target != page) {
      free(pages, page);
    }
  }

  private static long initialize(long page, int bytes) {
    Memory.putInt(page, 0);
    Memory.putShort(page + CAPACITY_OFFSET, SizeClasses.capacityFor(HEADER_BYTES + bytes));
    return page;
  }

  private static int sizes(int count, int usedBytes) {
    return count | usedBytes << Short.SIZE;
  }
}
