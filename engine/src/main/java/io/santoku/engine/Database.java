package io.santoku.engine;

import static io.santoku.engine.lock.PartitionLocks.PARTITIONS;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.table.Directory;
import io.santoku.engine.table.KeyTable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// The contents of a numbered database: a table for each partition that has been written to.
///
/// It does not know its number. Swapping databases exchanges two of these, and flushing replaces
/// one. Whatever belongs to a partition is guarded by that partition's lock.
final class Database {
  static final int NOT_CAPTURED = Integer.MIN_VALUE;

  final @Nullable KeyTable[] tables = new KeyTable[PARTITIONS];
  final Directory directory;
  final AtomicLong usedBytes = new AtomicLong();

  /// Spares the search for expired keys from looking at databases that never had a deadline.
  volatile boolean hasHadDeadlines;

  /// Its number when the latest [Capture] began, if that includes it. Guarded by every lock.
  int capturedNumber = NOT_CAPTURED;

  /// The mark of a record that no capture is waiting for. It changes only under every lock.
  boolean mark;

  Database(Allocator allocator) {
    this.directory = new Directory(allocator, PARTITIONS);
  }

  /// Without every lock, a recent value.
  long sum(ToLongFunction<KeyTable> figure) {
    long sum = 0;
    for (KeyTable table : tables) {
      if (table != null) {
        sum += figure.applyAsLong(table);
      }
    }
    return sum;
  }
}
