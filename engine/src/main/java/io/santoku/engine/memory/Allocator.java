package io.santoku.engine.memory;

import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/// Off-heap blocks of up to [SizeClasses#MAX_BLOCK_BYTES], from one reserved address range.
///
/// A block has no header: its owner knows its size and gives it when freeing. Blocks are aligned to
/// 8 bytes, and those whose size is a multiple of a cache line to a cache line, except in checked
/// mode.
///
/// **Compaction** is a joint effort. [#beginEvacuation] picks the sparsest slabs; the owners of
/// blocks then offer each to [#relocate], and keep the address that it returns.
///
/// Thread-safe, with a lock per size class. Hot paths go through a [BlockCache] instead.
public final class Allocator implements AutoCloseable {
  /// Tables hold 40-bit offsets, in units of 8 bytes.
  private static final long MAX_RESERVED_BYTES = 1L << 43;

  private static final long MIN_RESERVED_BYTES = 256L << 20;
  private static final int MAX_SHARED_SLAB_BLOCK_BYTES = 512 << 10;

  private final AddressSpace space;
  private final PagePool pool;
  private final SlabGroup[] groups = new SlabGroup[SizeClasses.COUNT];
  private final @Nullable MemoryChecker checker;
  private IntConsumer largeBlockGuard = _ -> {};
  private boolean closed;

  /// Reserves, without using, room for more than the machine can hold, or as much as it is allowed.
  public Allocator() {
    this(reserveGenerously());
  }

  /// An allocator that is exhausted at `limitBytes`, a multiple of 64 KiB.
  public Allocator(long limitBytes) {
    this(AddressSpace.reserve(limitBytes));
  }

  private Allocator(AddressSpace space) {
    this.space = space;
    this.pool = new PagePool(space);
    this.checker = Memory.CHECKED ? MemoryChecker.watch(space) : null;
    Arrays.setAll(groups, index -> new SlabGroup(pool, SizeClasses.blockBytes(index)));
  }

  private static AddressSpace reserveGenerously() {
    long wanted = Math.clamp(4 * AddressSpace.physicalMemoryBytes(), 1L << 34, MAX_RESERVED_BYTES);
    for (long size = Long.highestOneBit(wanted); ; size /= 2) {
      try {
        return AddressSpace.reserve(size);
      } catch (MemoryExhaustedException refused) {
        if (size <= MIN_RESERVED_BYTES) {
          throw refused;
        }
      }
    }
  }

  /// Lets `guard` refuse, by throwing, each block that is alone in its slab. Call it before any
  /// other thread has the allocator.
  public void guardLargeBlocks(IntConsumer guard) {
    largeBlockGuard = guard;
  }

  /// Returns a block with undefined contents, or throws [MemoryExhaustedException].
  public long allocate(int size) {
    if (canPin(size)) {
      largeBlockGuard.accept(size);
    }
    long address = groups[classOf(size)].take();
    markAllocated(address, size);
    return address;
  }

  /// `size` is any size with the same capacity as the one that the block was allocated with.
  public void free(long address, int size) {
    if (canPin(size) && deferFree(pool.slabOf(address))) {
      return;
    }
    markFreed(address, size);
    groups[classOf(size)].giveBack(address);
  }

  /// Whether a block of this size is alone in its slab, and so is never moved.
  public static boolean canPin(int size) {
    return size > MAX_SHARED_SLAB_BLOCK_BYTES;
  }

  /// Keeps a block readable until [#unpin], even if it is freed. Its owner must not change it.
  public void pin(long address) {
    pool.slabOf(address).pinned = true;
  }

  public boolean isPinned(long address, int size) {
    return canPin(size) && pool.slabOf(address).pinned;
  }

  public void unpin(long address, int size) {
    Slab slab = pool.slabOf(address);
    boolean freed;
    synchronized (slab) {
      slab.pinned = false;
      freed = slab.freedWhilePinned;
    }
    if (freed) {
      free(address, size);
    }
  }

