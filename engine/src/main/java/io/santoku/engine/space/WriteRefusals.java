package io.santoku.engine.space;

import io.santoku.engine.Store;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.tuple.ErrorCode;
import org.jspecify.annotations.Nullable;

/// Throws Tarantool's errors for a write that a store cannot take.
public final class WriteRefusals {
  private WriteRefusals() {}

  public static void check(Store store, int database) {
    if (store.isReadOnly(database)) {
      throw ofReplica(store);
    }
    refuseFor(store.writeFailure(database));
  }

  /// For a writer that has yet to name a space. The role is checked as it writes.
  public static void checkDisk(Store store) {
    refuseFor(store.diskFailure());
  }

  public static BoxException outOfMemory() {
    return new BoxException(
        ErrorCode.MEMORY_ISSUE.number(), "Failed to allocate a tuple: maxmemory is reached");
  }

  static BoxException ofReplica(Store store) {
    return (store.isLoading() ? ErrorCode.LOADING : ErrorCode.READONLY).with();
  }

  private static void refuseFor(@Nullable String failure) {
    if (failure != null) {
      throw new BoxException(
          ErrorCode.WAL_IO.number(), ErrorCode.WAL_IO.template() + ": " + failure);
    }
  }
}
