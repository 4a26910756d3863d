package io.santoku.redis.feed;

import io.santoku.engine.Entry;
import io.santoku.engine.Store;
import io.santoku.engine.memory.Slice;
import org.jspecify.annotations.Nullable;

/// A key in a database, for as long as the effects that name it stay where they are.
record Place(int database, Slice key, long hash) {
  static Place of(int database, Slice key, Store store) {
    return new Place(
        database,
        new Slice().wrap(key.address(), key.length()),
        store.hash(key.address(), key.length()));
  }

  /// Where it is after two databases have been swapped.
  Place swapped(int first, int second) {
    return new Place(database == first ? second : database == second ? first : database, key, hash);
  }

  Entry findWith(Entry handle) {
    return handle.findEvenIfExpired(database, key.address(), key.length(), hash);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Place place
        && database == place.database
        && key.contentEquals(place.key);
  }

  @Override
  public int hashCode() {
    return (int) hash + database;
  }
}
