package io.santoku.engine.memory;

import org.jspecify.annotations.Nullable;

/// A run of pages cut into equal blocks. Guarded by the lock of its [SlabGroup].
///
/// Fresh blocks are cut from the front, so the untouched rest costs no memory. A freed block holds
/// the address of the next free one.
final class Slab {
  final long start;
  final int pages;
  final int capacity;
  private final int blockBytes;

  int liveBlocks;

  /// Set while compaction empties this slab, which then hands out nothing.
  boolean evacuating;

  /// For a slab of one block: whether a second reader holds it, and whether its owner has let go.
  volatile boolean pinned;

  boolean freedWhilePinned;
  @Nullable Slab previous;
  @Nullable Slab next;

  private int blocksCut;
  private long firstFree;

  Slab(long start, int pages, int blockBytes) {
    this.start = start;
    this.pages = pages;
    this.blockBytes = blockBytes;
    this.capacity = (int) (bytes() / blockBytes);
  }

  long bytes() {
    return (long) pages << PagePool.PAGE_SHIFT;
  }

  boolean isFull() {
    return liveBlocks == capacity;
  }

  long take() {
    liveBlocks++;
    long block = firstFree;
    if (block == 0) {
      return start + (long) blocksCut++ * blockBytes;
    }
    firstFree = Memory.peekLong(block);
    return block;
  }

  void giveBack(long block) {
    liveBlocks--;
    if (liveBlocks > 0) {
      Memory.pokeLong(block, firstFree);
      firstFree = block;
    }
  }
}
