package io.santoku.engine;

import static io.santoku.engine.table.Records.NO_DEADLINE;

import io.santoku.engine.effect.Cause;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Memory;
import io.santoku.engine.memory.Slice;

/// The key of the system database that exists while a store has [KeyRules]. It tells a restart that
/// they must be restored before anything changes, and spares any other from looking for them.
final class KeyRuleMarker {
  private static final byte NAME = 'k';

  private KeyRuleMarker() {}

  /// It blocks.
  static boolean isIn(Store store) {
    try (Transaction transaction = store.newTransaction();
        var name = new GrowableBuffer(store.allocator)) {
      transaction.beginDynamic();
      try {
        return find(transaction, name).exists();
      } finally {
        transaction.commit();
      }
    }
  }

  static void set(Transaction transaction, boolean isWanted) {
    try (var name = new GrowableBuffer(transaction.store().allocator)) {
      Entry marker = find(transaction, name);
      if (isWanted && !marker.exists()) {
        marker.setString(new Slice().wrap(name.address(), 0), NO_DEADLINE, Cause.NONE);
      } else if (!isWanted && marker.exists()) {
        marker.delete(Cause.DEL);
      }
    }
  }

  private static Entry find(Transaction transaction, GrowableBuffer name) {
    long key = name.extend(1);
    Memory.putByte(key, NAME);
    return new Entry(transaction)
        .find(Store.SYSTEM_DATABASE, key, 1, transaction.store().hash(key, 1));
  }
}
