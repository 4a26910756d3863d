package io.santoku.engine.item;

import io.santoku.engine.memory.Memory;

/// A position in a [RankedTree], with the branches that lead to it. Level zero is the top. The
/// position may be just past a leaf's last slot, which is the same as before the next leaf's first.
final class TreePath {
  /// A tree gains a level only when the one below has grown twentyfold.
  private static final int MAX_HEIGHT = 16;

  private static final int LINE_BYTES = 64;
  private static final int TYPICAL_LEAF_BYTES = 13 * LINE_BYTES;

  final long[] branches = new long[MAX_HEIGHT];
  final int[] indexes = new int[MAX_HEIGHT];
  final Run run = new Run();
  int height;
  long leaf;

  private final Pages pages;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the reads.
  private long sink;

  TreePath(Pages pages) {
    this.pages = pages;
  }

  long seek(long rank) {
    long node = top();
    long rest = rank;
    for (int level = 0; level < height; level++) {
      int index = 0;
      for (int last = Branch.count(node) - 1;
          index < last && rest >= Branch.size(node, index);
          index++) {
        rest -= Branch.size(node, index);
      }
      node = descend(level, node, index);
    }
    enter(node);
    return run.moveTo((int) rest);
  }

  /// As [#seek(long, long, int)], where no two items have the same key, by a route that is likely
  /// to be right. A wrong one costs only time.
  long seekAlong(long route, long number, long name, int length) {
    long node = top();
    for (int level = 0; level < height; level++) {
      int index = (int) (route >>> (Byte.SIZE * level)) & 0xFF;
      int count = Branch.count(node);
      if (index >= count
          || Branch.firstNumber(node, index) > number
          || (index + 1 < count && Branch.firstNumber(node, index + 1) <= number)) {
        return seek(number, name, length);
      }
      node = descend(level, node, index);
    }
    enter(node);
    long slot = run.skipBefore(number, name, length);
    return slot != 0 && Items.compare(slot, number, name, length) == 0
        ? slot
        : seek(number, name, length);
  }

  long seek(long number, long name, int length) {
    long node = top();
    for (int level = 0; level < height; level++) {
      node = descend(level, node, childFor(level, node, number, name, length));
    }
    if (height > 1) {
      touch(node);
    }
    enter(node);
    return run.skipBefore(number, name, length) != 0 ? run.slot() : stepLeaf(1);
  }

  long next() {
    return run.moveTo(Math.min(run.index() + 1, run.count())) != 0 ? run.slot() : stepLeaf(1);
  }

  long previous() {
    return run.index() > 0 ? run.moveTo(run.index() - 1) : stepLeaf(-1);
  }

  long rank() {
    long rank = run.index();
    for (int level = 0; level < height; level++) {
      rank += Branch.sizeBefore(branches[level], indexes[level]);
    }
    return rank;
  }

  /// Where the address of the node at a level is kept. The leaf is at the level of the height.
  long referenceTo(int level) {
    return level == 0
        ? pages.root + Root.TOP
        : Branch.childAt(branches[level - 1], indexes[level - 1]);
  }

  /// Goes to the nearest slot of the leaf on one side, if there is one.
  private long stepLeaf(int direction) {
    int level = height - 1;
    while (level >= 0
        && indexes[level] == (direction > 0 ? Branch.count(branches[level]) - 1 : 0)) {
      level--;
    }
    if (level < 0) {
      return 0;
    }
    long node = descend(level, branches[level], indexes[level] + direction);
    while (++level < height) {
      node = descend(level, node, direction > 0 ? 0 : Branch.count(node) - 1);
    }
    enter(node);
    return run.moveTo(direction > 0 ? 0 : run.count() - 1);
  }

  /// The last child that starts before a key, or else the first.
  private int childFor(int level, long branch, long number, long name, int length) {
    int low = Branch.lastBelow(branch, number);
    int high = Branch.count(branch) - 1;
    if (low == high || Branch.firstNumber(branch, low + 1) != number) {
      return low;
    }
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (startsBefore(level, branch, middle, number, name, length)) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  /// A search of a leaf waits for each cache line in turn, unless they were all asked for at once.
  private void touch(long page) {
    if (pages.blocks.allocator().isReadable(page, TYPICAL_LEAF_BYTES)) {
      long sum = 0;
      for (int offset = 0; offset < TYPICAL_LEAF_BYTES; offset += LINE_BYTES) {
        sum += Memory.peekLong(page + offset);
      }
      sink += sum;
    }
  }

  private boolean startsBefore(
      int level, long branch, int index, long number, long name, int length) {
    long firstNumber = Branch.firstNumber(branch, index);
    if (firstNumber != number) {
      return firstNumber < number;
    }
    long node = Branch.child(branch, index);
    for (int below = level + 1; below < height; below++) {
      node = Branch.child(node, 0);
    }
    return Items.compare(Page.start(node), number, name, length) < 0;
  }

  private long top() {
    height = Memory.getInt(pages.root + Root.HEIGHT);
    return Memory.getLong(pages.root + Root.TOP);
  }

  private long descend(int level, long branch, int index) {
    branches[level] = branch;
    indexes[level] = index;
    return Branch.child(branch, index);
  }

  private void enter(long page) {
    leaf = page;
    run.wrap(Page.start(page), Page.count(page));
  }
}
