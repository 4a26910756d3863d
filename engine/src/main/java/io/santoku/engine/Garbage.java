package io.santoku.engine;

import io.santoku.engine.item.PagedItems;
import io.santoku.engine.table.KeyTable;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/// Flushed tables and large deleted collections, freed a little at a time and outside every lock.
/// Thread-safe.
///
/// The housekeeper normally does the work. If it falls behind, writers help, each freeing far more
/// than it adds, so a client that fills and flushes cannot make this grow without bound.
final class Garbage {
  private static final long KEYS_BEFORE_WRITERS_HELP = 1 << 16;
  private static final long BYTES_BEFORE_WRITERS_HELP = 8 << 20;
  private static final int WRITES_PER_HELP = 64;

  private final Queue<KeyTable> tables = new ConcurrentLinkedQueue<>();
  private final Queue<Long> roots = new ConcurrentLinkedQueue<>();
  private final AtomicLong keys = new AtomicLong();
  private final AtomicLong collectionBytes = new AtomicLong();
  private volatile boolean piledUp;

  void add(Database flushed) {
    notePile();
    for (KeyTable table : flushed.tables) {
      if (table != null && table.segmentCount() > 0) {
        keys.addAndGet(table.size());
        tables.add(table);
      }
    }
  }

  void addCollection(long root) {
    notePile();
    keys.incrementAndGet();
    collectionBytes.addAndGet(PagedItems.bytes(root));
    roots.add(root);
  }

  long keys() {
    return keys.get();
  }

  boolean hasPiledUp() {
    return piledUp;
  }

  void helpRelease(Transaction transaction) {
    if (piledUp && ThreadLocalRandom.current().nextInt(WRITES_PER_HELP) == 0) {
      releaseSome(transaction);
    }
  }

  /// Frees a few hundred keys or items. Returns whether there were any.
  boolean releaseSome(Transaction transaction) {
    Long root = roots.poll();
    if (root != null) {
      releaseSomeOf(root, transaction);
      return true;
    }
    KeyTable table = tables.poll();
    if (table == null) {
      if (piledUp) {
        piledUp = false;
      }
      return false;
    }
    int sizeBefore = table.size();
    table.destroyLastSegment(transaction.workspace);
    keys.addAndGet(table.size() - sizeBefore);
    if (table.segmentCount() > 0) {
      tables.add(table);
    }
    return true;
  }

  private void releaseSomeOf(Long root, Transaction transaction) {
    long bytesBefore = PagedItems.bytes(root);
    if (transaction.pagedValues.destroySome(root)) {
      collectionBytes.addAndGet(PagedItems.bytes(root) - bytesBefore);
      roots.add(root);
    } else {
      collectionBytes.addAndGet(-bytesBefore);
      keys.decrementAndGet();
    }
  }

  private void notePile() {
    piledUp =
        keys.get() > KEYS_BEFORE_WRITERS_HELP || collectionBytes.get() > BYTES_BEFORE_WRITERS_HELP;
  }
}
