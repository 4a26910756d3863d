package io.santoku.engine;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.effect.Effects;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.item.Items;
import io.santoku.engine.item.PackedItems;
import io.santoku.engine.item.PagedItems;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;
import io.santoku.engine.table.Records;
import org.jspecify.annotations.Nullable;

/// Records a transaction's moves and copies, each of which is prepared, made and then recorded.
/// Only preparing can fail.
///
/// A transfer is one small effect that names both keys, and listeners always get that. The journal
/// does if it knows both databases. Otherwise it gets its own side: the whole value that has come
/// in, or the deletion of the key that has gone out.
final class TransferRecorder {
  private final ChangeRecorder recorder;
  private final PagedItems paged;
  private final Slice packed = new Slice();

  // Of the transfer that has been prepared.
  private boolean isHeard;
  private boolean logsSource;
  private boolean logsTarget;
  private long valueBytes;

  TransferRecorder(Transaction transaction) {
    this.recorder = transaction.recorder;
    this.paged = transaction.newPagedItems();
  }

  void prepareMove(Entry source, Entry target) {
    // The target first, as it may record an expiry, which would use up the room set aside.
    prepareCopy(source, target);
    isHeard |= recorder.isHeard(source.prepareChange(target.key().length()));
  }

  void prepareCopy(Entry source, Entry target) {
    isHeard = recorder.isHeard(target.prepareChange(source.key().length()));
    logsSource = recorder.logs(source.databaseNumber());
    logsTarget = recorder.logs(target.databaseNumber());
    if (logsTarget && !logsSource) {
      valueBytes = measure(source);
      recorder.logged.reserve(target.key().length() + valueBytes);
    }
  }

  void recordMove(Entry source, Entry target) {
    Effects effects = destination();
    if (effects != null) {
      effects.move(source.databaseNumber(), source.key(), target.databaseNumber(), target.key());
    }
    if (logsTarget && !logsSource) {
      logWhole(target, Cause.MOVE_TO);
    } else if (logsSource && !logsTarget) {
      recorder.logged.delete(Cause.MOVE_FROM, source.databaseNumber(), source.key());
    }
  }

  void recordCopy(Entry source, Entry target) {
    Effects effects = destination();
    if (effects != null) {
      effects.copy(source.databaseNumber(), source.key(), target.databaseNumber(), target.key());
    }
    if (logsTarget && !logsSource) {
      logWhole(target, Cause.COPY_TO);
    }
  }

  private @Nullable Effects destination() {
    return recorder.destination(isHeard, logsSource && logsTarget);
  }

  private long measure(Entry entry) {
    if (entry.root() == 0) {
      return Records.valueLength(entry.existingRecord());
    }
    long bytes = 0;
    for (long slot = paged.wrap(entry.root()).first(); slot != 0; slot = paged.next()) {
      bytes += Items.size(Items.resolve(slot));
    }
    return bytes;
  }

  private void logWhole(Entry entry, Cause cause) {
    int database = entry.databaseNumber();
    long deadline = entry.deadline();
    if (entry.holds(ValueType.STRING)) {
      recorder.logged.putString(
          cause, database, entry.key(), entry.value(), entry.flags(), deadline);
    } else if (entry.root() == 0) {
      packed.wrap(
          Records.value(entry.record()) + PackedItems.HEADER_BYTES,
          (int) valueBytes - PackedItems.HEADER_BYTES);
      recorder.logged.putCollection(cause, database, entry.key(), entry.type(), packed, deadline);
    } else {
      copyItems(
          entry.root(),
          recorder.logged.putUnfilledCollection(
              cause, database, entry.key(), entry.type(), (int) valueBytes, deadline));
    }
  }

  private void copyItems(long root, long destination) {
    long at = destination;
    for (long slot = paged.wrap(root).first(); slot != 0; slot = paged.next()) {
      long item = Items.resolve(slot);
      Memory.copy(item, at, Items.size(item));
      at += Items.size(item);
    }
  }
}
