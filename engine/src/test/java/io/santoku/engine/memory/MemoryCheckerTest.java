package io.santoku.engine.memory;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MemoryCheckerTest {
  @AutoClose private final Allocator allocator = new Allocator(1 << 20);
  private final long block = allocator.allocate(32);

  @Test
  void anOverrunIsCaughtEvenWithALiveNeighbour() {
    long neighbour = allocator.allocate(32);
    assertThatThrownBy(() -> Memory.putLong(block + 25, 0)).hasMessageContaining("outside a live");
    assertThatThrownBy(() -> Memory.getByte(neighbour - 1)).hasMessageContaining("outside a live");
    allocator.free(neighbour, 32);
    allocator.free(block, 32);
  }

  @Test
  void useAfterFreeIsCaughtEvenWhileACacheHoldsTheBlock() {
    try (var cache = new BlockCache(allocator)) {
      cache.free(block, 32);
      assertThatThrownBy(() -> Memory.getLong(block)).hasMessageContaining("outside a live");
    }
  }

  @Test
  void aDoubleFreeIsCaught() {
    allocator.free(block, 32);
    assertThatThrownBy(() -> allocator.free(block, 32)).hasMessageContaining("not live");
  }

  @Test
  void aFreeWithTheWrongSizeIsCaught() {
    assertThatThrownBy(() -> allocator.free(block, 16)).hasMessageContaining("wrong size");
    allocator.free(block, 32);
  }

  @Test
  void aLeakIsCaughtOnClosing() {
    assertThatThrownBy(allocator::close).hasMessageContaining("leaked");
  }
}
