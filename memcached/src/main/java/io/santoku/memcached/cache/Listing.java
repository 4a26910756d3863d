package io.santoku.memcached.cache;

import io.santoku.engine.Databases;
import io.santoku.engine.Entry;
import io.santoku.engine.Transaction;
import io.santoku.engine.effect.ValueType;
import io.santoku.engine.memory.Slice;
import io.santoku.memcached.request.Request;

/// `stats cachedump`: some of the items, with their sizes and expiries. It runs under every lock,
/// so it looks at few enough keys to be over in a few milliseconds.
final class Listing {
  private static final int MAX_KEYS_SEEN = 10_000;
  private static final int KEYS_PER_STEP = 100;

  private final Transaction transaction;
  private final Entry entry;
  private final int database;
  private final long maxItems;
  private final StringBuilder lines = new StringBuilder();
  private int seen;
  private int listed;

  /// @param maxItems zero for as many as may be
  Listing(Cursor cursor, int database, long maxItems) {
    this.transaction = cursor.transaction;
    this.entry = cursor.entry;
    this.database = database;
    this.maxItems = maxItems <= 0 ? MAX_KEYS_SEEN : maxItems;
  }

  String lines(Databases databases) {
    long position = 0;
    do {
      position = databases.scan(database, position, KEYS_PER_STEP, this::add);
    } while (position != 0 && seen < MAX_KEYS_SEEN && listed < maxItems);
    return lines.toString();
  }

  private void add(Slice key, ValueType type) {
    seen++;
    if (type == ValueType.STRING && listed < maxItems && isOneWord(key)) {
      long hash = transaction.store().hash(key.address(), key.length());
      entry.find(database, key.address(), key.length(), hash);
      lines.append("ITEM ").append(key).append(" [").append(entry.value().length());
      lines.append(" b; ").append(entry.deadline() / 1000).append(" s]\r\n");
      listed++;
    }
  }

  private static boolean isOneWord(Slice key) {
    return key.length() > 0
        && key.length() <= Request.MAX_KEY_BYTES
        && key.toString().chars().allMatch(character -> character > ' ');
  }
}
