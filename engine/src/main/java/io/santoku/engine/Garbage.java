package io.santoku.engine;

import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.TableWorkspace;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/// Flushed tables, freed a little at a time and outside every lock. Thread-safe.
///
/// The housekeeper normally does the work. If it falls behind, writers help, each freeing far more
/// than it adds, so a client that fills and flushes cannot make this grow without bound.
final class Garbage {
  private static final long KEYS_BEFORE_WRITERS_HELP = 1 << 16;
  private static final int WRITES_PER_HELP = 64;

  private final Queue<KeyTable> tables = new ConcurrentLinkedQueue<>();
  private final AtomicLong keys = new AtomicLong();
  private volatile boolean piledUp;

  void add(Database flushed) {
    piledUp = keys.get() > KEYS_BEFORE_WRITERS_HELP;
    for (KeyTable table : flushed.tables) {
      if (table != null && table.segmentCount() > 0) {
        keys.addAndGet(table.size());
        tables.add(table);
      }
    }
  }

  long keys() {
    return keys.get();
  }

  void helpRelease(TableWorkspace workspace) {
    if (piledUp && ThreadLocalRandom.current().nextInt(WRITES_PER_HELP) == 0) {
      releaseSome(workspace);
    }
  }

  /// Frees a few hundred keys. Returns whether there were any.
  boolean releaseSome(TableWorkspace workspace) {
    KeyTable table = tables.poll();
    if (table == null) {
      if (piledUp) {
        piledUp = false;
      }
      return false;
    }
    int sizeBefore = table.size();
    table.destroyLastSegment(workspace);
    keys.addAndGet(table.size() - sizeBefore);
    if (table.segmentCount() > 0) {
      tables.add(table);
    }
    return true;
  }
}
