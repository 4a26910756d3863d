package io.santoku.engine.space;

import io.santoku.engine.KeyPrefix;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;

/// Which keys a user may reach through tables over keys.
///
/// It is all of a table's keys or none, so that no count, index or error can tell of a row that is
/// not theirs.
@FunctionalInterface
public interface KeyAccess {
  /// Throws unless they may read, and if `writes` also write, every key under the prefix.
  void checkKeys(KeyPrefix keys, boolean writes);

  static BoxException denied(KeyPrefix keys, boolean writes, String userName) {
    return ErrorCode.ACCESS_DENIED.with(writes ? "Write" : "Read", "keys", keys, userName);
  }
}
