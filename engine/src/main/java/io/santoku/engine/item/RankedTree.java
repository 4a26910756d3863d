package io.santoku.engine.item;

import io.santoku.engine.memory.Memory;

/// A paged collection's slots in order: a B+tree whose [Branch]es count the items beneath them, so
/// that a rank is found as fast as a key. Its leaves are [Page]s. Changes are made at its
/// [TreePath].
///
/// **Invariants.** No node is empty, and every branch has the exact size and first number of each
/// child. There is no least fill: small neighbours are joined when memory allows, so a removal
/// cannot fail. A split is a whole change of its own, made before the insertion that needs it.
final class RankedTree {
  /// A leaf is searched from its start, which these keep short.
  private static final int FULL_LEAF_ITEMS = 64;

  private static final int FULL_LEAF_BYTES = 1024;

  final TreePath path;
  final TreePrefetcher prefetcher = new TreePrefetcher();

  private final Pages pages;

  RankedTree(Pages pages) {
    this.pages = pages;
    this.path = new TreePath(pages);
  }

  /// The number of the first item, or [Items#NO_NUMBER].
  static long firstNumber(long root) {
    long top = Memory.getLong(root + Root.TOP);
    return top == 0 ? Items.NO_NUMBER : firstNumberOf(top, Memory.getInt(root + Root.HEIGHT) == 0);
  }

  long size() {
    return Memory.getLong(pages.root + Root.RANKED_COUNT);
  }

  /// Inserts before the position.
  void insert(long slot) {
    prefetcher.forgetSlots();
    while (isFull(Page.usedBytes(path.leaf), Page.count(path.leaf))) {
      long rank = path.rank();
      splitOneNode();
      path.seek(rank);
    }
    settle(Page.store(pages, path.leaf, path.run.address(), 0, slot), 1);
  }

  /// Adds a run of slots after all the others, as a leaf of its own.
  void appendLeaf(long slots, int bytes, int count) {
    prefetcher.forgetSlots();
    path.seek(size());
    while (size() > 0
        && (path.height == 0 || Branch.count(path.branches[path.height - 1]) == Branch.FANOUT)) {
      splitOneNode();
      path.seek(size());
    }
    long leaf = Page.create(pages, bytes);
    Page.append(leaf, slots, bytes, count);
    if (path.height == 0) {
      pages.putLong(path.referenceTo(0), leaf);
    } else {
      int parent = path.height - 1;
      Branch.insert(
          pages, path.branches[parent], path.indexes[parent] + 1, Items.number(slots), count, leaf);
      for (int level = 0; level < parent; level++) {
        pages.add(Branch.sizeAt(path.branches[level], path.indexes[level]), count);
      }
    }
    pages.add(pages.root + Root.RANKED_COUNT, count);
  }

  /// Whether a leaf must be split before it takes more.
  static boolean isFull(int bytes, int count) {
    return bytes >= FULL_LEAF_BYTES || count >= FULL_LEAF_ITEMS;
  }

  /// Replaces the slot at the position.
  void replace(long slot) {
    prefetcher.forgetSlots();
    long old = path.run.slot();
    settle(Page.store(pages, path.leaf, old, Items.size(old), slot), 0);
  }

  /// Removes slots from the position on, but none beyond its leaf. Returns how many.
  int remove(long wanted, boolean freesItems) {
    prefetcher.forgetSlots();
    Run run = path.run;
    int first = run.index();
    int count = (int) Math.min(wanted, run.count() - first);
    long start = run.address();
    for (int i = 0; freesItems && i < count; i++) {
      pages.freeItemOf(run.moveTo(first + i));
    }
    run.moveTo(first + count);
    int bytes = (int) (run.address() - start);
    run.moveTo(first);
    settle(Page.remove(pages, path.leaf, start, bytes, count), -count);
    return count;
  }

  /// Offers to compaction the leaf at a rank, and the branches above it. Returns the leaf.
  long relocate(long rank) {
    prefetcher.forgetSlots();
    path.seek(rank);
    for (int level = 0; level < path.height; level++) {
      path.branches[level] = pages.relocate(path.referenceTo(level), Branch.BYTES);
    }
    return pages.relocate(path.referenceTo(path.height), Page.capacity(path.leaf));
  }

  /// Tells the branches of the path what has become of its leaf.
  private void settle(long leaf, int addedItems) {
    pages.putLong(path.referenceTo(path.height), leaf);
    pages.add(pages.root + Root.RANKED_COUNT, addedItems);
    boolean firstChanged = path.run.index() == 0;
    boolean shrank = addedItems < 0;
    for (int level = path.height - 1; level >= 0; level--) {
      long branch = path.branches[level];
      int index = path.indexes[level];
      boolean holdsLeaves = level == path.height - 1;
      long child = Branch.child(branch, index);
      if (child == 0) {
        removeChild(level);
      } else {
        pages.add(Branch.sizeAt(branch, index), addedItems);
        if (firstChanged) {
          pages.putLong(Branch.firstNumberAt(branch, index), firstNumberOf(child, holdsLeaves));
        }
        shrank = shrank && joinIfSmall(branch, index, holdsLeaves);
      }
      firstChanged &= index == 0;
    }
    if (addedItems < 0) {
      lowerTop();
    }
  }

