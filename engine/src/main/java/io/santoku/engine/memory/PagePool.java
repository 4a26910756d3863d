package io.santoku.engine.memory;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/// Deals out runs of 64 KiB pages from one address space, lowest address first. Thread-safe.
///
/// A freed page keeps its memory for a while, since it is often needed again at once. If it is
/// still free after two calls of [#age], [#discardIdle] gives it back to the system.
final class PagePool {
  static final int PAGE_SHIFT = 16;
  static final int PAGE_BYTES = 1 << PAGE_SHIFT;

  private static final int GROWTH_PAGES = 64;

  private static final int HUGE_PAGE_PAGES = 32;

  /// A small server would pay for rounding up, and gain nothing.
  private static final int FIRST_HUGE_PAGE = 512;

  /// Discarding holds the pool's lock, so it goes in short steps.
  private static final int DISCARD_STEP_PAGES = 32;

  private final AddressSpace space;
  private final BitSet taken = new BitSet();
  private final BitSet recentlyFreed = new BitSet();
  private final BitSet freedEarlier = new BitSet();
  private final BitSet idle = new BitSet();
  private int lowestFreePage;
  private int writablePages;

  /// Huge pages are asked for from here on. It stays above any gap among the pages in use, which
  /// the system would otherwise fill in again to make one.
  private int firstHugePage = FIRST_HUGE_PAGE;

  /// Read without the lock, but only for pages on which the reader owns a block.
  private volatile @Nullable Slab[] slabByPage = new Slab[0];

  PagePool(AddressSpace space) {
    this.space = space;
  }

  synchronized Slab take(int pages, int blockBytes) {
    int first = findRun(pages);
    int end = first + pages;
    if (end > writablePages) {
      growTo(end);
    }
    taken.set(first, end);
    recentlyFreed.clear(first, end);
    freedEarlier.clear(first, end);
    idle.clear(first, end);
    var slab = new Slab(space.base() + bytes(first), pages, blockBytes);
    Arrays.fill(slabByPage, first, end, slab);
    return slab;
  }

  synchronized void giveBack(Slab slab) {
    int first = pageOf(slab.start);
    int end = first + slab.pages;
    taken.clear(first, end);
    recentlyFreed.set(first, end);
    Arrays.fill(slabByPage, first, end, null);
    lowestFreePage = Math.min(lowestFreePage, first);
  }

  void populate(Slab slab) {
    space.populate(slab.start - space.base(), slab.bytes());
  }

  Slab slabOf(long address) {
    Slab slab = slabByPage[pageOf(address)];
    if (slab == null) {
      throw new IllegalStateException("no block at " + address);
    }
    return slab;
  }

  synchronized void age() {
    idle.or(freedEarlier);
    freedEarlier.clear();
    freedEarlier.or(recentlyFreed);
    recentlyFreed.clear();
  }

  /// Returns whether there was anything to discard.
  synchronized boolean discardIdle() {
    int last = idle.length() - 1;
    if (last < 0) {
      return false;
    }
    int first = Math.max(idle.previousClearBit(last) + 1, last + 1 - DISCARD_STEP_PAGES);
    if (last >= firstHugePage) {
      startHugePagesAt(Math.min(hugeBoundaryFrom(last + 1), writablePages));
    }
    space.discard(bytes(first), bytes(last + 1 - first));
    idle.clear(first, last + 1);
    int aboveUse = Math.max(hugeBoundaryFrom(taken.length()), FIRST_HUGE_PAGE);
    if (idle.isEmpty() && aboveUse < firstHugePage) {
      startHugePagesAt(aboveUse);
    }
    return true;
  }

  synchronized long takenBytes() {
    return bytes(taken.cardinality());
  }

  /// Bytes of free pages that the system has not got back yet.
  synchronized long retainedBytes() {
    return bytes(recentlyFreed.cardinality() + freedEarlier.cardinality() + idle.cardinality());
  }

  private int findRun(int pages) {
    lowestFreePage = taken.nextClearBit(lowestFreePage);
    int first = lowestFreePage;
    if (pages == 1) {
      return first;
    }
    for (int end = taken.nextSetBit(first); end >= 0 && end - first < pages; ) {
      first = taken.nextClearBit(end);
      end = taken.nextSetBit(first);
    }
    return first;
  }

  private void growTo(int neededPages) {
    int limit = (int) (space.size() >>> PAGE_SHIFT);
    if (neededPages > limit) {
      throw new MemoryExhaustedException("all " + space.size() + " reserved bytes are in use");
    }
    int pages = Math.min(hugeBoundaryFrom(neededPages + GROWTH_PAGES), limit);
    space.makeWritable(bytes(writablePages), bytes(pages - writablePages));
    int first = Math.max(writablePages, firstHugePage);
    if (first < pages) {
      space.preferHugePages(bytes(first), bytes(pages - first), true);
    }
    writablePages = pages;
    if (pages > slabByPage.length) {
      slabByPage = Arrays.copyOf(slabByPage, pages + pages / 2);
    }
  }

  private void startHugePagesAt(int page) {
    space.preferHugePages(
        bytes(Math.min(page, firstHugePage)),
        bytes(Math.abs(page - firstHugePage)),
        page < firstHugePage);
    firstHugePage = page;
  }

  private static int hugeBoundaryFrom(int page) {
    return Math.ceilDiv(page, HUGE_PAGE_PAGES) * HUGE_PAGE_PAGES;
  }

  private int pageOf(long address) {
    return (int) ((address - space.base()) >>> PAGE_SHIFT);
  }

  private static long bytes(int pages) {
    return (long) pages << PAGE_SHIFT;
  }
}
