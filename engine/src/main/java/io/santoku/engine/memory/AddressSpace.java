package io.santoku.engine.memory;

import static io.santoku.engine.system.Platform.LINUX;

import io.santoku.engine.system.Libc;
import io.santoku.engine.system.Platform;

/// A range of virtual addresses, all readable until it is closed, that costs memory only where it
/// has been written.
///
/// Staying readable is what lets a lookup be prefetched without its lock: a stale pointer into the
/// range reads rubbish, but never faults.
public final class AddressSpace implements AutoCloseable {
  private static final int READ = 1;
  private static final int READ_WRITE = 3;
  private static final int PRIVATE_ANONYMOUS_UNRESERVED = LINUX ? 0x4022 : 0x1042;
  private static final int FIXED = 0x10;
  private static final int DONT_NEED = 4;
  private static final int HUGE_PAGES = 14;
  private static final int NO_HUGE_PAGES = 15;
  private static final int POPULATE_WRITE = 23;
  private static final int PAGE_SIZE_QUERY = LINUX ? 30 : 29;
  private static final int PHYSICAL_PAGES_QUERY = LINUX ? 85 : 200;
  private static final long MAP_FAILED = -1;

  private final long base;
  private final long size;

  private AddressSpace(long base, long size) {
    this.base = base;
    this.size = size;
  }

  static AddressSpace reserve(long size) {
    long base = Libc.mmap(0, size, READ, PRIVATE_ANONYMOUS_UNRESERVED);
    if (base == MAP_FAILED) {
      throw new MemoryExhaustedException("cannot reserve " + size + " bytes of address space");
    }
    return new AddressSpace(base, size);
  }

  public static long physicalMemoryBytes() {
    Platform.requireSupported();
    return systemPageBytes() * Libc.sysconf(PHYSICAL_PAGES_QUERY);
  }

  public static long systemPageBytes() {
    return Libc.sysconf(PAGE_SIZE_QUERY);
  }

  long base() {
    return base;
  }

  long size() {
    return size;
  }

  boolean contains(long address) {
    return address >= base && address < base + size;
  }

  void makeWritable(long offset, long length) {
    if (Libc.mprotect(base + offset, length, READ_WRITE) != 0) {
      throw new MemoryExhaustedException("the system refused " + length + " more bytes");
    }
  }

  /// Whether the system should back a range with huge pages from now on, where it has them.
  void preferHugePages(long offset, long length, boolean prefers) {
    if (LINUX) {
      Libc.madvise(base + offset, length, prefers ? HUGE_PAGES : NO_HUGE_PAGES);
    }
  }

  /// Backs a range with memory in one call, which costs half as much as a fault for each page.
  void populate(long offset, long length) {
    if (LINUX) {
      Libc.madvise(base + offset, length, POPULATE_WRITE);
    }
  }

  /// Gives the memory behind a range back to the system. The range stays readable and writable.
  void discard(long offset, long length) {
    if (LINUX) {
      Libc.madvise(base + offset, length, DONT_NEED);
    } else {
      // Elsewhere that advice is only a hint.
      Libc.mmap(base + offset, length, READ_WRITE, PRIVATE_ANONYMOUS_UNRESERVED | FIXED);
    }
  }

  @Override
  public void close() {
    Libc.munmap(base, size);
  }
}
