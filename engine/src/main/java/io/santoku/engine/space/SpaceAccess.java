package io.santoku.engine.space;

import io.santoku.engine.KeyPrefix;
import org.jspecify.annotations.Nullable;

/// What the user of a [Spaces] may do. Each check throws if they may not.
public interface SpaceAccess extends KeyAccess {
  SpaceAccess UNRESTRICTED =
      new SpaceAccess() {
        @Override
        public void checkKeys(KeyPrefix keys, boolean writes) {}
      };

  /// Who owns what they create.
  default int userId() {
    return SystemSpaces.ADMIN;
  }

  default void checkRead(Space space) {}

  default void checkWrite(Space space) {}

  /// For any use of a table over keys, beside the check of the space. Rights to spaces reach no key
  /// unless they are [given some][#withKeys].
  @Override
  default void checkKeys(KeyPrefix keys, boolean writes) {
    throw KeyAccess.denied(keys, writes, "");
  }

  default SpaceAccess withKeys(KeyAccess keys) {
    return new CombinedAccess(this, keys);
  }

  /// For a write to a system space, which creates, alters or drops whatever its row describes.
  default void checkSchemaChange(Space system, @Nullable Row old, @Nullable Row replacement) {}

  default void checkSequence(int sequenceId, String name) {}

  /// Whether a view shows them a row.
  default boolean shows(Space view, byte[] row) {
    return true;
  }
}
