package io.santoku.engine.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// Checked mode: one shadow byte for every 8 bytes of an allocator says whether they are in use.
///
/// It catches use after free, double frees, and overruns, since the allocator then leaves a gap
/// after every block. Memory outside all allocators is not checked.
final class MemoryChecker implements AutoCloseable {
  static final int GAP_BYTES = 8;

  private static final int GRANULE_SHIFT = 3;
  private static final byte FREE = 0;
  private static final byte LIVE = 1;

  /// Process-wide, because an access names nothing but an address. Empty outside checked mode.
  private static final List<MemoryChecker> OPEN = new CopyOnWriteArrayList<>();

  private final AddressSpace watched;
  private final AddressSpace shadowSpace;
  private final MemorySegment shadow;

  private MemoryChecker(AddressSpace watched) {
    long shadowBytes = watched.size() >>> GRANULE_SHIFT;
    this.watched = watched;
    this.shadowSpace = AddressSpace.reserve(shadowBytes);
    shadowSpace.makeWritable(0, shadowBytes);
    this.shadow = Memory.uncheckedSlice(shadowSpace.base(), shadowBytes);
  }

  static MemoryChecker watch(AddressSpace space) {
    var checker = new MemoryChecker(space);
    OPEN.add(checker);
    return checker;
  }

  static void checkAccess(long address, long length) {
    if (length < 0 || (length > 0 && address < 4096)) {
      throw new AssertionError("access of " + length + " bytes at " + address);
    }
    for (MemoryChecker checker : OPEN) {
      if (length > 0 && checker.watched.contains(address)) {
        checker.require(LIVE, address, length, "access outside a live block");
        return;
      }
    }
  }

  void allocated(long address, long capacity) {
    require(FREE, address, capacity + GAP_BYTES, "block handed out twice");
    shadow.asSlice(granule(address), capacity >>> GRANULE_SHIFT).fill(LIVE);
  }

  void freed(long address, long capacity) {
    require(LIVE, address, capacity, "free of a block that is not live");
    require(FREE, address + capacity, GAP_BYTES, "free with the wrong size");
    shadow.asSlice(granule(address), capacity >>> GRANULE_SHIFT).fill(FREE);
  }

  private void require(byte state, long address, long length, String fault) {
    long last = granule(address + length - 1);
    for (long granule = granule(address); granule <= last; granule++) {
      if (shadow.get(JAVA_BYTE, granule) != state) {
        throw new AssertionError(fault + ": " + length + " bytes at " + address);
      }
    }
  }

  private long granule(long address) {
    return (address - watched.base()) >>> GRANULE_SHIFT;
  }

  @Override
  public void close() {
    OPEN.remove(this);
    shadowSpace.close();
  }
}