  /// No block lies below this address.
  public long base() {
    return space.base();
  }

  /// Whether [Memory#peekLong] is safe from `address` up to `length` bytes beyond it.
  public boolean isReadable(long address, int length) {
    return address >= space.base() && address < space.base() + space.size() - length;
  }

  /// As [Memory#peekLong], but zero where that is not safe.
  public long peekLong(long address) {
    return isReadable(address, Long.BYTES) ? Memory.peekLong(address) : 0;
  }

  public void beginEvacuation() {
    for (SlabGroup group : groups) {
      group.beginEvacuation();
    }
  }

  /// Whether [#relocate] would move this block. For the thread that began the evacuation.
  public boolean isEvacuating(long address) {
    return pool.slabOf(address).evacuating;
  }

  /// Moves a block if its slab is being evacuated and there is room. Returns where it now is.
  public long relocate(long address, int size) {
    if (!isEvacuating(address)) {
      return address;
    }
    long moved;
    try {
      moved = allocate(size);
    } catch (MemoryExhaustedException full) {
      return address;
    }
    Memory.copy(address, moved, size);
    free(address, size);
    return moved;
  }

  /// Returns the bytes of the slabs that could not be emptied.
  public long endEvacuation() {
    long left = 0;
    for (SlabGroup group : groups) {
      left += group.endEvacuation();
    }
    return left;
  }

  /// Marks the passing of time: a page that stays free through two calls becomes idle.
  public void ageFreePages() {
    pool.age();
  }

  /// Gives a few idle pages back to the system. Returns whether there were any.
  public boolean discardIdlePages() {
    return pool.discardIdle();
  }

  /// Bytes in blocks that are handed out, to owners or to caches.
  public long allocatedBytes() {
    long bytes = 0;
    for (SlabGroup group : groups) {
      bytes += group.liveBytes();
    }
    return bytes;
  }

  /// Bytes that compaction could free.
  public long reclaimableBytes() {
    long bytes = 0;
    for (SlabGroup group : groups) {
      bytes += group.reclaimableBytes();
    }
    return bytes;
  }

  /// Bytes in slabs that hold at least one block.
  public long activeBytes() {
    return pool.takenBytes();
  }

  /// The most that this allocator can be costing the system.
  public long residentBytes() {
    return pool.takenBytes() + pool.retainedBytes();
  }

  /// Unmaps everything. In checked mode, blocks that are still allocated count as a leak.
  @Override
  public synchronized void close() {
    if (closed) {
      return; // The addresses may be someone else's by now.
    }
    closed = true;
    long leaked = allocatedBytes();
    if (checker != null) {
      checker.close();
    }
    space.close();
    if (Memory.CHECKED && leaked != 0) {
      throw new AssertionError(leaked + " bytes leaked");
    }
  }

  private static boolean deferFree(Slab slab) {
    synchronized (slab) {
      slab.freedWhilePinned = slab.pinned;
      return slab.pinned;
    }
  }

  SlabGroup group(int sizeClass) {
    return groups[sizeClass];
  }

  static int classOf(int size) {
    if (size <= 0) {
      throw new IllegalArgumentException("block of " + size + " bytes");
    }
    if (size > SizeClasses.MAX_BLOCK_BYTES) {
      throw new MemoryExhaustedException("no block can hold " + size + " bytes");
    }
    // In checked mode the next class up leaves the gap that catches overruns.
    return SizeClasses.indexOf(size) + (Memory.CHECKED ? 1 : 0);
  }

  void markAllocated(long address, int size) {
    if (Memory.CHECKED && checker != null) {
      checker.allocated(address, SizeClasses.capacityFor(size));
    }
  }

  void markFreed(long address, int size) {
    if (Memory.CHECKED && checker != null) {
      checker.freed(address, SizeClasses.capacityFor(size));
    }
  }
}
