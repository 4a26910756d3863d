package io.santoku.engine.testing;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.SizeClasses;
import java.util.ArrayList;
import java.util.List;

/// Holds every free block of a small allocator until it is closed.
public final class Hog implements AutoCloseable {
  private record Block(long address, int size) {}

  private final Allocator allocator;
  private final List<Block> blocks = new ArrayList<>();

  public Hog(Allocator allocator) {
    this.allocator = allocator;
    for (int size = 16 << 10; size > 0; size -= 8) {
      if (size == SizeClasses.capacityFor(size)) {
        takeAll(size);
      }
    }
  }

  @Override
  public void close() {
    blocks.forEach(block -> allocator.free(block.address, block.size));
  }

  private void takeAll(int size) {
    try {
      while (true) {
        blocks.add(new Block(allocator.allocate(size), size));
      }
    } catch (MemoryExhaustedException expected) {
      // That was the last of this size.
    }
  }
}
