package io.santoku.engine;

import io.santoku.engine.item.PagedItems;
import io.santoku.engine.table.KeyTable;
import io.santoku.engine.table.RecordList;
import io.santoku.engine.table.Records;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;

/// Offers everything in a store to the allocator's evacuation, in short transactions: a segment of
/// a table, and then, a little at a time, each paged collection that it holds.
final class CompactionWalk {
  private record Sighting(int database, int partition, long hash, long record) {}

  private final Transaction transaction;
  private final TableWalk tables;
  private final PagedItems items;
  private final RecordList records = new RecordList();
  private final Queue<Sighting> collections = new ArrayDeque<>();
  private final long segments;
  private long segmentsDone;
  private long cursor;

  CompactionWalk(Transaction transaction) {
    this.transaction = transaction;
    this.items = transaction.newPagedItems();
    this.tables = new TableWalk(transaction, this::relocateSegment);
    this.segments =
        Arrays.stream(transaction.store().allDatabases())
            .mapToLong(database -> database.sum(KeyTable::segmentCount))
            .sum();
  }

  /// Roughly, from 0 to 1.
  double progress() {
    return Math.min((segmentsDone + 1.0) / (segments + 1), 1);
  }

  Store store() {
    return transaction.store();
  }

  boolean isDone() {
    return tables.isDone() && collections.isEmpty();
  }

  /// Returns whether it made progress.
  boolean step() {
    Sighting next = collections.peek();
    if (next == null) {
      return tables.step();
    }
    if (!transaction.beginOnUnlessHeldForLong(Partitions.lockOf(next.database, next.partition))) {
      cursor = 0;
      collections.remove();
      return true;
    }
    try {
      KeyTable table = transaction.access(next.database, next.partition);
      boolean isStillThere =
          table != null && table.contains(next.hash, next.record) && Records.isPaged(next.record);
      cursor = isStillThere ? relocateSomeOf(next.record) : 0;
    } finally {
      transaction.commit();
    }
    if (cursor == 0) {
      collections.remove();
    }
    return true;
  }

  private long relocateSomeOf(long record) {
    items.wrap(Records.value(record));
    // A capture knows a collection by the address of its root.
    if (transaction.store().capture == null) {
      Records.setExternalValue(record, items.relocateRoot());
    }
    return items.relocateSome(cursor);
  }

  private void relocateSegment(KeyTable table, int segment) {
    records.clear();
    table.collectSegment(segment, records);
    records.prefetch();
    table.relocateSegment(segment, transaction.workspace);
    segmentsDone++;
    records.clear();
    table.collectSegment(segment, records);
    for (int i = 0; i < records.size(); i++) {
      long record = records.get(i);
      if (Records.isPaged(record)) {
        collections.add(
            new Sighting(tables.database(), tables.partition(), table.hashOf(record), record));
      }
    }
  }
}
