package io.santoku.engine.table;

import io.santoku.engine.memory.Memory;
import java.util.Arrays;
import java.util.function.LongPredicate;

/// A reusable list of record addresses, good only while their partition stays locked.
public final class RecordList {
  private long[] records = new long[64];
  private int size;

  @SuppressWarnings("UnusedVariable") // Keeps the JIT from dropping the reads.
  private long sink;

  public int size() {
    return size;
  }

  public long get(int index) {
    return records[index];
  }

  public void clear() {
    size = 0;
  }

  /// Reads the start of every record in one tight loop, so that the cache misses overlap.
  public void prefetch() {
    for (int i = 0; i < size; i++) {
      sink += Memory.peekLong(records[i]);
    }
  }

  /// As [#prefetch], for a reader who wants short values too.
  public void prefetchWhole() {
    prefetch();
    for (int i = 0; i < size; i++) {
      long last = records[i] + Records.size(records[i]) - 1;
      sink += Memory.peekLong(last & -Long.BYTES);
      sink += Memory.peekLong(((records[i] + last) >>> 1) & -Long.BYTES);
    }
  }

  void add(long record) {
    if (size == records.length) {
      records = Arrays.copyOf(records, 2 * size);
    }
    records[size++] = record;
  }

  /// Drops the records from `start` on that `unwanted` accepts.
  void removeIf(int start, LongPredicate unwanted) {
    int kept = start;
    for (int i = start; i < size; i++) {
      if (!unwanted.test(records[i])) {
        records[kept++] = records[i];
      }
    }
    size = kept;
  }
}
