package io.santoku.engine.space;

import io.santoku.engine.Databases;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.Slice;
import java.util.concurrent.atomic.AtomicLong;

/// Finds spaces among the keys of the system database, for tools that load no schema.
public final class StoredSpaces {
  private static final int KEYS_PER_SCAN = 64;

  private StoredSpaces() {}

  /// Whether the key holds the tuples of a space that a user made. An empty space has no such key.
  public static boolean holdsTuples(int database, Slice key) {
    int spaceId = database == Store.SYSTEM_DATABASE ? TreeName.ownerOfPrimary(key) : -1;
    return spaceId >= 0 && !SystemSpaces.includes(spaceId);
  }

  /// How many keys [hold tuples][#holdsTuples]. It blocks.
  public static long count(Store store) {
    var count = new AtomicLong();
    try (Transaction transaction = store.newTransaction()) {
      var databases = new Databases(transaction);
      transaction.beginDynamic();
      try {
        long cursor = 0;
        do {
          cursor =
              databases.scan(
                  Store.SYSTEM_DATABASE,
                  cursor,
                  KEYS_PER_SCAN,
                  (key, _) -> count.addAndGet(holdsTuples(Store.SYSTEM_DATABASE, key) ? 1 : 0));
        } while (cursor != 0);
      } finally {
        transaction.commit();
      }
    }
    return count.get();
  }
}
