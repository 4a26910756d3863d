package io.santoku.engine.space;

import io.santoku.engine.tuple.ErrorCode;
import io.santoku.engine.tuple.BoxException;
import io.santoku.engine.KeyPrefix;
import org.jspecify.annotations.Nullable;

/// What the user of a [Spaces] may do. Each check throws if they may not.
public interface SpaceAccess {
  SpaceAccess UNRESTRICTED =
      new SpaceAccess() {
        @Override
        public void checkKeys(KeyPrefix keys, boolean writes) {}
      };

  default void checkRead(Space space) {}

  default void checkWrite(Space space) {}

  /// For any use of a table over keys, beside the check of the space. They must be allowed to read,
  /// and if `writes` also to write, *every* key under the prefix, so that no count or error can tell
  /// of a row that is not theirs. By default they reach no key.
  default void checkKeys(KeyPrefix keys, boolean writes) {
    throw keysDenied(keys, writes, "");
  }

  static BoxException keysDenied(KeyPrefix keys, boolean writes, String userName) {
    return ErrorCode.ACCESS_DENIED.with(writes ? "Write" : "Read", "keys", keys, userName);
  }

  /// For a write to a system space, which creates, alters or drops whatever its row describes.
  default void checkSchemaChange(Space system, @Nullable Row old, @Nullable Row replacement) {}

  default void checkSequence(int sequenceId, String name) {}

  /// Whether a view shows them a row.
  default boolean shows(Space view, byte[] row) {
    return true;
  }
}
