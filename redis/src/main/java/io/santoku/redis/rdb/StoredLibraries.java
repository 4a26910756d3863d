package io.santoku.redis.rdb;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.santoku.engine.Entry;
import io.santoku.engine.HashValue;
import io.santoku.engine.Store;
import io.santoku.engine.Transaction;
import io.santoku.engine.memory.GrowableBuffer;
import io.santoku.engine.memory.Slice;
import java.util.function.Consumer;

/// Where the code of function libraries is kept: in one hash of the system database, by name.
public final class StoredLibraries {
  public static final String KEY = "functions";

  private StoredLibraries() {}

  public static boolean areAt(int database, Slice key) {
    return database == Store.SYSTEM_DATABASE
        && key.length() == KEY.length()
        && key.toString().equals(KEY);
  }

  static void forEachCode(Transaction transaction, Consumer<Slice> visitor) {
    Store store = transaction.store();
    try (var key = new GrowableBuffer(store.allocator())) {
      key.append(KEY.getBytes(US_ASCII));
      long hash = store.hash(key.address(), key.length());
      Entry entry =
          new Entry(transaction).find(Store.SYSTEM_DATABASE, key.address(), key.length(), hash);
      HashValue codes = new HashValue(transaction).open(entry);
      for (boolean more = codes.first(); more; more = codes.next()) {
        visitor.accept(codes.value());
      }
    }
  }
}
