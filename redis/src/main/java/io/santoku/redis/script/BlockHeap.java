package io.santoku.redis.script;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.BlockCache;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.MemoryExhaustedException;
import io.santoku.engine.memory.SizeClasses;
import io.santoku.lua.LuaHeap;

/// An interpreter's memory, out of the server's own allocator.
final class BlockHeap implements LuaHeap, AutoCloseable {
  private final BlockCache blocks;

  BlockHeap(Allocator allocator) {
    this.blocks = new BlockCache(allocator);
  }

  @Override
  public long resize(long address, long oldSize, long newSize) {
    if (newSize > SizeClasses.MAX_BLOCK_BYTES) {
      return 0;
    }
    int oldBytes = oldSize == 0 ? 0 : SizeClasses.capacityFor((int) oldSize);
    int newBytes = newSize == 0 ? 0 : SizeClasses.capacityFor((int) newSize);
    if (newBytes == oldBytes) {
      return address;
    }
    long resized;
    try {
      resized = newBytes == 0 ? 0 : blocks.allocate(newBytes);
    } catch (MemoryExhaustedException full) {
      return 0;
    }
    if (oldBytes > 0) {
      if (newBytes > 0) {
        Memory.copy(address, resized, Math.min(oldSize, newSize));
      }
      blocks.free(address, oldBytes);
    }
    return resized;
  }

  @Override
  public void close() {
    blocks.close();
  }
}
