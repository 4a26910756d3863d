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
///
/// When the values in a full cache change size, each write takes fresh pages and leaves holes in
/// old ones, faster than any pass could close them. So a pass that is *urgent* starts sooner, and
/// holds writers to its own pace. See `bench/shifting-sizes`.
final class Compactor {
  private static final long MIN_GAIN_BYTES = 2 << 20;
  private static final int MIN_GAIN_DIVISOR = 16;
  private static final int URGENT_GAIN_DIVISOR = 32;
  private static final int FORGETTING_DIVISOR = 16;

  private final Allocator allocator;
  private final List<StoreKeeper> keepers;
  private final Queue<CompactionWalk> walks = new ArrayDeque<>();

  /// What the last pass left behind, which another would be unlikely to gain. It fades with time.
  private long immovableBytes;

  private long activeBytesAtStart;

  /// By how much writers may grow the active memory in the course of a walk. Zero for no limit.
  private long allowedGrowthBytes;

  Compactor(Allocator allocator, List<StoreKeeper> keepers) {
    this.allocator = allocator;
    this.keepers = keepers;
  }

  /// Marks the passing of time.
  void age() {
    immovableBytes -= immovableBytes / FORGETTING_DIVISOR;
  }

  void startIfWorthwhile(boolean isUrgent) {
    if (keepers.isEmpty() || !walks.isEmpty()) {
      return;
    }
    int divisor = isUrgent ? URGENT_GAIN_DIVISOR : MIN_GAIN_DIVISOR;
    long minGain = Math.max(MIN_GAIN_BYTES, allocator.allocatedBytes() / divisor);
    long reclaimable = allocator.reclaimableBytes();
    immovableBytes = Math.min(immovableBytes, reclaimable);
    // Freeing garbage may empty those slabs anyway.
    if (reclaimable - immovableBytes < minGain
        || keepers.stream().anyMatch(StoreKeeper::hasGarbage)) {
      return;
    }
    allowedGrowthBytes = isUrgent ? minGain : 0;
    activeBytesAtStart = allocator.activeBytes();
    allocator.beginEvacuation();
    keepers.forEach(keeper -> walks.add(keeper.compactionWalk()));
  }

  /// Takes up to this many steps. Returns whether there is more to do at once.
  boolean work(int steps) {
    CompactionWalk walk = walks.peek();
    if (walk == null) {
      return false;
    }
    boolean isMoving = false;
    try {
      int taken = 0;
      while (taken < steps && walk.step()) {
        taken++;
      }
      isMoving = taken > 0;
    } finally {
      // A walk that is locked out holds nobody back.
      walk.store().setAwaitsCompaction(isMoving && !walk.isDone() && isBehind(walk));
    }
    if (walk.isDone()) {
      finishWalk();
    }
    return isMoving || walk.isDone();
  }

  private boolean isBehind(CompactionWalk walk) {
    return allowedGrowthBytes != 0
        && allocator.activeBytes() - activeBytesAtStart > allowedGrowthBytes * walk.progress();
  }

  private void finishWalk() {
    walks.remove();
    if (walks.isEmpty()) {
      immovableBytes = allocator.endEvacuation();
    }
  }
}
