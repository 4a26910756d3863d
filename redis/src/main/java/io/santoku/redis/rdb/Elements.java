package io.santoku.redis.rdb;

import io.santoku.engine.memory.Slice;

/// A run of strings in one of RDB's containers, checked as it is read. Only a container that has
/// been read to its end is known to be sound. A fault throws [MalformedDataException].
interface Elements {
  boolean hasNext();

  /// It is a fault if there is none.
  Slice next(StringSlot slot);
}
