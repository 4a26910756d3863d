package io.santoku.engine.memory;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// All the slabs of one size class. Thread-safe.
///
/// Slabs with room are linked in a list; full ones are found again through their blocks, and empty
/// ones go back to the pool at once, so no memory is stranded in a size that is no longer used.
final class SlabGroup {
  /// A size in this much demand will soon fill a new slab.
  private static final int SLABS_BEFORE_POPULATING = 64;

  private final PagePool pool;
  private final int blockBytes;
  private final int slabPages;
  private final List<Slab> evacuating = new ArrayList<>();
  private @Nullable Slab firstWithRoom;
  private long liveBlocks;
  private long slabs;

  SlabGroup(PagePool pool, int blockBytes) {
    this.pool = pool;
    this.blockBytes = blockBytes;
    this.slabPages = SizeClasses.slabPages(blockBytes);
  }

  synchronized long take() {
    Slab slab = firstWithRoom;
    if (slab == null) {
      slab = pool.take(slabPages, blockBytes);
      if (++slabs > SLABS_BEFORE_POPULATING && slab.capacity > 1) {
        pool.populate(slab);
      }
      link(slab);
    }
    long block = slab.take();
    liveBlocks++;
    if (slab.isFull()) {
      unlink(slab);
    }
    return block;
  }

  /// Appends between one and `wanted` blocks to the `count` in `blocks`; returns the new count.
  synchronized int take(long[] blocks, int count, int wanted) {
    int end = count;
    do {
      blocks[end++] = take();
    } while (end < count + wanted && firstWithRoom != null);
    return end;
  }

  synchronized void giveBack(long block) {
    Slab slab = pool.slabOf(block);
    if (slab.isFull()) {
      link(slab);
    }
    slab.giveBack(block);
    liveBlocks--;
    if (slab.liveBlocks == 0) {
      if (!slab.evacuating) {
        unlink(slab);
      }
      slabs--;
      pool.giveBack(slab);
    }
  }

  synchronized void giveBack(long[] blocks, int from, int to) {
    for (int i = from; i < to; i++) {
      giveBack(blocks[i]);
    }
  }

  synchronized long liveBytes() {
    return liveBlocks * blockBytes;
  }

  /// What packing the blocks perfectly would free.
  synchronized long reclaimableBytes() {
    return (surplusSlabs() * slabPages) << PagePool.PAGE_SHIFT;
  }

  /// Marks as many of the emptiest slabs as the others have room for.
  synchronized void beginEvacuation() {
    long surplus = surplusSlabs();
    if (surplus == 0) {
      return;
    }
    var withRoom = new ArrayList<Slab>();
    for (Slab slab = firstWithRoom; slab != null; slab = slab.next) {
      withRoom.add(slab);
    }
    withRoom.sort(Comparator.comparingInt(slab -> slab.liveBlocks));
    for (Slab slab : withRoom.subList(0, (int) surplus)) {
      unlink(slab);
      slab.evacuating = true;
      evacuating.add(slab);
    }
  }

  synchronized long endEvacuation() {
    long leftBytes = 0;
    for (Slab slab : evacuating) {
      slab.evacuating = false;
      if (slab.liveBlocks > 0) {
        link(slab);
        leftBytes += slab.bytes();
      }
    }
    evacuating.clear();
    return leftBytes;
  }

  private long surplusSlabs() {
    long blocksPerSlab = ((long) slabPages << PagePool.PAGE_SHIFT) / blockBytes;
    return slabs - Math.ceilDiv(liveBlocks, blocksPerSlab);
  }

  private void link(Slab slab) {
    slab.previous = null;
    slab.next = firstWithRoom;
    if (firstWithRoom != null) {
      firstWithRoom.previous = slab;
    }
    firstWithRoom = slab;
  }

  private void unlink(Slab slab) {
    if (slab.previous == null) {
      firstWithRoom = slab.next;
    } else {
      slab.previous.next = slab.next;
    }
    if (slab.next != null) {
      slab.next.previous = slab.previous;
    }
    slab.previous = null;
    slab.next = null;
  }
}
