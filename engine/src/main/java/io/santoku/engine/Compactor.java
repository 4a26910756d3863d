package io.santoku.engine;

import io.santoku.engine.memory.Allocator;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;

/// Moves records out of sparse slabs, so that their pages can serve other sizes or go back to the
/// system.
///
/// Blocks do not know their owners, so a pass walks every table. It starts only when it can free a
/// share of the memory in use, which keeps its cost in proportion to what it gains.
final class Compactor {
  private static final long MIN_GAIN_BYTES = 2 << 20;
  private static final int MIN_GAIN_DIVISOR = 16;
  private static final int FORGETTING_DIVISOR = 16;

  private final Allocator allocator;
  private final List<StoreKeeper> keepers;
  private final Queue<CompactionWalk> walks = new ArrayDeque<>();

  /// What the last pass left behind, which another would be unlikely to gain. It fades with time.
  private long immovableBytes;

  Compactor(Allocator allocator, List<StoreKeeper> keepers) {
    this.allocator = allocator;
    this.keepers = keepers;
  }

  void startIfWorthwhile() {
    long minGain = Math.max(MIN_GAIN_BYTES, allocator.allocatedBytes() / MIN_GAIN_DIVISOR);
    long reclaimable = allocator.reclaimableBytes();
    immovableBytes = Math.min(immovableBytes - immovableBytes / FORGETTING_DIVISOR, reclaimable);
    if (keepers.isEmpty() || !walks.isEmpty() || reclaimable - immovableBytes < minGain) {
      return;
    }
    for (StoreKeeper keeper : keepers) {
      if (keeper.hasGarbage()) {
        return; // Freeing it may empty those slabs anyway.
      }
    }
    allocator.beginEvacuation();
    keepers.forEach(keeper -> walks.add(keeper.compactionWalk()));
  }

  /// Returns whether there is more to do at once.
  boolean step() {
    CompactionWalk walk = walks.peek();
    if (walk == null) {
      return false;
    }
    if (!walk.isDone()) {
      return walk.step();
    }
    walks.remove();
    if (walks.isEmpty()) {
      allocator.endEvacuation();
      immovableBytes = allocator.reclaimableBytes();
    }
    return true;
  }
}
