package io.santoku.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.santoku.engine.testing.Concurrently;
import io.santoku.engine.testing.Hog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AllocatorTest {
  private static final int LIMIT_BYTES = 32 << 20;

  @AutoClose private final Allocator allocator = new Allocator(LIMIT_BYTES);

  /// A block whose contents follow from its seed.
  private record Block(long address, int size, int seed) {
    Block fill() {
      Memory.copy(contents(), 0, address, size);
      return this;
    }

    void verify() {
      byte[] found = new Slice().wrap(address, size).toByteArray();
      assertThat(Arrays.mismatch(found, contents()))
          .as("first damaged byte of %s", this)
          .isNegative();
    }

    private byte[] contents() {
      var bytes = new byte[size];
      new Random(seed).nextBytes(bytes);
      return bytes;
    }
  }

  @Test
  void blocksNeverOverlapAndKeepTheirContents() {
    var random = new Random(1);
    var live = new TreeMap<Long, Block>();
    for (int step = 0; step < 10_000; step++) {
      var victim = live.ceilingEntry(allocator.base() + random.nextInt(LIMIT_BYTES / 2));
      if (victim != null && random.nextInt(3) > 0) {
        release(live.remove(victim.getKey()));
      }
      int size = 1 + random.nextInt(1 << random.nextInt(step % 200 == 0 ? 18 : 11));
      long address = allocator.allocate(size);
      assertThat(address % 8).isZero();
      var below = live.lowerEntry(address + size);
      if (below != null) {
        assertThat(below.getKey() + below.getValue().size).isLessThanOrEqualTo(address);
      }
      live.put(address, new Block(address, size, step).fill());
    }
    live.values().forEach(this::release);
    assertThat(allocator.activeBytes()).isZero();
  }

  @Test
  void everySizeGetsTheSmallestClassThatHoldsIt() {
    for (int index = 1; index < SizeClasses.COUNT - 1; index++) {
      int smallest = SizeClasses.blockBytes(index - 1) + 1;
      int capacity = SizeClasses.blockBytes(index);
      assertThat(SizeClasses.capacityFor(smallest)).isEqualTo(capacity);
      assertThat(SizeClasses.capacityFor(capacity)).isEqualTo(capacity);
      assertThat(capacity - smallest).isLessThanOrEqualTo(Math.max(7, capacity / 9));
    }
  }

  @Test
  void aBlockFromOneThreadsCacheMayBeFreedIntoAnothers() {
    var exchange = new AtomicReferenceArray<Block>(256);
    Concurrently.run(
        3,
        thread -> {
          var random = new Random(thread);
          try (var cache = new BlockCache(allocator)) {
            for (int step = 0; step < 10_000; step++) {
              int size = 1 + random.nextInt(thread == 0 ? 1500 : 40);
              var made = new Block(cache.allocate(size), size, random.nextInt()).fill();
              Block taken = exchange.getAndSet(random.nextInt(exchange.length()), made);
              if (taken != null) {
                taken.verify();
                cache.free(taken.address, taken.size);
              }
            }
          }
        });
    for (int i = 0; i < exchange.length(); i++) {
      release(exchange.get(i));
    }
    assertThat(allocator.allocatedBytes()).isZero();
  }

  @Test
  void evacuationPacksTheBlocksOfSparseSlabs() {
    List<Block> kept = scatter();
    long sparseBytes = allocator.activeBytes();

    allocator.beginEvacuation();
    kept.replaceAll(this::relocate);
    allocator.endEvacuation();

    assertThat(allocator.reclaimableBytes()).isZero();
    assertThat(allocator.activeBytes()).isLessThan(sparseBytes / 5);
    kept.forEach(this::release);
  }

  @Test
  void aBlockWithNowhereToGoStaysWhereItIs() {
    List<Block> kept = scatter();
    allocator.beginEvacuation();
    try (var _ = new Hog(allocator)) {
      assertThat(kept).anyMatch(block -> allocator.isEvacuating(block.address));
      assertThat(kept).allMatch(block -> relocate(block).equals(block));
    }
    allocator.endEvacuation();
    kept.forEach(this::release);
  }

  @Test
  void pagesOfAnExhaustedAllocatorServeAnySizeOnceFreed() {
    try (var _ = new Hog(allocator)) {
      assertThatThrownBy(() -> allocator.allocate(1)).isInstanceOf(MemoryExhaustedException.class);
      assertThat(allocator.activeBytes()).isEqualTo(LIMIT_BYTES);
    }
    allocator.free(allocator.allocate(LIMIT_BYTES / 2), LIMIT_BYTES / 2);
  }

  @Test
  void pagesGoBackToTheSystemOnlyAfterLyingFreeForAWhile() {
    var freed = allocate(1 << 20, 1);
    var kept = allocate(100, 2);
    release(freed);
    allocator.ageFreePages();
    assertThat(allocator.discardIdlePages()).isFalse();

    allocator.ageFreePages();
    allocator.ageFreePages();
    while (allocator.discardIdlePages()) {}

    assertThat(allocator.residentBytes()).isEqualTo(PagePool.PAGE_BYTES);
    assertThat(Memory.peekLong(freed.address + 4096)).isZero();
    release(kept);
  }

  @Test
  void closingTwiceSparesWhoeverHasTheAddressesNow() {
    allocator.close();
    try (var successor = new Allocator(LIMIT_BYTES)) {
      var block = new Block(successor.allocate(64), 64, 1).fill();
      allocator.close();
      block.verify();
      successor.free(block.address, block.size);
    }
  }

  /// Fills slabs with blocks and returns every tenth, having freed the rest.
  private List<Block> scatter() {
    var blocks = new ArrayList<Block>();
    for (int seed = 0; seed < 10_000; seed++) {
      blocks.add(allocate(200, seed));
    }
    blocks.stream().filter(block -> block.seed % 10 != 0).forEach(this::release);
    blocks.removeIf(block -> block.seed % 10 != 0);
    return blocks;
  }

  private Block allocate(int size, int seed) {
    return new Block(allocator.allocate(size), size, seed).fill();
  }

  private Block relocate(Block block) {
    return new Block(allocator.relocate(block.address, block.size), block.size, block.seed);
  }

  private void release(Block block) {
    block.verify();
    allocator.free(block.address, block.size);
  }
}
