package io.santoku.engine.effect;

import io.santoku.engine.memory.Slice;

/// Every way in which stored data can change. Times are absolute and choices are already made, so
/// applying the same effects in the same order always gives the same data.
///
/// The slices are good only during the call.
public interface Effects {
  /// Databases below zero are the server's own.
  int LOWEST_DATABASE = -2;

  /// Makes the key a string, whatever it was. It has flags only if a Memcached client gave it some.
  void putString(Cause cause, int database, Slice key, Slice value, long flags, long deadline);

  /// Overwrites part of a string, which is first created or padded with zeros as needed.
  void writeRange(Cause cause, int database, Slice key, int offset, Slice bytes);

  /// Makes the key a collection of these items, whatever it was.
  void putCollection(
      Cause cause, int database, Slice key, ValueType type, Slice items, long deadline);

  /// Changes a collection, which is first created if need be.
  void changeItems(
      Cause cause, int database, Slice key, ValueType type, ItemChange change, Slice bytes);

  /// Changes nothing, but gives one more cause for the effects beside it.
  void note(Cause cause, int database, Slice key);

  void setDeadline(Cause cause, int database, Slice key, long deadline);

  void delete(Cause cause, int database, Slice key);

  /// Gives the value and deadline to the target, replacing it, and deletes the key.
  void move(int database, Slice key, int targetDatabase, Slice targetKey);

  /// Gives a copy of the value and deadline to the target, replacing it.
  void copy(int database, Slice key, int targetDatabase, Slice targetKey);

  void swap(int database, int otherDatabase);

  void flush(int database);
}
