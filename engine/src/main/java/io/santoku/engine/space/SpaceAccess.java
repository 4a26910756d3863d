package io.santoku.engine.space;

import org.jspecify.annotations.Nullable;

/// What the user of a [Spaces] may do. Each check throws if they may not.
public interface SpaceAccess {
  SpaceAccess UNRESTRICTED = new SpaceAccess() {};

  default void checkRead(Space space) {}

  default void checkWrite(Space space) {}

  /// For a write to a system space, which creates, alters or drops whatever its row describes.
  default void checkSchemaChange(Space system, @Nullable Row old, @Nullable Row replacement) {}

  default void checkSequence(int sequenceId, String name) {}

  /// Whether a view shows them a row.
  default boolean shows(Space view, byte[] row) {
    return true;
  }
}