  private void removeChild(int level) {
    long branch = path.branches[level];
    Branch.remove(pages, branch, path.indexes[level]);
    if (Branch.count(branch) == 0) {
      pages.free(branch, Branch.BYTES);
      pages.putLong(path.referenceTo(level), 0);
    }
  }

  /// Joins a child to a neighbour if both are small. Returns whether the branch may be small too.
  private boolean joinIfSmall(long branch, int index, boolean holdsLeaves) {
    int full = holdsLeaves ? FULL_LEAF_BYTES : Branch.FANOUT;
    if (fillOf(branch, index, holdsLeaves) > full / 4) {
      return false;
    }
    for (int left = Math.max(index - 1, 0);
        left <= index && left + 1 < Branch.count(branch);
        left++) {
      if (fillOf(branch, left, holdsLeaves) + fillOf(branch, left + 1, holdsLeaves)
          <= full * 3 / 4) {
        join(branch, left, holdsLeaves);
        break;
      }
    }
    return true;
  }

  private void join(long branch, int left, boolean holdsLeaves) {
    long first = Branch.child(branch, left);
    long second = Branch.child(branch, left + 1);
    if (holdsLeaves) {
      long joined = Page.tryJoin(pages, first, second);
      if (joined == 0) {
        return;
      }
      pages.putLong(Branch.childAt(branch, left), joined);
    } else {
      Branch.transfer(pages, second, 0, first);
      pages.free(second, Branch.BYTES);
    }
    pages.add(Branch.sizeAt(branch, left), Branch.size(branch, left + 1));
    Branch.remove(pages, branch, left + 1);
  }

  private void lowerTop() {
    long reference = pages.root + Root.TOP;
    int height = Memory.getLong(reference) == 0 ? 0 : path.height;
    for (; height > 0 && Branch.count(Memory.getLong(reference)) == 1; height--) {
      long top = Memory.getLong(reference);
      pages.putLong(reference, Branch.child(top, 0));
      pages.free(top, Branch.BYTES);
    }
    pages.putInt(pages.root + Root.HEIGHT, height);
  }

  /// Splits the lowest node of the path whose parent has room, or else adds a level. A node that is
  /// growing at its end keeps nearly all, since items that come in order would never fill it again.
  private void splitOneNode() {
    int level = path.height - 1;
    while (level >= 0 && Branch.count(path.branches[level]) == Branch.FANOUT) {
      level--;
    }
    if (level < 0) {
      long top = Branch.create(pages);
      Branch.insert(
          pages, top, 0, firstNumber(pages.root), size(), Memory.getLong(path.referenceTo(0)));
      pages.putLong(path.referenceTo(0), top);
      pages.putInt(pages.root + Root.HEIGHT, path.height + 1);
    } else if (level == path.height - 1) {
      splitLeaf(level);
    } else {
      long sibling = Branch.create(pages);
      boolean isAtEnd = path.indexes[level + 1] == Branch.FANOUT - 1;
      Branch.transfer(
          pages,
          path.branches[level + 1],
          isAtEnd ? Branch.FANOUT - 1 : Branch.FANOUT / 2,
          sibling);
      addSibling(
          level,
          sibling,
          Branch.firstNumber(sibling, 0),
          Branch.sizeBefore(sibling, Branch.count(sibling)));
    }
  }

  private void splitLeaf(int parentLevel) {
    int kept = path.run.index() == path.run.count() ? path.run.count() - 1 : path.run.count() / 2;
    int moved = path.run.count() - kept;
    long middle = path.run.moveTo(kept);
    int bytes = (int) (Page.end(path.leaf) - middle);
    long sibling = Page.create(pages, bytes);
    Page.append(sibling, middle, bytes, moved);
    pages.putLong(path.referenceTo(path.height), Page.cut(pages, path.leaf, middle, moved));
    addSibling(parentLevel, sibling, firstNumberOf(sibling, true), moved);
  }

  private void addSibling(int level, long sibling, long firstNumber, long size) {
    long branch = path.branches[level];
    pages.add(Branch.sizeAt(branch, path.indexes[level]), -size);
    Branch.insert(pages, branch, path.indexes[level] + 1, firstNumber, size, sibling);
  }

  private static long firstNumberOf(long node, boolean isLeaf) {
    return isLeaf ? Items.number(Page.start(node)) : Branch.firstNumber(node, 0);
  }

  private static int fillOf(long branch, int index, boolean holdsLeaves) {
    long child = Branch.child(branch, index);
    return holdsLeaves ? fillOf(child) : Branch.count(child);
  }

  /// In bytes, with short items counting for more than they take.
  private static int fillOf(long leaf) {
    return Math.max(Page.usedBytes(leaf), Page.count(leaf) * (FULL_LEAF_BYTES / FULL_LEAF_ITEMS));
  }
}
