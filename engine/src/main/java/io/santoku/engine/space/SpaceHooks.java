package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The application's code that a write to a space may run. It may itself use the [Spaces].
public interface SpaceHooks {
  enum Operation {
    INSERT,
    REPLACE,
    UPDATE,
    UPSERT,
    DELETE
  }

  /// For a thread that runs no application.
  SpaceHooks NONE = new SpaceHooks() {};

  /// For a space [that has triggers][Spaces#setHasTriggers]. Returns the tuple to store instead, or
  /// null to have none.
  default byte @Nullable [] beforeReplace(
      Space space, byte @Nullable [] old, byte @Nullable [] replacement, Operation operation) {
    return replacement;
  }

  /// Likewise, once the change is made. If it throws, the change is undone.
  default void afterReplace(
      Space space, byte @Nullable [] old, byte @Nullable [] replacement, Operation operation) {}

  /// A functional index's keys for a tuple, each an array of its parts.
  default List<byte[]> keysOf(Index index, byte[] tuple) {
    throw ErrorCode.FUNC_INDEX_FUNC.with(index.name(), index.spaceName(), "Lua is not available");
  }
}
