package io.santoku.engine.table;

import io.santoku.engine.memory.Allocator;
import io.santoku.engine.memory.BlockCache;
import java.util.function.LongConsumer;

/// What one thread needs in order to change tables: its stock of blocks, and room to work in.
public final class TableWorkspace {
  final BlockCache blocks;
  final RecordList moving = new RecordList();

  private final LongConsumer disposer;

  /// `disposer` takes over the root of each paged collection whose record is freed.
  public TableWorkspace(Allocator allocator, LongConsumer disposer) {
    this.disposer = disposer;
    this.blocks = new BlockCache(allocator);
  }

  public BlockCache blocks() {
    return blocks;
  }

  /// Frees a record and its value.
  public void free(long record) {
    if (Records.isPaged(record)) {
      disposer.accept(Records.value(record));
    }
    Records.free(blocks, record);
  }

  /// Sets aside the one block that an insertion can need. Pass it to [#useSpare] just before that
  /// insertion, which then cannot fail, or when it is no longer wanted.
  public long takeSpare() {
    return blocks.allocate(Buckets.BYTES);
  }

  public void useSpare(long spare) {
    blocks.free(spare, Buckets.BYTES);
  }
}
