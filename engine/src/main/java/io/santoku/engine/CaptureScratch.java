package io.santoku.engine;

import io.santoku.engine.effect.EffectBuffer;
import io.santoku.engine.item.PagedItems;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;

/// What one thread needs in order to save data for a [Capture].
final class CaptureScratch implements AutoCloseable {
  private static final int KEPT_BYTES = 32 << 10;

  final EffectBuffer effects;
  final Slice key = new Slice();
  final Slice value = new Slice();
  final PagedItems source;
  final PagedItems changed;

  private final GrowableBuffer items;

  CaptureScratch(Transaction transaction) {
    this.effects = new EffectBuffer(transaction.store().allocator);
    this.items = new GrowableBuffer(transaction.store().allocator);
    this.source = transaction.newPagedItems();
    this.changed = transaction.newPagedItems();
  }

  /// An empty buffer, good until the next call.
  GrowableBuffer items() {
    items.clear(KEPT_BYTES);
    return items;
  }

  @Override
  public void close() {
    effects.close();
    items.close();
  }
}
