package io.santoku.cluster.replica;

import io.santoku.engine.RecordApplier;
import io.santoku.engine.Store;
import io.santoku.engine.durability.SnapshotFiles;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import org.jspecify.annotations.Nullable;

/// Decides which committed [Batch]es count, and applies their records.
///
/// Raft may refuse one batch and commit the next. So a batch counts only if it is the very next of
/// the latest epoch, and every replica ignores whatever follows a gap. The same rule passes over
/// the batches that a snapshot already holds. Not thread-safe.
final class BatchReader implements AutoCloseable {
  private static final int KEPT_BYTES = 1 << 20;

  private final RecordApplier applier;

  /// The stream from the first record that has not been applied.
  private final GrowableBuffer pending;

  private long epoch;
  private long nextSequence;

  BatchReader(Store store) {
    this.applier = new RecordApplier(store);
    this.pending = new GrowableBuffer(store.allocator());
  }

  /// Where the data stands. Null while a record has only partly arrived.
  SnapshotFiles.@Nullable Stamp stamp() {
    return pending.length() > 0 ? null : new SnapshotFiles.Stamp(epoch, nextSequence);
  }

  void startFrom(SnapshotFiles.Stamp stamp) {
    epoch = stamp.number();
    nextSequence = stamp.position();
    pending.clear(KEPT_BYTES);
  }

  /// For the entry at an index.
  void apply(Batch batch, long index) {
    if (batch.isMarker() && index > epoch) {
      startFrom(new SnapshotFiles.Stamp(index, 0));
    } else if (!batch.isMarker() && pass(batch)) {
      var bytes = new byte[batch.payload().remaining()];
      batch.payload().get(bytes);
      Memory.copy(bytes, 0, pending.extend(bytes.length), bytes.length);
      applyWholeRecords();
    }
  }

  /// Moves on without applying it, as its leader does. Returns whether it counts.
  boolean pass(Batch batch) {
    boolean isNext = batch.epoch() == epoch && batch.sequence() == nextSequence;
    nextSequence += isNext ? 1 : 0;
    return isNext;
  }

  @Override
  public void close() {
    pending.close();
    applier.close();
  }

  private void applyWholeRecords() {
    long at = pending.address();
    long end = at + pending.length();
    for (int size;
        end - at >= Integer.BYTES && (size = Memory.getInt(at)) <= end - at - Integer.BYTES;
        at += Integer.BYTES + size) {
      applier.apply(at + Integer.BYTES, size);
    }
    applier.flush();
    if (at == end) {
      pending.clear(KEPT_BYTES);
    } else if (at > pending.address()) {
      Memory.move(at, pending.address(), end - at);
      pending.truncate((int) (end - at));
    }
  }
}
